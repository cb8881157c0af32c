package fastly

import (
	"context"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/export"
	"terraform-provider-fastly/fastly/internal/service"
	"terraform-provider-fastly/fastly/internal/shim"
)

// generateBlocks gives terraform plan -generate-config-out the blocks that the export command would write.
func (r serviceResource) generateBlocks(ctx context.Context, state shim.Attributes, blocks service.Blocks) service.Blocks {
	imported := service.IgnoringFirewall(service.State{Type: r.typeOf(state), Blocks: blocks})
	if imported.Ignore != nil {
		shim.CallFrom(ctx).SetAttribute(ignoreObjects, cty.ListVal(crud.Map(imported.Ignore, cty.StringVal)))
	}
	shim.CallFrom(ctx).SetAttribute(service.DomainsArgument, domainListValue(state.DomainList()))
	blocks = export.Configured(imported)
	warnOfMissingSecrets(ctx, r.name, state, removeIDsAndSecrets(r.kinds(), blocks, r.isOfficialType()))
	return blocks
}

// removeIDsAndSecrets returns the names of the secrets that it removed. Terraform would write into the generated file
// any secret that the schema does not mark as sensitive. The fingerprint of ssl_client_key is kept, because a
// configuration may use it in place of the key.
func removeIDsAndSecrets(kinds catalog.Kinds, blocks service.Blocks, official bool) (secrets []string) {
	for _, kind := range kinds {
		if kind.Shape == catalog.TopLevel && blocks[kind.Name] == nil {
			// An empty object keeps the defaults of these attributes out of the file.
			blocks[kind.Name] = []catalog.Object{{}}
		}
		for _, object := range blocks[kind.Name] {
			for i := range kind.Fields {
				field := &kind.Fields[i]
				secret := field.HoldsSecret(object[field.Name]) && field.Secrecy != catalog.Fingerprinted && !object[field.Name].Empty()
				if secret {
					secrets = append(secrets, kind.Label(object)+": "+field.Name)
				}
				if secret || field.Role == catalog.AssignedID {
					delete(object, field.Name)
				}
				// For a sensitive attribute that has a value, Terraform writes a blank to fill in. For a null one it writes no line.
				if secret && isSensitive(field, official) {
					object[field.Name] = catalog.Value{Text: "hidden"}
				}
			}
		}
	}
	return secrets
}

func warnOfMissingSecrets(ctx context.Context, typeName string, state shim.Attributes, secrets []string) {
	if secrets != nil {
		shim.Warn(ctx, "The configuration generated for "+typeName+" "+state.GetString("id", "")+" lacks its secrets",
			"Fill these in. Until you do, an optional one keeps the value that Fastly has:\n\n  "+strings.Join(secrets, "\n  "))
	}
}
