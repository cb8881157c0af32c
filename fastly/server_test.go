package fastly_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly"
)

func TestEverythingIsDescribed(t *testing.T) {
	server, err := fastly.NewServer("test")
	require.NoError(t, err)
	schemas, err := server.GetProviderSchema(t.Context(), &tfprotov5.GetProviderSchemaRequest{})
	require.NoError(t, err)
	require.Empty(t, schemas.Diagnostics)

	var described func(string, *tfprotov5.SchemaBlock)
	described = func(path string, block *tfprotov5.SchemaBlock) {
		assert.True(t, block.Description != "" || path == "provider", path)
		for _, attribute := range block.Attributes {
			assert.True(t, attribute.Description != "" || attribute.Name == "id", "%s.%s", path, attribute.Name)
		}
		for _, nested := range block.BlockTypes {
			described(path+"."+nested.TypeName, nested.Block)
		}
	}
	described("provider", schemas.Provider.Block)
	for _, group := range []map[string]*tfprotov5.Schema{schemas.ResourceSchemas, schemas.DataSourceSchemas, schemas.ListResourceSchemas} {
		for name, schema := range group {
			described(name, schema.Block)
		}
	}
	for name, action := range schemas.ActionSchemas {
		described(name, action.Schema.Block)
	}
}
