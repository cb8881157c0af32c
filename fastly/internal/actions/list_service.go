package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/list"
	listschema "github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/shim"
)

const serviceTypeName = "fastly_service"

// serviceList is the list resource that terraform query runs for fastly_service.
type serviceList struct{ provider Provider }

func (serviceList) Metadata(_ context.Context, _ resource.MetadataRequest, response *resource.MetadataResponse) {
	response.TypeName = serviceTypeName
}

func (serviceList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, response *list.ListResourceSchemaResponse) {
	response.Schema = listschema.Schema{Description: "Finds the delivery and Compute services that the token can read, in the order of their names."}
}

func (l serviceList) RawV5Schemas(ctx context.Context, _ list.RawV5SchemaRequest, response *list.RawV5SchemaResponse) {
	managed := l.provider.SDK.DeclaredResource(serviceTypeName)
	response.ProtoV5Schema, response.ProtoV5IdentitySchema = managed.ProtoSchema(ctx)(), managed.ProtoIdentitySchema(ctx)()
}

func (l serviceList) List(ctx context.Context, request list.ListRequest, stream *list.ListResultsStream) {
	var services []api.Service
	if failure := shim.RunInFramework(ctx, "Listing the services", func(ctx context.Context) (err error) {
		services, err = l.provider.client().Services(ctx)
		return err
	}); failure.HasError() {
		stream.Results = list.ListResultsStreamDiagnostics(failure)
		return
	}
	services = slices.DeleteFunc(services, func(s api.Service) bool { return model.TypeOf(s) == catalog.AnyType })
	slices.SortFunc(services, func(a, b api.Service) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) })
	if request.Limit > 0 && int64(len(services)) > request.Limit {
		services = services[:request.Limit]
	}
	stream.Results = func(push func(list.ListResult) bool) {
		for _, found := range services {
			if !push(l.result(ctx, request, found)) {
				return
			}
		}
	}
}

func (l serviceList) result(ctx context.Context, request list.ListRequest, found api.Service) list.ListResult {
	result := request.NewListResult(ctx)
	result.DisplayName = found.Name
	result.Diagnostics = result.Identity.SetAttribute(ctx, path.Root("service_id"), found.ID)
	if request.IncludeResource {
		result.Diagnostics.Append(shim.RunInFramework(ctx, "Reading the service", func(ctx context.Context) error { return l.load(ctx, found.ID, result.Resource) })...)
	}
	return result
}

// load makes the two calls of an import, so that a query and an import cannot disagree.
func (l serviceList) load(ctx context.Context, id string, into *tfsdk.Resource) error {
	sdk := l.provider.SDK
	imported, err := sdk.ImportResourceState(ctx, &tfprotov5.ImportResourceStateRequest{TypeName: serviceTypeName, ID: id})
	if err != nil {
		return err
	}
	if err := passOn(ctx, imported.Diagnostics); err != nil {
		return err
	}
	read, err := sdk.ReadResource(ctx, &tfprotov5.ReadResourceRequest{TypeName: serviceTypeName, CurrentState: imported.ImportedResources[0].State})
	if err != nil {
		return err
	}
	if err := passOn(ctx, read.Diagnostics); err != nil {
		return err
	}
	if into.Raw, err = read.NewState.Unmarshal(into.Raw.Type()); err == nil && into.Raw.IsNull() {
		return fmt.Errorf("service %s was deleted during the query: run the query again", id)
	}
	return err
}

// passOn returns the errors of a call to the SDK's server, and repeats its warnings.
func passOn(ctx context.Context, all []*tfprotov5.Diagnostic) (err error) {
	for _, diagnostic := range all {
		if diagnostic.Severity == tfprotov5.DiagnosticSeverityError {
			err = errors.Join(err, errors.New(cmp.Or(diagnostic.Detail, diagnostic.Summary)))
		} else {
			shim.Warn(ctx, diagnostic.Summary, diagnostic.Detail)
		}
	}
	return err
}
