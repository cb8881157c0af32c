// Package ngwaf manages the Next-Gen WAF: its workspaces, and the rules, lists, signals and other objects in them.
// Read resource_workspace.go first, then scope.go.
package ngwaf

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/shim"
)

// Types returns the package's resources and data sources.
func Types() shim.Types {
	types := shim.Types{
		Resources: []shim.Type{
			{Name: "fastly_ngwaf_workspace", Build: resourceWorkspace},
			{Name: "fastly_ngwaf_redaction", Build: resourceRedaction},
			{Name: "fastly_ngwaf_thresholds", Build: resourceThreshold},
			{Name: "fastly_ngwaf_virtual_patches", Build: resourceVirtualPatch},
		},
		DataSources: []shim.Type{
			{Name: "fastly_ngwaf_workspaces", Build: dataSourceWorkspaces},
			{Name: "fastly_ngwaf_redactions", Build: dataSourceRedactions},
			{Name: "fastly_ngwaf_thresholds", Build: dataSourceThresholds},
			{Name: "fastly_ngwaf_virtual_patches", Build: dataSourceVirtualPatches},
		},
	}
	for _, s := range []scope{accountScope, workspaceScope} {
		prefix := "fastly_ngwaf_" + s.name
		types.Resources = append(types.Resources,
			shim.Type{Name: prefix + "_list", Build: s.builder(resourceList)},
			shim.Type{Name: prefix + "_rule", Build: s.builder(resourceRule)},
			shim.Type{Name: prefix + "_signal", Build: s.builder(resourceSignal)})
		types.DataSources = append(types.DataSources,
			shim.Type{Name: prefix + "_lists", Build: s.builder(dataSourceLists)},
			shim.Type{Name: prefix + "_rules", Build: s.builder(dataSourceRules)},
			shim.Type{Name: prefix + "_signals", Build: s.builder(dataSourceSignals)})
	}
	for _, kind := range alertKinds() {
		types.Resources = append(types.Resources, shim.Type{Name: kind.typeName(), Build: kind.resource})
		types.DataSources = append(types.DataSources, shim.Type{Name: kind.typeName(), Build: kind.dataSource})
	}
	for i, t := range types.Resources {
		types.Resources[i].Build = func() *schema.Resource { return shim.WarnOfUnknownForceNew(t.Build()) }
	}
	return types
}
