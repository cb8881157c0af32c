package catalog

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnIdentifierIsKnownByTheEndOfItsName(t *testing.T) {
	for _, name := range strings.Fields("id service_id ids name hostname bucket_names override_host applies_to rule_applies_to") {
		assert.True(t, IsIdentifier(name), name)
	}
	for _, name := range strings.Fields("valid ghost id_token name_prefix namess reapplies_to to") {
		assert.False(t, IsIdentifier(name), name)
	}
}
