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

func TestAChoiceIsOneOfAFixedFewValues(t *testing.T) {
	version, format := For(Delivery).Get(Backend).Fields.Get("min_tls_version"), &Field{Type: Text, Allowed: []string{"json"}}
	assert.True(t, version.IsChoice(Value{Text: "1.2"}))
	assert.False(t, version.IsChoice(Value{Text: "s3cret"}))
	assert.True(t, format.IsChoice(Value{Text: "json"}))
	assert.False(t, format.IsChoice(Value{Text: "1.2"}))
}
