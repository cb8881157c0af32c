package ngwaf

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

type redaction struct {
	ID    string `json:"id,omitempty"`
	Field string `json:"field"`
	Type  string `json:"type"`
}

func (r redaction) ObjectID() string { return r.ID }

func redactionCollection() api.Collection[redaction] {
	return collectionIn(workspaceScope, "redactions", func(sent, listed redaction) bool {
		return listed.Type == sent.Type && normalizeRedactedField(listed.Field) == normalizeRedactedField(sent.Field)
	})
}

// normalizeRedactedField returns a field's name as Fastly stores it.
func normalizeRedactedField(field string) string { return strings.ToLower(strings.TrimSpace(field)) }

func redactionSchema() crud.Attributes {
	return workspaceScope.withWorkspaceID(crud.Attributes{
		"field": crud.SuppressEquivalent(crud.RequiredString("Name of the parameter or the header. Fastly stores it in lower case, so a change of case is no change."), normalizeRedactedField),
		"type":  crud.OneOf(crud.RequiredString("Where the field is."), "request_parameter", "request_header", "response_header"),
	})
}

func expandRedaction(d *schema.ResourceData) redaction {
	return redaction{Field: strings.TrimSpace(crud.GetString(d, "field")), Type: crud.GetString(d, "type")}
}

func flattenRedaction(d *schema.ResourceData, r redaction) crud.Values {
	return crud.Values{"field": crud.UnlessEquivalent(d, "field", r.Field, normalizeRedactedField), "type": r.Type}
}

func resourceRedaction() crud.Resource {
	return crud.Lifecycle[redaction]{
		Noun:        "the redaction",
		Description: "A parameter or a header whose value the Next-Gen WAF leaves out of the requests that it records for a workspace.",
		Schema:      redactionSchema(),
		Collection:  redactionCollection(),
		Expand:      expandRedaction,
		Flatten:     flattenRedaction,
	}.Resource()
}
