package ngwaf

import (
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

type list struct {
	ID          string    `json:"id,omitempty"`
	Name        string    `json:"name,omitempty"` // Only a create sends it.
	Type        listType  `json:"type,omitempty"` // Only a create sends it.
	Description string    `json:"description"`
	Entries     []string  `json:"entries"`
	ReferenceID string    `json:"reference_id,omitempty"`
	CreatedAt   time.Time `json:"created_at,omitzero"`
	UpdatedAt   time.Time `json:"updated_at,omitzero"`
}

func (l list) ObjectID() string { return l.ID }

func listsIn(s scope) api.Collection[list] {
	collection := collectionIn(s, "lists", func(sent, listed list) bool { return normalizeName(listed.Name) == normalizeName(sent.Name) })
	collection.Verify = func(found list) error { return api.Expect(found.Type != "", "a type") }
	return collection
}

func listSchema(s scope) crud.Attributes {
	attributes := s.withWorkspaceID(crud.Attributes{
		"name":        crud.RequiredForceNew("Name of the list."),
		"type":        crud.OneOf(crud.RequiredForceNew("What the entries are."), "string", "wildcard", "ip", "country", "signal"),
		"description": crud.OptionalString("Description of the list."),
		"entries": {
			Type: schema.TypeList, Required: true, Elem: &schema.Schema{Type: schema.TypeString},
			Description: "The values in the list. An `ip` list takes addresses and CIDR ranges. In an `ip` or a `country` list, `#` starts a comment. " +
				"To read them from a file with one on each line, write `split(\"\\n\", file(\"list.txt\"))`. " +
				"Line ends, repeats, and entries that are empty or only a comment are not sent. A new list needs at least one other entry.",
		},
		"reference_id": s.referenceIDAttribute("list"),
	})
	if s == accountScope {
		attributes["applies_to"] = crud.Computed(schema.TypeList, "Always `[\"*\"]`, because every workspace can use the list. "+
			"It holds no secret, and is marked sensitive only to match the official provider's schema.")
		attributes["applies_to"].Sensitive = true
	}
	return attributes
}

func expandList(d *schema.ResourceData) list {
	entryType := listType(crud.GetString(d, "type"))
	expanded := list{Description: crud.GetString(d, "description"), Entries: cleanElements(crud.AsStrings(d.Get("entries")), entryType.toSend)}
	if d.Id() == "" {
		expanded.Name, expanded.Type = crud.GetString(d, "name"), entryType
	}
	return expanded
}

func (s scope) flattenList(d *schema.ResourceData, l list) crud.Values {
	values := crud.Values{
		"name": l.Name, "type": string(l.Type), "description": l.Description, "reference_id": l.ReferenceID,
		"entries": keepWrittenOrder(crud.AsStrings(d.Get("entries")), l.Entries, l.Type.normalize),
	}
	if s == accountScope {
		values["applies_to"] = []string{allWorkspaces}
	}
	return values
}

func resourceList(s scope) *schema.Resource {
	lists := listsIn(s)
	return crud.Lifecycle[list]{
		Noun:          "the list",
		Description:   "A Next-Gen WAF " + s.name + " list, which holds values such as IP addresses for the `in_list` and `not_in_list` conditions of rules.",
		Schema:        listSchema(s),
		CustomizeDiff: customdiff.Sequence(checkListEntries, s.planReferenceID),
		Collection:    lists,
		Expand:        expandList,
		Flatten:       s.flattenList,
		Secrets:       func(sent list) []string { return sent.Entries },
		Delete:        deleteIfUnused(s, lists, rule.lists),
	}.Resource()
}
