package observability

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

type eventMapping struct {
	ID             string   `json:"id,omitempty"`
	Name           string   `json:"name"`
	Description    string   `json:"description"`
	ScopeType      string   `json:"scope_type"`
	ScopeIDs       []string `json:"scope_ids,omitempty"`
	EventTypes     []string `json:"event_types"`
	IntegrationIDs []string `json:"integration_ids"`
	Status         string   `json:"mapping_status,omitempty"`
	CreatedAt      string   `json:"created_at,omitempty"`
	UpdatedAt      string   `json:"updated_at,omitempty"`
}

func (m eventMapping) ObjectID() string { return m.ID }

var eventMappings = api.Collection[eventMapping]{
	Path:         "/notifications/v1/event-mappings",
	Paging:       api.CursorPaging,
	UpdateMethod: http.MethodPut,
	LockKey:      api.AccountLock,
	Filter:       func(sent eventMapping) url.Values { return url.Values{"name": {sent.Name}} },
	Matches: func(sent, listed eventMapping) bool {
		return listed.Name == sent.Name && listed.ScopeType == sent.ScopeType
	},
	Verify: func(found eventMapping) error { return api.Expect(found.ScopeType != "", "a scope type") },
}

var scopeTypes = []string{"account", "vcl", "wasm", "ngwaf"}

func eventMappingSchema() crud.Attributes {
	return crud.Attributes{
		"name":        crud.RequiredString("Name of the mapping."),
		"description": crud.OptionalString("A free-form description of the mapping."),
		"scope_type":  crud.OneOf(crud.RequiredString("Whose events are sent: those of the account, delivery services, Compute services or firewall workspaces."), scopeTypes...),
		"scope_ids": {
			Type: schema.TypeSet, Optional: true, Elem: &schema.Schema{Type: schema.TypeString, ValidateFunc: validation.StringIsNotWhiteSpace},
			Description: "IDs of the services or workspaces whose events are sent. With none, the events of all are. The scope type `account` takes none.",
		},
		"event_types":     crud.RequiredStrings("The types of event that are sent, such as `user.login`."),
		"integration_ids": crud.RequiredStrings("IDs of the `fastly_integration` resources that get the events."),
		"mapping_status":  crud.ComputedString("`active`, or `inactive` if the mapping has no integration left."),
		"created_at":      crud.ComputedString("When the mapping was created."),
		"updated_at":      crud.ComputedString("When the mapping was last changed."),
	}
}

func expandEventMapping(d *schema.ResourceData) eventMapping {
	return eventMapping{
		Name: crud.GetString(d, "name"), Description: crud.GetString(d, "description"), ScopeType: crud.GetString(d, "scope_type"),
		ScopeIDs: crud.AsStrings(d.Get("scope_ids")), EventTypes: crud.AsStrings(d.Get("event_types")), IntegrationIDs: crud.AsStrings(d.Get("integration_ids")),
	}
}

func flattenEventMapping(_ *schema.ResourceData, m eventMapping) crud.Values {
	return crud.Values{
		"name": m.Name, "description": m.Description, "scope_type": m.ScopeType, "scope_ids": m.ScopeIDs, "event_types": m.EventTypes,
		"integration_ids": m.IntegrationIDs, "mapping_status": m.Status, "created_at": m.CreatedAt, "updated_at": m.UpdatedAt,
	}
}

func resourceEventMapping() crud.Resource {
	return crud.Lifecycle[eventMapping]{
		Noun:        "the event mapping",
		Description: "Sends chosen events of the audit log to integrations, such as a Slack channel or a webhook.",
		Schema:      eventMappingSchema(),
		CustomizeDiff: customdiff.Sequence(checkAccountScopeHasNoIDs, crud.UnknownAfterChange([]string{"integration_ids"}, "mapping_status"),
			crud.UnknownAfterChange([]string{"name", "description", "scope_type", "scope_ids", "event_types", "integration_ids"}, "updated_at")),
		Collection: eventMappings,
		Expand:     expandEventMapping,
		Flatten:    flattenEventMapping,
	}.Resource()
}

func checkAccountScopeHasNoIDs(_ context.Context, d *schema.ResourceDiff, _ any) error {
	ids := crud.RawAttribute(d.GetRawConfig(), "scope_ids")
	if crud.GetString(d, "scope_type") == "account" && ids.IsKnown() && !ids.IsNull() && ids.LengthInt() > 0 {
		return errors.New(`scope_type is "account", which takes no scope_ids. Remove them, or set scope_type to "vcl", "wasm" or "ngwaf"`)
	}
	return nil
}

func dataSourceEventMapping() crud.Resource {
	filters := []string{"name", "scope_type", "scope_id", "integration_id", "mapping_status"}
	attributes := crud.Attributes{
		"id":              crud.OptionalComputed(schema.TypeString, "ID of the mapping. It cannot be combined with a filter."),
		"name":            crud.OptionalComputed(schema.TypeString, "Name of the mapping. If none has exactly this name, a part of a name matches too, in any case."),
		"scope_type":      crud.OneOf(crud.OptionalComputed(schema.TypeString, "Whose events the mapping sends."), scopeTypes...),
		"mapping_status":  crud.OneOf(crud.OptionalComputed(schema.TypeString, "Whether the mapping has any integration."), "active", "inactive"),
		"scope_id":        crud.OptionalString("ID of a service or a workspace that the mapping must have."),
		"integration_id":  crud.OptionalString("ID of an integration that the mapping must have."),
		"description":     crud.ComputedString("Description of the mapping."),
		"scope_ids":       crud.Computed(schema.TypeSet, "IDs of the services or workspaces whose events are sent. With none, the events of all are."),
		"event_types":     crud.Computed(schema.TypeSet, "The types of event that are sent."),
		"integration_ids": crud.Computed(schema.TypeSet, "IDs of the integrations that get the events."),
		"created_at":      crud.ComputedString("When the mapping was created."),
		"updated_at":      crud.ComputedString("When the mapping was last changed."),
	}
	attributes["id"].ConflictsWith = filters
	return crud.DataSource("the event mapping", "Finds one mapping of audit log events, by its ID or by filters.", attributes,
		func(ctx context.Context, client *api.Client, d *schema.ResourceData) (crud.Values, error) {
			found, err := findEventMapping(ctx, client, d)
			return crud.Merged(flattenEventMapping(d, found), crud.Values{"id": found.ID}), err
		})
}

func findEventMapping(ctx context.Context, client *api.Client, d *schema.ResourceData) (eventMapping, error) {
	if id := crud.GetString(d, "id"); id != "" {
		return eventMappings.Get(ctx, client, id)
	}
	listed, err := eventMappings.List(ctx, client, crud.Query(d, map[string]string{
		"name": "name", "scope_type": "scope_type", "scope_id": "scope_id", "integration_id": "integration_id", "mapping_status": "mapping_status",
	}))
	// Fastly matches a part of a name, so a mapping whose name is part of another's could not be found otherwise.
	if exact := slices.DeleteFunc(slices.Clone(listed), func(m eventMapping) bool { return m.Name != crud.GetString(d, "name") }); len(exact) > 0 {
		listed = exact
	}
	switch {
	case err != nil:
		return eventMapping{}, err
	case len(listed) == 0:
		return eventMapping{}, errors.New("no mapping matches the filters")
	case len(listed) > 1:
		return eventMapping{}, fmt.Errorf("%d mappings match. Add a filter, or set id to one of %s", len(listed), strings.Join(crud.Map(listed, eventMapping.ObjectID), ", "))
	}
	return listed[0], nil
}
