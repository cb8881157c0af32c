package export

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// addEntries writes the resource for an ACL's entries, or a note that says why there is none.
func (r resourceWriter) addEntries(acl catalog.Object) {
	entries := slices.SortedFunc(slices.Values(r.Contents.Entries[acl.Name()]), compareRanges)
	leaveOut := func(reason string) {
		r.note("the entries of acl %q were not exported, because %s.", acl.Name(), reason)
	}
	for i := 1; i < len(entries); i++ {
		if compareRanges(entries[i-1], entries[i]) == 0 {
			leaveOut("it has " + entries[i].IP + " twice with the same subnet. Delete one and export again")
			return
		}
	}
	if len(entries) > api.MaxACLEntries {
		leaveOut(fmt.Sprintf("one resource holds at most %d", api.MaxACLEntries))
		return
	}
	if len(entries) >= catalog.ManyACLBlocks {
		repeated := repeatedRange(entries)
		if repeated == "" {
			name, body := r.appendContentsResource(aclEntries, acl, catalog.ACLMapImportSuffix)
			r.writeEntriesMap(body, name, entries)
			return
		}
		r.note("the entries of acl %q were exported as blocks, which are slow, because another entry stands for the same range as %s. "+
			"Delete one and export again to get the entries map.", acl.Name(), repeated)
	}
	name, body := r.appendContentsResource(aclEntries, acl, "")
	r.writeEntryBlocks(body, name, entries)
}

func mapKey(entry api.ACLEntry) string {
	subnet := ""
	if entry.Subnet != nil {
		subnet = strconv.Itoa(prefixLength(entry))
	}
	return catalog.ACLKey(entry.IP, subnet, entry.Negated != 0)
}

// repeatedRange returns the first key that the entries map would refuse as a repeat, such as 192.0.2.1/32 after 192.0.2.1, or "".
func repeatedRange(entries []api.ACLEntry) string {
	seen := map[netip.Prefix]bool{}
	for _, entry := range entries {
		key := mapKey(entry)
		// The plan reports a key that does not parse.
		if addresses, err := catalog.ACLRange(key); err == nil {
			if seen[addresses] {
				return key
			}
			seen[addresses] = true
		}
	}
	return ""
}

func (r resourceWriter) writeEntriesMap(body *hclwrite.Body, resource string, entries []api.ACLEntry) {
	pairs := make([]hclwrite.ObjectAttrTokens, len(entries))
	for i, entry := range entries {
		pairs[i] = hclwrite.ObjectAttrTokens{Name: quoted(mapKey(entry)), Value: r.entryComment(resource, entry)}
	}
	body.AppendNewline()
	body.SetAttributeRaw("entries", hclwrite.TokensForObject(pairs))
}

func (r resourceWriter) entryComment(resource string, entry api.ACLEntry) hclwrite.Tokens {
	description := fmt.Sprintf("The comment on %s in %s.%s.", entry.IP, aclEntries.name, resource)
	return r.textOrVariable(entry.Comment, resource+"_"+slug(entry.IP)+"_comment", description)
}

func (r resourceWriter) writeEntryBlocks(body *hclwrite.Body, resource string, entries []api.ACLEntry) {
	for _, entry := range entries {
		// appendBlock would list the blocks so far for each of up to 10,000.
		body.AppendNewline()
		block := body.AppendNewBlock("entry", nil).Body()
		block.SetAttributeRaw("ip", quoted(entry.IP))
		if entry.Subnet != nil {
			block.SetAttributeRaw("subnet", quoted(strconv.Itoa(prefixLength(entry))))
		}
		if entry.Negated != 0 {
			block.SetAttributeValue("negated", cty.True)
		}
		if entry.Comment != "" {
			block.SetAttributeRaw("comment", r.entryComment(resource, entry))
		}
	}
}

// compareRanges orders entries by address, however it is spelled, and then by the length of the prefix.
func compareRanges(a, b api.ACLEntry) int {
	// The plan reports an address that does not parse.
	first, _ := netip.ParseAddr(a.IP)
	second, _ := netip.ParseAddr(b.IP)
	return cmp.Or(first.Compare(second), cmp.Compare(prefixLength(a), prefixLength(b)))
}

// prefixLength returns -1 for an entry that has no subnet.
func prefixLength(entry api.ACLEntry) int {
	if entry.Subnet == nil {
		return -1
	}
	return int(*entry.Subnet)
}
