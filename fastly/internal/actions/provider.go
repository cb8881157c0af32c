// Package actions has the actions, which the SDK cannot serve and the plugin framework can.
// Read provider.go first, then action.go.
package actions

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/resources/configured"
	"terraform-provider-fastly/fastly/internal/shim"
)

// Provider is the framework's half of the provider. Its arguments and its client are those of the SDK's half.
type Provider struct{ SDK *shim.Server }

func (p Provider) configured() *configured.Provider {
	return p.SDK.Provider.Meta().(*configured.Provider)
}

func (Provider) Metadata(_ context.Context, _ provider.MetadataRequest, response *provider.MetadataResponse) {
	response.TypeName = "fastly"
}

// Schema copies the SDK's provider arguments, because the mux refuses to start if the two differ.
func (p Provider) Schema(_ context.Context, _ provider.SchemaRequest, response *provider.SchemaResponse) {
	attributes := map[string]providerschema.Attribute{}
	for name, argument := range p.SDK.Provider.Schema {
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

func (Provider) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
}

func (Provider) Resources(context.Context) []func() resource.Resource { return nil }

func (Provider) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (p Provider) Actions(context.Context) []func() action.Action {
	return []func() action.Action{
		purgeAction(p.SDK.DeclaredResource(purgeTypeName).Schema).withProvider(p.configured),
		cloneAction.withProvider(p.configured),
		activateAction().withProvider(p.configured),
		stageAction.withProvider(p.configured),
	}
}
