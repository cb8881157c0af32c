package ngwaf

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

// The types of rule that are treated differently from the others.
const (
	requestRule         = "request"
	rateLimitRule       = "rate_limit"
	templatedSignalRule = "templated_signal"
)

// What Fastly fills in for an argument that is left out.
const (
	defaultGroupOperator  = "all"
	defaultRequestLogging = "sampled"
)

// rule is a rule on the wire. The rule_*.go files have its parts, its schema and its checks.
type rule struct {
	ID             string         `json:"id,omitempty"`
	Type           string         `json:"type,omitempty"` // Only a create sends it.
	Scope          wireScope      `json:"scope"`
	Description    string         `json:"description"`
	Enabled        bool           `json:"enabled"`
	GroupOperator  string         `json:"group_operator"`
	RequestLogging string         `json:"request_logging,omitempty"`
	Conditions     []condition    `json:"conditions,omitzero"` // An empty array is sent, and nil is not.
	Actions        []ruleAction   `json:"actions,omitzero"`
	RateLimit      *rateLimit     `json:"rate_limit,omitempty"`
	ExpiresAt      *api.Clearable `json:"expires_at,omitempty"`
	CreatedAt      time.Time      `json:"created_at,omitzero"`
	UpdatedAt      time.Time      `json:"updated_at,omitzero"`
}

func (r rule) ObjectID() string { return r.ID }

func rulesIn(s scope) api.Collection[rule] {
	// A rule has no name, and many may share a description, so only one that does all that was sent can be the new one.
	// Among rules that are identical, Create skips those that were there before or that it made for another resource.
	rules := collectionIn(s, "rules", func(sent, listed rule) bool { return reflect.DeepEqual(sent.meaning(), listed.meaning()) })
	rules.Verify = func(found rule) error { return api.Expect(found.Type != "", "a type") }
	return rules
}

// meaning returns what a rule does, without the differences that Fastly may make to it when it stores it.
func (r rule) meaning() rule {
	meant := rule{
		Type: r.Type, Scope: wireScope{r.Scope.Type, sortedWorkspaces(r.Scope.AppliesTo)}, Description: r.Description,
		Enabled: r.Enabled && !r.hasExpired(), GroupOperator: r.GroupOperator, ExpiresAt: new(api.Clearable(crud.NormalizeTime(r.ExpiresAt.Text()))),
		// The trip through the blocks gives an empty value and an empty array one form each.
		Conditions: expandConditions(flattenConditions(r.Conditions, ruleConditionBlocks), ruleConditionBlocks),
		Actions: crud.Map(r.Actions, func(a ruleAction) ruleAction {
			a.AllowInteractive = new(a.allowsInteractive())
			return a
		}),
	}
	if r.Type == requestRule {
		meant.RequestLogging = r.RequestLogging
	}
	if r.Type == rateLimitRule && r.RateLimit != nil {
		meant.RateLimit = new(*r.RateLimit)
		meant.RateLimit.Identifiers = slices.SortedFunc(slices.Values(r.RateLimit.Identifiers), func(a, b clientIdentifier) int {
			return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Name, b.Name))
		})
	}
	return meant
}

func (s scope) expandRule(d *schema.ResourceData) rule {
	block := ruleBlock{}
	for name := range d.GetRawConfig().Type().AttributeTypes() {
		block[name] = d.Get(name)
	}
	creates, ruleType, limit := d.Id() == "", block.text("type"), expandRateLimit(block)
	expanded := rule{
		Scope:          wireScope{Type: s.name, AppliesTo: []string{block.text("workspace_id")}},
		Description:    block.text("description"),
		Enabled:        d.Get("enabled").(bool),
		GroupOperator:  cmp.Or(block.text("group_operator"), defaultGroupOperator),
		RequestLogging: block.text("request_logging"),
		RateLimit:      limit,
	}
	if s == accountScope {
		expanded.Scope.AppliesTo = sortedWorkspaces(crud.AsStrings(block["applies_to"]))
	}
	if creates {
		expanded.Type = ruleType
	}
	if ruleType == requestRule || d.HasChange("request_logging") {
		expanded.RequestLogging = cmp.Or(expanded.RequestLogging, defaultRequestLogging)
	}
	// The rule may have conditions that the blocks cannot hold, and a change to something else must not remove them.
	if creates || d.HasChanges(ruleConditionBlocks...) {
		expanded.Conditions = expandConditions(block, ruleConditionBlocks)
	}
	if creates || ruleType != templatedSignalRule {
		expanded.Actions = expandRuleActions(block, limit)
	}
	// Fastly may refuse a time that has passed, so one that it already has is not sent again.
	if d.HasChange("expires_at") {
		expanded.ExpiresAt = new(api.Clearable(crud.NormalizeTime(block.text("expires_at"))))
	}
	return expanded
}

func (s scope) flattenRule(d *schema.ResourceData, r rule) crud.Values {
	values := crud.Values{
		"type": r.Type, "description": r.Description, "group_operator": r.GroupOperator, "request_logging": r.RequestLogging,
		// Fastly switches an expired rule off, which is what the configuration asked for and so is no drift.
		"enabled":    r.Enabled || r.hasExpired() && d.Get("enabled").(bool),
		"expires_at": r.ExpiresAt.Text(),
		"action":     flattenRuleActions(d, r, s == workspaceScope),
	}
	maps.Copy(values, flattenConditions(r.Conditions, ruleConditionBlocks))
	// Only request rules are known to keep request_logging.
	if r.Type != requestRule && r.RequestLogging == "" {
		values["request_logging"] = crud.Unchanged
	}
	if s == workspaceScope {
		values["rate_limit"] = flattenRateLimit(r.RateLimit)
	} else if !sameWorkspaces(r.Scope.AppliesTo, crud.AsStrings(d.Get("applies_to"))) {
		values["applies_to"] = r.Scope.AppliesTo
	}
	return values
}

func resourceRule(s scope) crud.Resource {
	description := "A Next-Gen WAF rule in one workspace, which acts on the requests that match its conditions."
	if s == accountScope {
		description = "A Next-Gen WAF rule on the account, which acts on the requests that match its conditions in several workspaces or in all."
	}
	attributes := ruleSchema(s)
	resource := crud.Lifecycle[rule]{
		Noun:          "the rule",
		Description:   description,
		Schema:        attributes,
		CustomizeDiff: replaceUnpatchableRule(slices.Sorted(maps.Keys(attributes))),
		Collection:    rulesIn(s),
		Expand:        s.expandRule,
		Flatten:       s.flattenRule,
		Secrets: func(sent rule) []string {
			return conditionValues(sent.Conditions, func(c condition) bool { return !testsAList(c) })
		},
		Update: s.updateRule,
		Listed: s.ownsRule,
	}.Resource()
	resource.ValidateRawResourceConfigFuncs = []schema.ValidateRawResourceConfigFunc{crud.ValidatePartlyKnownBlocks(attributes), checkRule}
	return resource
}

// replaceUnpatchableRule plans a replacement for the changes that an update cannot make. Fastly refuses the actions of a
// templated_signal rule in an update, and no update is known to remove a rate limit.
func replaceUnpatchableRule(arguments []string) schema.CustomizeDiffFunc {
	return func(ctx context.Context, d *schema.ResourceDiff, _ any) error {
		config := shim.Attributes{Value: d.GetRawConfig()}
		for _, name := range arguments {
			unpatchable := d.Get("type") == templatedSignalRule || name == "rate_limit" && hasNoBlocks(config, name)
			if unpatchable && crud.PlansChange(d, name) {
				shim.RequireReplace(ctx, name)
			}
		}
		return nil
	}
}
