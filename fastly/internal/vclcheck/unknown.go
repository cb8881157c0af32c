package vclcheck

import (
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// expressions has, by kind, the arguments whose text Fastly pastes into the VCL that it generates. It quotes all others.
var expressions = map[string][]string{
	catalog.Condition:   {"statement"},
	catalog.Header:      {"destination", "source"},
	catalog.RateLimiter: {"client_key"},
	"request_setting":   {"hash_keys"},
}

// HasUnknownVCL reports whether a block has code that cannot be checked, because it is not known until apply.
func HasUnknownVCL(kind *catalog.Kind, block catalog.Object) bool {
	for field := range model.EachField(kind.Fields) {
		isCode := field.IsVCL || field.Role == catalog.InlineCondition || model.IsLogging(kind) && field.Name == "format" ||
			slices.Contains(expressions[model.StoredAs(kind)], field.Name)
		isUnused := field.Name == "source" && block["action"].Text == "delete"
		if isCode && !isUnused && (block.IsUnknown() || block[field.Name].Unknown) {
			return true
		}
	}
	return false
}
