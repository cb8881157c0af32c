package fastly

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// frameworkProvider serves what the SDK lacks: actions and list resources. Its arguments and its client are the SDK's.
type frameworkProvider struct{ sdk wrapper }

func (p frameworkProvider) client() *api.Client { return crud.Client(p.sdk.provider.Meta()) }

func (frameworkProvider) Metadata(_ context.Context, _ provider.MetadataRequest, response *provider.MetadataResponse) {
	response.TypeName = "fastly"
}

// Schema has to equal the SDK's, or the mux refuses to start.
func (p frameworkProvider) Schema(_ context.Context, _ provider.SchemaRequest, response *provider.SchemaResponse) {
	attributes := map[string]providerschema.Attribute{}
	for name, argument := range p.sdk.provider.Schema {
		switch argument.Type {
		case schema.TypeBool:
			attributes[name] = providerschema.BoolAttribute{Optional: true, Description: argument.Description}
		case schema.TypeInt:
			attributes[name] = providerschema.Int64Attribute{Optional: true, Description: argument.Description}
		default:
			attributes[name] = providerschema.StringAttribute{Optional: true, Description: argument.Description}
		}
	}
	response.Schema.Attributes = attributes
}

func (frameworkProvider) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
}

func (frameworkProvider) Resources(context.Context) []func() resource.Resource { return nil }

func (frameworkProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (p frameworkProvider) ListResources(context.Context) []func() list.ListResource {
	return []func() list.ListResource{func() list.ListResource { return serviceList{p} }}
}

func (p frameworkProvider) Actions(context.Context) (constructors []func() action.Action) {
	constructors = append(constructors, func() action.Action {
		return purgeAction(p.sdk.provider.ResourcesMap[purgeTypeName].Schema).on(p.client)
	})
	for _, declared := range versionActions() {
		constructors = append(constructors, func() action.Action { return declared.on(p.client) })
	}
	return constructors
}
