package fastly

import (
	"context"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/export"
	"terraform-provider-fastly/fastly/internal/service"
	"terraform-provider-fastly/fastly/internal/shim"
)

// GenerateResourceConfig answers -generate-config-out. A service gets the blocks that export would write.
func (w wrapper) GenerateResourceConfig(ctx context.Context, request *tfprotov5.GenerateResourceConfigRequest) (*tfprotov5.GenerateResourceConfigResponse, error) {
	ctx, e := w.open(ctx, request.TypeName, nil)
	core := w.provider.ResourcesMap[request.TypeName].CoreConfigSchema()
	if e == nil {
		e = &exchange{valueType: core.ImpliedType()}
	}
	if request.State = e.takeOut(request.State, &e.prior); e.err != nil {
		return nil, e.err
	}
	blocks, err := blocksOf(e.kinds, e.prior)
	if err != nil {
		return nil, err
	}
	r, isService := serviceResources[request.TypeName]
	if isService {
		blocks = export.Configured(service.State{Type: catalog.ServiceType(arguments{e.prior}.text("type", string(r.only))), Blocks: blocks})
	}
	if secrets := makeConfigurable(e.kinds, blocks, isService && r.official()); secrets != nil {
		shim.Warn(ctx, "The configuration generated for "+request.TypeName+" "+arguments{e.prior}.text("id", "")+" lacks its secrets",
			"Fill these in before you apply, or they will be cleared:\n\n  "+strings.Join(secrets, "\n  "))
	}
	response, err := w.GRPCProviderServer.GenerateResourceConfig(ctx, request)
	if err != nil {
		return nil, err
	}
	// The SDK leaves in id and read-only sets of objects, and a configuration that has them is refused.
	e.blocks, e.attributes = blocks, map[string]cty.Value{}
	for name, attribute := range core.Attributes {
		if name == "id" || attribute.Computed && !attribute.Optional {
			e.attributes[name] = cty.NullVal(e.valueType.AttributeType(name))
		}
	}
	response.Config = e.putBack(response.Config, nil)
	return response, e.err
}

// makeConfigurable takes out the IDs, and the secrets, of which Terraform would write those that the schema does not mark.
// A fingerprint stays: it does for its key.
func makeConfigurable(kinds catalog.Kinds, blocks service.Blocks, official bool) (secrets []string) {
	for _, kind := range kinds {
		if kind.Shape == catalog.TopLevel && blocks[kind.Name] == nil {
			blocks[kind.Name] = []catalog.Object{{}} // or its defaults would be spelled out
		}
		for _, object := range blocks[kind.Name] {
			for i := range kind.Fields {
				field := &kind.Fields[i]
				secret := field.IsSecret() && field.Secrecy != catalog.Fingerprinted && !object[field.Name].Empty()
				if secret {
					secrets = append(secrets, kind.Label(object)+": "+field.Name)
				}
				if secret || field.Role == catalog.AssignedID {
					delete(object, field.Name)
				}
				// Terraform writes a blank to fill in for a marked attribute that has a value, and no line for one that is null.
				if secret && (field.Secrecy == catalog.Sensitive || !official) {
					object[field.Name] = catalog.Value{Text: "hidden"}
				}
			}
		}
	}
	return secrets
}
