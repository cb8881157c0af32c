package shim

import (
	"maps"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/crud"
)

func TestATypeIsBuiltOnceAndOnlyWhenItIsAskedFor(t *testing.T) {
	builds := map[string]int{}
	counted := func(name string) Type {
		return Type{Name: name, Build: func() crud.Resource {
			builds[name]++
			return crud.Resource{Resource: &schema.Resource{Schema: map[string]*schema.Schema{"name": {Type: schema.TypeString, Required: true}}}}
		}}
	}
	server, err := NewServer(&schema.Provider{}, Types{Resources: []Type{counted("used"), counted("unused")}, DataSources: []Type{counted("data")}})
	require.NoError(t, err)
	metadata, err := server.GetMetadata(t.Context(), &tfprotov5.GetMetadataRequest{})
	require.NoError(t, err)
	assert.Len(t, metadata.Resources, 2)
	assert.Len(t, metadata.ListResources, 2)
	assert.Empty(t, builds)

	for range 2 {
		upgraded, err := server.UpgradeResourceState(t.Context(), &tfprotov5.UpgradeResourceStateRequest{
			TypeName: "used", RawState: &tfprotov5.RawState{JSON: []byte(`{"id": "1", "name": "kept"}`)},
		})
		require.NoError(t, err)
		assert.Contains(t, string(upgraded.UpgradedState.MsgPack), "kept")
	}
	assert.Equal(t, map[string]int{"used": 1}, builds)

	served, err := server.GetProviderSchema(t.Context(), &tfprotov5.GetProviderSchemaRequest{})
	require.NoError(t, err)
	assert.Len(t, served.ResourceSchemas["unused"].Block.Attributes, 2)
	assert.Equal(t, map[string]int{"used": 1, "unused": 1, "data": 1}, builds)
}

func TestATypeWhoseSchemaIsNotServedIsNotBuilt(t *testing.T) {
	served := []Type{{Name: "served", Build: func() crud.Resource { return crud.Resource{Resource: &schema.Resource{}} }}}
	other := []Type{{Name: "other", Build: func() crud.Resource {
		t.Error("the other type was built")
		return crud.Resource{Resource: &schema.Resource{}}
	}}}
	server, err := NewServer(&schema.Provider{}, Types{Resources: served, DataSources: served}, Types{Resources: other, DataSources: other})
	require.NoError(t, err)
	server.ServesSchema = func(name string) bool { return name == "served" }
	response, err := server.GetProviderSchema(t.Context(), &tfprotov5.GetProviderSchemaRequest{})
	require.NoError(t, err)
	for _, schemas := range []map[string]*tfprotov5.Schema{response.ResourceSchemas, response.DataSourceSchemas, response.ListResourceSchemas} {
		assert.Equal(t, []string{"served"}, slices.Collect(maps.Keys(schemas)))
	}
	_, err = server.GetResourceIdentitySchemas(t.Context(), &tfprotov5.GetResourceIdentitySchemasRequest{})
	require.NoError(t, err)
}

func TestTheSDKSharesTheSchemaBetweenPlans(t *testing.T) {
	original := schema.InternalMap{"argument": {Type: schema.TypeString, Optional: true}}
	assert.Same(t, original["argument"], original.DeepCopy()["argument"])
}
