package servicevalue

import (
	"encoding/json"
	"testing"

	"github.com/hashicorp/go-cty/cty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/shim"
)

func attributesOf(t *testing.T, content string) shim.Attributes {
	var tree any
	require.NoError(t, json.Unmarshal([]byte(content), &tree))
	return shim.Attributes{Value: shim.FromJSON(tree)}
}

func TestAServicesOwnArguments(t *testing.T) {
	for members, want := range map[string]model.State{
		``:                           {ManagesVersions: true, Activate: true},
		`"force_destroy":true`:       {ManagesVersions: true, Activate: true, ForceDestroy: true},
		`"reuse":true`:               {ManagesVersions: true, Activate: true, Reuse: true},
		`"allow_domain_gap":true`:    {ManagesVersions: true, Activate: true, AllowsDomainGap: true},
		`"outside_changes":"refuse"`: {ManagesVersions: true, Activate: true, RefusesOutsideChanges: true},
		`"domains":[]`:               {ManagesVersions: true, Activate: true, ListsDomains: true},
		`"ignore_objects":["b","a"]`: {ManagesVersions: true, Activate: true, Ignore: model.Patterns{"a", "b"}},
		`"activate":false,"stage":true,"manage_versions":false,"id":"S","active_version":1,"cloned_version":3,"staged_version":2`: {
			ID: "S", Stage: true, Active: 1, Cloned: 3, Staged: 2},
	} {
		for _, fixedType := range []catalog.ServiceType{catalog.AnyType, catalog.Compute} {
			state, err := State(attributesOf(t, "{"+members+"}"), fixedType, nil)
			require.NoError(t, err)
			state.Blocks, want.Type, want.OwnsAllKinds = nil, fixedType, fixedType == catalog.AnyType
			assert.Equal(t, want, state, members)
		}
	}
	list := cty.ListVal([]cty.Value{cty.StringVal("a"), cty.UnknownVal(cty.String)})
	partly := shim.Attributes{Value: cty.ObjectVal(map[string]cty.Value{"domains": list, "ignore_objects": list})}
	assert.Equal(t, model.DomainList{IsSet: true, Names: []string{"a"}, HasUnknown: true}, DomainList(partly))
	assert.Nil(t, IgnoredObjects(partly))
}
