package source

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/planjson"
)

func TestAMarkedSetHidesOnlyWhatMayBeTheSecret(t *testing.T) {
	for _, test := range []struct {
		resourceType, kind, field, value string
		want                             bool
	}{
		{"fastly_service", "header", "name", "constant", false},
		{"fastly_service", "header", "name", "other", true},
		{"fastly_service", "header", "source", "constant", true},
		{"fastly_service", "header", "source", "", false},
		{"fastly_service", "gzip", "name", "other", false},
		{"fastly_service", "backend", "override_host", "other", true},
		{"fastly_service_vcl", "backend", "override_host", "other", true},
		{"fastly_service", "backend", "name", "other", true},
		{"fastly_service_vcl", "backend", "name", "constant", false},
		{"fastly_service_vcl", "logging_s3", "name", "other", true},
		{"fastly_service_vcl", "logging_s3", "format", "other", true},
		{"fastly_service", "ordered_header", "source", "other", true},
		{"fastly_service", "ordered_header", "destination", "other", false},
	} {
		ordered := ""
		if test.resourceType == "fastly_service" {
			ordered = `, "ordered_header": [{"name": "n", "source": "hidden"}]`
		}
		found, err := find(plan(`"resources": [{"address": "`+test.resourceType+`.www", "expressions": {
			"header": [{"name": {"constant_value": "constant"}, "source": {"references": ["var.secret"]}}]}}]`,
			`{"mode": "managed", "type": "`+test.resourceType+`", "name": "www", "change": {"actions": ["create"],
			"after": {"header": [], "backend": [], "logging_s3": [], "gzip": []`+ordered+`},
			"after_sensitive": {"header": true, "backend": true, "logging_s3": true, "ordered_header": [{"source": true}]}}}`), "")
		require.NoError(t, err)
		object := catalog.Object{"name": {Text: "n"}}
		object[test.field] = catalog.Value{Text: test.value}
		assert.Equal(t, test.want, found.Source.Sensitive(catalog.For(catalog.Delivery).Get(test.kind), object, test.field), test)
	}
}

func TestAStateShowsTheOfficialProvidersBackendsUnlessTheyHoldASecret(t *testing.T) {
	outcome, err := planjson.DecodeOutcome("state", []byte(`{"format_version": "1.0", "values": {"root_module": {"resources": [
		{"mode": "managed", "type": "fastly_service_vcl", "name": "www", "values": {"comment": "s3cret", "backend": []}, "sensitive_values": {"comment": true, "backend": true}}]}}}`))
	require.NoError(t, err)
	isSensitive, kind := marksOf(outcome, outcome.Resources[0], false), catalog.For(catalog.Delivery).Get(catalog.Backend)
	assert.False(t, isSensitive(kind, catalog.Object{"name": {Text: "origin"}}, "name"))
	assert.True(t, isSensitive(kind, catalog.Object{"name": {Text: "to-s3cret"}}, "name"))
}

func TestAPlanProvesOldBackendsByItsConfiguration(t *testing.T) {
	outcome, err := planjson.DecodeOutcome("plan", []byte(`{"format_version": "1.2", "planned_values": {},
		"configuration": {"root_module": {"resources": [{"address": "fastly_service_vcl.www", "expressions": {"backend": [{"name": {"constant_value": "kept"}}]}}]}},
		"resource_changes": [{"mode": "managed", "type": "fastly_service_vcl", "name": "www", "change": {"actions": ["update"],
			"before": {"backend": [{"name": "kept"}, {"name": "gone"}]}, "after": {"backend": [{"name": "kept"}]},
			"before_sensitive": {"backend": true}, "after_sensitive": {"backend": true}}}]}`))
	require.NoError(t, err)
	before, _ := outcome.AtFastly(nil)
	isSensitive, kind := marksOf(before, before.Resources[0], false), catalog.For(catalog.Delivery).Get(catalog.Backend)
	assert.False(t, isSensitive(kind, catalog.Object{"name": {Text: "kept"}}, "name"))
	assert.True(t, isSensitive(kind, catalog.Object{"name": {Text: "gone"}}, "name"))
	assert.False(t, AllIn(before, true)[0].Source.Sensitive(kind, catalog.Object{"name": {Text: "gone"}}, "name"))
}
