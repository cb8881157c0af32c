package harm

import (
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// A plan does not show whether VCL uses an ACL to allow or to block, so an entry that adds some addresses to one passes.
// A negated entry takes addresses out, as deleting an entry does, and an entry of a Compute ACL says what it is for.
var aclRules = []Rule{
	{Danger: wider, When: startsToMatch(Match{"negated": {"true"}}), Effect: "these addresses are taken out of the ACL, so whatever it blocks is open to them"},
	{Danger: wider, When: startsToMatch(Match{"value": {"ALLOW"}}), Effect: "these addresses are allowed"},
}

// InACLEntry returns the rules that a change to an entry of an existing ACL meets. Its name is its range of addresses.
func InACLEntry(change model.Change) []Finding {
	if strings.HasSuffix(change.After.Name(), "/0") && (change.Before == nil || change.Touches("negated") || change.Touches("value")) {
		return []Finding{{Rule: Rule{Danger: wider, Effect: "it covers every address, so the ACL may let in everyone, or no one"}}}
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
