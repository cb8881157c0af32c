package harm

import (
	"net/netip"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// A plan does not show whether VCL uses an ACL to allow or to block, so an entry that adds some addresses to one passes.
// Negating an entry, or ending that, undoes the entry as deleting it does, and an entry of a Compute ACL says what it is for.
var aclRules = []Rule{
	{Danger: wider, When: startsToMatch(Match{"negated": {"true"}}), Effect: "these addresses are taken out of the ACL, which lets them in if it blocks"},
	{Danger: wider, Argument: "negated", When: TurnsOff, Effect: "these addresses are no longer an exception to the ACL, which lets them in if it allows"},
	{Danger: wider, When: startsToMatch(Match{"value": {"ALLOW"}}), Effect: "these addresses are allowed"},
}

// InACLEntry returns the rules that a change to an entry of an existing ACL meets. Its name is its range of addresses.
func InACLEntry(change model.Change) []Finding {
	if change.Before == nil || change.Touches("negated") || change.Touches("value") {
		switch addresses := rangeOf(change.After.Name()); {
		case addresses.Bits() == 0:
			return []Finding{{Rule: Rule{Danger: wider, Effect: "it covers every address, so the ACL may let in everyone, or no one"}}}
		case spansNetworks(addresses):
			return []Finding{{Rule: Rule{Danger: wider, Effect: "it covers a large part of the Internet, so the ACL may let in almost anyone, or almost no one"}}}
		}
	}
	read := func(entry catalog.Object) Object {
		if action := entry["value"].Text; action != "" {
			entry = entry.With("value", catalog.Value{Text: strings.ToUpper(catalog.TrimSpace(action))})
		}
		return OfBlock(change.Kind.Fields, entry)
	}
	found := Find(aclRules, read(change.Before), read(change.After))
	return found[:min(len(found), 1)]
}

// rangeOf returns the addresses of an entry, or an invalid prefix if they are not known.
func rangeOf(name string) netip.Prefix {
	if !strings.Contains(name, "/") {
		address, _ := netip.ParseAddr(name)
		return netip.PrefixFrom(address, address.BitLen())
	}
	prefix, _ := netip.ParsePrefix(name)
	return prefix.Masked()
}

var publicIPv6, reservedIPv4 = netip.MustParsePrefix("2000::/3"), netip.MustParsePrefix("224.0.0.0/3")

// spansNetworks is true of a range of public addresses that is wider than the most that one network is given: a /8, or a /16 in IPv6.
func spansNetworks(addresses netip.Prefix) bool {
	if addresses.Addr().Is4In6() {
		addresses = netip.PrefixFrom(addresses.Addr().Unmap(), addresses.Bits()-96)
	}
	if addresses.Addr().Is4() {
		return !reservedIPv4.Contains(addresses.Addr()) && addresses.Bits() < 8
	}
	return addresses.Overlaps(publicIPv6) && addresses.Bits() < 16
}

// ACL has the entries of an ACL by their addresses.
type ACL map[netip.Prefix]treatment

// treatment is what an entry does with its addresses. Only an entry of a Compute ACL has an action.
type treatment struct {
	isKnown, isNegated bool
	action             string
}

func treatmentOf(entry catalog.Object) treatment {
	negated, action := entry["negated"], entry["value"]
	return treatment{negated.Known() && action.Known(), negated.Bool, strings.ToUpper(catalog.TrimSpace(action.Text))}
}

// Add leaves out an entry whose addresses are not known.
func (a ACL) Add(entry catalog.Object) {
	if addresses := rangeOf(entry.Name()); addresses.IsValid() {
		a[addresses] = treatmentOf(entry)
	}
}

// Covers reports whether the ACL treats the addresses of a deleted entry as that entry did. The narrowest range that has them decides.
func (a ACL) Covers(deleted catalog.Object) bool {
	addresses := rangeOf(deleted.Name())
	for bits := addresses.Bits(); bits >= 0; bits-- {
		if now, has := a[netip.PrefixFrom(addresses.Addr(), bits).Masked()]; has {
			return now == treatmentOf(deleted)
		}
	}
	return false
}
