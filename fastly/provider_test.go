package fastly

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheSDKAcceptsEverySchema(t *testing.T) {
	require.NoError(t, newProvider("test").InternalValidate())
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
