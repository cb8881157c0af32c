package fastly

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/shim"
)

func sdkServer(t *testing.T) *shim.Server {
	t.Helper()
	server, err := newSDKServer(Config{})
	require.NoError(t, err)
	return server
}

func TestRegisteringATypeTwiceIsAnError(t *testing.T) {
	one := []shim.Type{{Name: "fastly_thing"}}
	_, err := shim.NewServer(&schema.Provider{}, shim.Types{Resources: one}, shim.Types{DataSources: one})
	require.NoError(t, err, "a resource and a data source may share a name")
	for _, area := range []shim.Types{{Resources: one}, {DataSources: one}} {
		_, err = shim.NewServer(&schema.Provider{}, area, area)
		assert.EqualError(t, err, "the type fastly_thing is registered twice")
	}
}

func TestTheSDKAcceptsEverySchema(t *testing.T) {
	require.NoError(t, sdkServer(t).Declared().InternalValidate())
}

func TestEverythingIsDescribed(t *testing.T) {
	var requireDescriptions func(path string, node *schemaNode)
	requireDescriptions = func(path string, node *schemaNode) {
		for name, member := range node.Members {
			assert.True(t, member.Description != "" || name == "id", "%s.%s", path, name)
			requireDescriptions(path+"."+name, member)
		}
	}
	served := describeInterface(t)
	requireDescriptions("provider", served.Provider)
	for _, types := range []map[string]*schemaNode{served.Resources, served.DataSources, served.Lists, served.Actions} {
		for name, node := range types {
			assert.NotEmpty(t, node.Description, name)
			requireDescriptions(name, node)
		}
	}
}
