package ngwaf

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/crud"
)

// listType says what the entries of a list are.
type listType string

// trim takes off what a file leaves around an entry. A space is part of the text that a string or a wildcard matches.
func (t listType) trim(entry string) string {
	if t == "string" || t == "wildcard" {
		return strings.TrimRight(entry, "\r\n")
	}
	return strings.TrimSpace(entry)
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
