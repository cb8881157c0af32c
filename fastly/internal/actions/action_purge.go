package actions

import (
	"context"
	"fmt"
	"slices"

	actionschema "github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/resources/configured"
	"terraform-provider-fastly/fastly/internal/resources/purge"
	"terraform-provider-fastly/fastly/internal/resources/versions"
)

const purgeTypeName = "fastly_purge"

type purgeArguments struct {
	ServiceID types.String `tfsdk:"service_id"`
	Keys      types.List   `tfsdk:"keys"`
	URLs      types.List   `tfsdk:"urls"`
	All       types.Bool   `tfsdk:"all"`
	Soft      types.Bool   `tfsdk:"soft"`
}

// purge converts the arguments. A null or unknown element of a list becomes an empty string, which is skipped.
func (given purgeArguments) purge() purge.Purge {
	targets := slices.Concat(given.Keys.Elements(), given.URLs.Elements(), []attr.Value{given.Keys, given.URLs, given.All})
	text := func(element attr.Value) string { return element.(types.String).ValueString() }
	return purge.Purge{
		Service: given.ServiceID.ValueString(), Keys: crud.Map(given.Keys.Elements(), text), URLs: crud.Map(given.URLs.Elements(), text),
		All: given.All.ValueBool(), Soft: given.Soft.ValueBool(), Partial: slices.ContainsFunc(targets, attr.Value.IsUnknown), HideTargets: true,
	}
}

// purgeAction takes the descriptions of its arguments from the resource of the same name.
func purgeAction(resource map[string]*schema.Schema) simpleAction[purgeArguments] {
	doc := func(name string) string { return resource[name].Description }
	return simpleAction[purgeArguments]{
		name: purgeTypeName, doc: "Purges a service's cache each time that it is invoked.", activity: "Purging the cache",
		attributes: map[string]actionschema.Attribute{
			"service_id": actionschema.StringAttribute{Required: true, Description: doc("service_id")},
			"keys":       actionschema.ListAttribute{Optional: true, ElementType: types.StringType, Description: doc("keys")},
			"urls":       actionschema.ListAttribute{Optional: true, ElementType: types.StringType, Description: doc("urls")},
			"all":        actionschema.BoolAttribute{Optional: true, Description: doc("all")},
			"soft":       actionschema.BoolAttribute{Optional: true, Description: doc("soft")},
		},
		check: func(given purgeArguments) error { return given.purge().Check() },
		run: func(ctx context.Context, provider *configured.Provider, given purgeArguments) (string, error) {
			request := given.purge()
			if request.Service == "" {
				return "", versions.ErrNoServiceID
			}
			return fmt.Sprintf("Fastly accepted the purge of service %s.", request.Service), request.Send(ctx, provider.API)
		},
	}
}
