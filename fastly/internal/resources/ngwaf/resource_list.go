package ngwaf

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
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
				"A byte order mark, line ends, repeats, and entries that are empty or only a comment are not sent. A new list needs at least one other entry.",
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
	// An entry that was stored with a byte order mark never matches. It counts as missing, so that the next apply repairs it.
	stored := slices.DeleteFunc(slices.Clone(l.Entries), func(entry string) bool { return strings.HasPrefix(entry, catalog.ByteOrderMark) })
	values := crud.Values{
		"name": l.Name, "type": string(l.Type), "description": l.Description, "reference_id": l.ReferenceID,
		"entries": keepWrittenOrder(crud.AsStrings(d.Get("entries")), stored, l.Type.normalize),
	}
	if s == accountScope {
		values["applies_to"] = []string{allWorkspaces}
	}
	return values
}

func resourceList(s scope) crud.Resource {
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
		Listed:        func(listed list) bool { return s.ownsReference(listed.ReferenceID) },
	}.Resource()
}

// listType says what the entries of a list are.
type listType string

// trim takes off what a file leaves around an entry. A space is part of the text that a string or a wildcard matches.
func (t listType) trim(entry string) string {
	if t == "string" || t == "wildcard" {
		return strings.TrimRight(strings.TrimPrefix(entry, catalog.ByteOrderMark), "\r\n")
	}
	return catalog.TrimSpace(entry)
}

// normalize also drops the case and the comment of an address or a country, because Fastly may not keep them.
func (t listType) normalize(entry string) string {
	if t == "ip" || t == "country" {
		entry, _, _ = strings.Cut(strings.ToLower(entry), "#")
	}
	return t.trim(entry)
}

// toSend is trim, but is empty for an entry that is only a comment.
func (t listType) toSend(entry string) string {
	if t.normalize(entry) == "" {
		return ""
	}
	return t.trim(entry)
}

// checkListEntries runs in the plan, because a replacement deletes the old list before Fastly sees the new entries.
// An entry that is in state is not checked, because Fastly has accepted it.
func checkListEntries(_ context.Context, d *schema.ResourceDiff, _ any) error {
	config, state := d.GetRawConfig(), d.GetRawState()
	entryType, entries := listType(crud.KnownString(crud.RawAttribute(config, "type"))), crud.RawAttribute(config, "entries")
	if entryType == "" || entries.IsNull() || !entries.IsKnown() {
		return nil
	}
	accepted := map[string]bool{"": true}
	for _, entry := range crud.KnownStrings(crud.RawAttribute(state, "entries")) {
		accepted[entryType.normalize(entry)] = true
	}
	isEmpty := entries.IsWhollyKnown()
	for i, element := range entries.AsValueSlice() {
		entry := entryType.normalize(crud.KnownString(element))
		isEmpty = isEmpty && entry == ""
		// The error gives the position and not the text, which may be sensitive.
		if entryType == "ip" && !accepted[entry] && !isAddressOrRange(entry) {
			return fmt.Errorf("entries[%d] is not an IP address or a CIDR range. Write one like 192.0.2.1 or 192.0.2.0/24, and start a comment with #", i)
		}
	}
	if isEmpty && state.IsNull() {
		return errors.New("a new list needs at least one entry that is not empty or only a comment. Add one to entries, or remove the list")
	}
	return nil
}

func isAddressOrRange(entry string) bool {
	if address, err := netip.ParseAddr(entry); err == nil {
		return address.Zone() == ""
	}
	_, err := netip.ParsePrefix(entry)
	return err == nil
}
