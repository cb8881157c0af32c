package emulator

import (
	"regexp"
	"slices"
	"strings"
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

func (s ngwafScope) lists() restCollection {
	return restCollection{
		path: s.path + listsSuffix, checkOwner: s.checkOwner, paging: restPaging{}.page,
		fields: schema{
			text("name").required(), text("description").withDefault(""), text("reference_id").readOnly(),
			text("type").required().oneOf("string", "wildcard", "ip", "country", "signal"),
			list("entries").required().normalizedBy(func(entries string) string {
				return encodeList(slices.Compact(slices.Sorted(slices.Values(decodeList(entries)))))
			}),
		},
		createOnly:  []string{"name", "type"},
		finishWrite: s.assignReference(listsSuffix), beforeDelete: s.checkUnused(listsSuffix, "list"), repliesWithOldUpdateTime: true,
		finishReply: func(_ *call, _ *object, out jsonObject) { out["scope"] = jsonObject{"type": s.name} },
	}
}

func (s ngwafScope) signals() restCollection {
	signals := restCollection{
		path: s.path + signalsSuffix, checkOwner: s.checkOwner, paging: limitOnly,
		fields: schema{
			text("name").required().matching(`^[A-Za-z0-9 -]{3,128}$`, "'name' must be 3 to 128 letters, digits, spaces and hyphens"),
			text("description").withDefault("").maxLength(140), text("reference_id").readOnly(),
		},
		createOnly:  []string{"name"},
		finishWrite: s.assignReference(signalsSuffix), beforeDelete: s.checkUnused(signalsSuffix, "signal"), repliesWithOldUpdateTime: true,
		finishReply: func(c *call, _ *object, out jsonObject) {
			// Whether an account's signal can be narrowed to some workspaces is unknown, so a scope that is sent is ignored.
			appliesTo := everyWorkspace
			if !s.isAccount() {
				appliesTo = c.pathValues["workspace"]
			}
			out["scope"], out["customer_id"] = jsonObject{"type": s.name, "applies_to": []string{appliesTo}}, c.account.customerID
			addCreator(c, out)
		},
	}
	if s.isAccount() {
		signals.newID = func(values fieldValues) string { return values["reference_id"] }
	}
	return signals
}

func (s ngwafScope) assignReference(suffix string) func(*call, *object, fieldValues) error {
	return func(c *call, prior *object, values fieldValues) error {
		if prior.values != nil {
			return nil
		}
		hyphenated := strings.ReplaceAll(strings.ToLower(values["name"]), " ", "-")
		values["reference_id"] = s.referencePrefix + notInReference.ReplaceAllString(hyphenated, "")
		if findByReference(c, suffix, values["reference_id"]) != nil {
			return badRequest("The reference '%s' is already taken", values["reference_id"])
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
func findByReference(c *call, suffix, reference string) *object {
	scope, _ := scopeOfReference(reference)
	for _, o := range c.objectsAt(scope.path + suffix).inCreationOrder() {
		if o.values["reference_id"] == reference {
			return o
		}
	}
	return nil
}

// checkSignal accepts a custom signal that exists, and any name in capitals, because the emulator does not have
// Fastly's list of built-in signals.
func checkSignal(c *call, signal string) error {
	if !builtInSignalPattern.MatchString(signal) && findByReference(c, signalsSuffix, signal) == nil {
		return badRequest("Cannot find signal '%s'", signal)
	}
	return nil
}

// markUsed records that a rule names these lists or signals, so that checkUnused knows of the rule after it has gone.
func markUsed(c *call, suffix string, references []string) {
	for _, reference := range references {
		if o := findByReference(c, suffix, reference); o != nil {
			c.account.recentlyUsedByRule[o.id] = true
		}
	}
}

// checkUnused refuses to delete a list or a signal that a rule names. Fastly can go on refusing for a moment after
// the rule has gone. The emulator then refuses exactly once, so that no test depends on timing.
func (s ngwafScope) checkUnused(suffix, noun string) func(*call, *object) error {
	return func(c *call, o *object) error {
		inUse := badRequest("Could not delete %s: it is currently being used by a rule", noun)
		for _, rule := range s.rulesThatCanRefer(c) {
			if slices.Contains(storedRule(rule.values).references()[suffix], o.values["reference_id"]) {
				return inUse
			}
		}
		if c.account.recentlyUsedByRule[o.id] {
			delete(c.account.recentlyUsedByRule, o.id)
			return inUse
		}
		return nil
	}
}

// rulesThatCanRefer returns the rules that can name a list or a signal of this scope.
func (s ngwafScope) rulesThatCanRefer(c *call) []*object {
	rules := c.objectsAt(s.path + rulesSuffix).inCreationOrder()
	if s.isAccount() {
		for _, workspace := range c.objectsAt(workspacesPath).inCreationOrder() {
			rules = append(rules, c.account.restObjects(workspacesPath+"/"+workspace.id+rulesSuffix).inCreationOrder()...)
		}
	}
	return rules
}
