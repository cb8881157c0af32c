package ngwaf

import (
	"regexp"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

// This file has the lists and the signals, which rules name by their reference_id.

const (
	listsSuffix   = "/lists"
	signalsSuffix = "/signals"
)

var (
	builtInSignalPattern = regexp.MustCompile(`^[A-Z0-9][A-Z0-9_.-]*$`)
	notInReference       = regexp.MustCompile(`[^a-z0-9-]`)
)

func (s ngwafScope) lists() rest.Collection {
	return rest.Collection{
		Path: s.path + listsSuffix, CheckOwner: s.checkOwner, Paging: rest.Paging{}.Page,
		Fields: rest.Schema{
			rest.Text("name").Required(), rest.Text("description").WithDefault(""), rest.Text("reference_id").ReadOnly(),
			rest.Text("type").Required().OneOf("string", "wildcard", "ip", "country", "signal"),
			rest.List("entries").Required().NormalizedBy(func(entries string) string {
				return rest.EncodeList(slices.Compact(slices.Sorted(slices.Values(rest.DecodeList(entries)))))
			}),
		},
		CreateOnly:  []string{"name", "type"},
		FinishWrite: s.assignReference(listsSuffix), BeforeDelete: s.checkUnused(listsSuffix, "list"), RepliesWithOldUpdateTime: true,
		FinishReply: func(_ *rest.Call, _ *rest.Object, out rest.JSON) { out["scope"] = rest.JSON{"type": s.name} },
	}
}

func (s ngwafScope) signals() rest.Collection {
	signals := rest.Collection{
		Path: s.path + signalsSuffix, CheckOwner: s.checkOwner, Paging: limitOnly,
		Fields: rest.Schema{
			rest.Text("name").Required().Matching(`^[A-Za-z0-9 -]{3,128}$`, "'name' must be 3 to 128 letters, digits, spaces and hyphens"),
			rest.Text("description").WithDefault("").MaxLength(140), rest.Text("reference_id").ReadOnly(),
		},
		CreateOnly:  []string{"name"},
		FinishWrite: s.assignReference(signalsSuffix), BeforeDelete: s.checkUnused(signalsSuffix, "signal"), RepliesWithOldUpdateTime: true,
		FinishReply: func(c *rest.Call, _ *rest.Object, out rest.JSON) {
			// Whether an account's signal can be narrowed to some workspaces is unknown, so a scope that is sent is ignored.
			appliesTo := everyWorkspace
			if !s.isAccount() {
				appliesTo = c.PathValues["workspace"]
			}
			out["scope"], out["customer_id"] = rest.JSON{"type": s.name, "applies_to": []string{appliesTo}}, c.Account.CustomerID
			addCreator(c, out)
		},
	}
	if s.isAccount() {
		signals.NewID = func(values rest.Values) string { return values["reference_id"] }
	}
	return signals
}

func (s ngwafScope) assignReference(suffix string) func(*rest.Call, *rest.Object, rest.Values) error {
	return func(c *rest.Call, prior *rest.Object, values rest.Values) error {
		if prior.Values != nil {
			return nil
		}
		hyphenated := strings.ReplaceAll(strings.ToLower(values["name"]), " ", "-")
		values["reference_id"] = s.referencePrefix + notInReference.ReplaceAllString(hyphenated, "")
		if findByReference(c, suffix, values["reference_id"]) != nil {
			return rest.BadRequest("The reference '%s' is already taken", values["reference_id"])
		}
		return nil
	}
}

// scopeOfReference returns false for a reference with neither prefix, such as the name of a built-in signal.
func scopeOfReference(reference string) (ngwafScope, bool) {
	if strings.HasPrefix(reference, accountScope.referencePrefix) {
		return accountScope, true
	}
	return workspaceScope, strings.HasPrefix(reference, workspaceScope.referencePrefix)
}

// findByReference returns the list or the signal of the account or of the request's workspace, or nil if there is none.
func findByReference(c *rest.Call, suffix, reference string) *rest.Object {
	scope, _ := scopeOfReference(reference)
	for _, o := range c.ObjectsAt(scope.path + suffix).InCreationOrder() {
		if o.Values["reference_id"] == reference {
			return o
		}
	}
	return nil
}

// checkSignal accepts a custom signal that exists, and any name in capitals, because the emulator does not have
// Fastly's list of built-in signals.
func checkSignal(c *rest.Call, signal string) error {
	if !builtInSignalPattern.MatchString(signal) && findByReference(c, signalsSuffix, signal) == nil {
		return rest.BadRequest("Cannot find signal '%s'", signal)
	}
	return nil
}

// recentlyUsedByRule returns the IDs of the lists and signals whose next deletion is refused even if no rule names them.
func recentlyUsedByRule(a *rest.Account) map[string]bool {
	type usedIDs map[string]bool
	return *rest.AreaData(a, func() *usedIDs { return &usedIDs{} })
}

// markUsed records that a rule names these lists or signals, so that checkUnused knows of the rule after it has gone.
func markUsed(c *rest.Call, suffix string, references []string) {
	for _, reference := range references {
		if o := findByReference(c, suffix, reference); o != nil {
			recentlyUsedByRule(c.Account)[o.ID] = true
		}
	}
}

// checkUnused refuses to delete a list or a signal that a rule names. Fastly can go on refusing for a moment after
// the rule has gone. The emulator then refuses exactly once, so that no test depends on timing.
func (s ngwafScope) checkUnused(suffix, noun string) func(*rest.Call, *rest.Object) error {
	return func(c *rest.Call, o *rest.Object) error {
		inUse := rest.BadRequest("Could not delete %s: it is currently being used by a rule", noun)
		for _, rule := range s.rulesThatCanRefer(c) {
			if slices.Contains(storedRule(rule.Values).references()[suffix], o.Values["reference_id"]) {
				return inUse
			}
		}
		if recentlyUsedByRule(c.Account)[o.ID] {
			delete(recentlyUsedByRule(c.Account), o.ID)
			return inUse
		}
		return nil
	}
}

// rulesThatCanRefer returns the rules that can name a list or a signal of this scope.
func (s ngwafScope) rulesThatCanRefer(c *rest.Call) []*rest.Object {
	rules := c.ObjectsAt(s.path + rulesSuffix).InCreationOrder()
	if s.isAccount() {
		for _, workspace := range c.ObjectsAt(workspacesPath).InCreationOrder() {
			rules = append(rules, c.Account.Objects(workspacesPath+"/"+workspace.ID+rulesSuffix).InCreationOrder()...)
		}
	}
	return rules
}
