package ngwaf

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

const (
	rulesSuffix = "/rules"
	// everyWorkspace stands in a scope's applies_to for all the workspaces of the account.
	everyWorkspace = "*"

	requestRule         = "request"
	rateLimitRule       = "rate_limit"
	templatedSignalRule = "templated_signal"
)

// ruleLogic holds the nested members of a rule. It is stored as JSON, in the value "logic".
type ruleLogic struct {
	Conditions []ruleCondition `json:"conditions"`
	Actions    []ruleAction    `json:"actions"`
	RateLimit  *ruleRateLimit  `json:"rate_limit"`
}

type ruleCondition struct {
	Type          string          `json:"type"`
	Field         string          `json:"field,omitempty"`
	Operator      string          `json:"operator,omitempty"`
	Value         string          `json:"value,omitempty"`
	GroupOperator string          `json:"group_operator,omitempty"`
	Conditions    []ruleCondition `json:"conditions,omitempty"`
}

type ruleAction struct {
	Type             string `json:"type"`
	Signal           string `json:"signal,omitempty"`
	ResponseCode     int    `json:"response_code,omitempty"`
	RedirectURL      string `json:"redirect_url,omitempty"`
	DeceptionType    string `json:"deception_type,omitempty"`
	AllowInteractive *bool  `json:"allow_interactive,omitempty"`
}

type ruleRateLimit struct {
	Signal            string             `json:"signal"`
	Threshold         int                `json:"threshold"`
	Interval          int                `json:"interval"`
	Duration          int                `json:"duration"`
	ClientIdentifiers []clientIdentifier `json:"client_identifiers"`
}

type clientIdentifier struct {
	Type   string `json:"type"`
	Name   string `json:"name,omitempty"`
	Key    string `json:"key,omitempty"`
	Signal string `json:"signal,omitempty"`
}

func (s ngwafScope) rules() rest.Collection {
	types := []string{requestRule, "signal"}
	if !s.isAccount() {
		types = append(types, rateLimitRule, templatedSignalRule)
	}
	return rest.Collection{
		Path: s.path + rulesSuffix, CheckOwner: s.checkOwner, Paging: pagesFromOne, NewID: rest.NewHexID,
		Fields: rest.Schema{
			rest.Text("type").Required().Immutable().OneOf(types...), rest.Text("description").WithDefault(""), rest.Boolean("enabled").WithDefault("0"),
			rest.Text("group_operator").OneOf("any", "all"), rest.Text("request_logging").OneOf("sampled", "none"), rest.Text("expires_at"),
		},
		OmittedWhenEmpty: []string{"request_logging", "expires_at"},
		FinishWrite:      s.finishRule, FinishReply: finishRuleReply, ArrangeList: s.arrangeRules,
	}
}

func storedRule(values rest.Values) (logic ruleLogic) {
	// The text is empty for a rule that is being created, and is otherwise JSON that finishRule wrote.
	_ = json.Unmarshal([]byte(values["logic"]), &logic)
	return logic
}

func (s ngwafScope) finishRule(c *rest.Call, prior *rest.Object, values rest.Values) error {
	// An empty string counts as left out for these two members, so it keeps the value and does not restore the default.
	values["group_operator"] = cmp.Or(values["group_operator"], prior.Values["group_operator"], "all")
	values["request_logging"] = cmp.Or(values["request_logging"], prior.Values["request_logging"], "sampled")
	if values["type"] != requestRule {
		delete(values, "request_logging")
	}
	if prior.Values != nil && values["type"] == templatedSignalRule && c.Params["actions"].Text != "" {
		return rest.BadRequest("templateSignal rules expect no actions")
	}
	logic, err := mergeRuleLogic(storedRule(prior.Values), c.Params)
	if err = cmp.Or(err, s.setRuleScope(c, values), normalizeExpiry(values), logic.check(s, values["type"]), logic.checkReferences(c)); err != nil {
		return err
	}
	values["logic"] = string(rest.MustJSON(logic))
	for suffix, references := range logic.references() {
		markUsed(c, suffix, references)
	}
	return nil
}

// mergeRuleLogic replaces each member that was sent as a whole, and fills in what Fastly fills in.
func mergeRuleLogic(prior ruleLogic, sent rest.Params) (ruleLogic, error) {
	var next ruleLogic
	err := cmp.Or(rest.DecodeMember(sent, "conditions", &next.Conditions), rest.DecodeMember(sent, "actions", &next.Actions), rest.DecodeMember(sent, "rate_limit", &next.RateLimit))
	if next.Conditions == nil {
		next.Conditions = append([]ruleCondition{}, prior.Conditions...)
	}
	if next.Actions == nil {
		next.Actions = prior.Actions
	}
	if next.RateLimit = cmp.Or(next.RateLimit, prior.RateLimit); next.RateLimit == nil {
		return next, err
	}
	if len(next.RateLimit.ClientIdentifiers) == 0 {
		next.RateLimit.ClientIdentifiers = []clientIdentifier{{Type: "ip"}}
	}
	for i, action := range next.Actions {
		if action.Type == "block_signal" {
			next.Actions[i].Signal = cmp.Or(action.Signal, next.RateLimit.Signal)
		}
	}
	return next, err
}

// setRuleScope requires a scope in every write, because every recorded write has one.
func (s ngwafScope) setRuleScope(c *rest.Call, values rest.Values) error {
	var scope struct {
		Type      string   `json:"type"`
		AppliesTo []string `json:"applies_to"`
	}
	if err := rest.DecodeMember(c.Params, "scope", &scope); err != nil {
		return err
	}
	values["scope"], values["applies_to"] = scope.Type, rest.EncodeList(scope.AppliesTo)
	switch {
	case scope.Type != s.name || len(scope.AppliesTo) == 0:
		return rest.BadRequest("'scope' must have the type '%s' and an 'applies_to'", s.name)
	case !s.isAccount() && !slices.Equal(scope.AppliesTo, []string{c.PathValues["workspace"]}):
		return rest.BadRequest("'applies_to' must name only the rule's own workspace")
	case slices.Equal(scope.AppliesTo, []string{everyWorkspace}):
		return nil
	}
	for _, id := range scope.AppliesTo {
		if c.ObjectsAt(workspacesPath).Get(id) == nil {
			return rest.BadRequest("Cannot find workspace '%s'", id)
		}
	}
	return nil
}

func normalizeExpiry(values rest.Values) error {
	if values["expires_at"] == "" {
		return nil
	}
	expiry, err := time.Parse(time.RFC3339, values["expires_at"])
	if err != nil {
		return rest.BadRequest("'expires_at' must be an RFC 3339 time")
	}
	values["expires_at"] = expiry.UTC().Format(time.RFC3339)
	return nil
}

func ruleIsEnabled(c *rest.Call, rule *rest.Object) bool {
	expiry, err := time.Parse(time.RFC3339, rule.Values["expires_at"])
	return rule.Values["enabled"] == "1" && (err != nil || c.Now.Before(expiry))
}

func finishRuleReply(c *rest.Call, rule *rest.Object, out rest.JSON) {
	logic := storedRule(rule.Values)
	out["conditions"], out["actions"] = logic.Conditions, logic.Actions
	if logic.RateLimit != nil {
		out["rate_limit"] = logic.RateLimit
	}
	out["scope"] = rest.JSON{"type": rule.Values["scope"], "applies_to": rest.Shuffled(c.Account, rest.DecodeList(rule.Values["applies_to"]))}
	out["enabled"], out["customer_id"] = ruleIsEnabled(c, rule), c.Account.CustomerID
	addCreator(c, out)
}

// arrangeRules applies a list's filters. Whether a workspace's list includes the account rules that apply to the
// workspace is unknown, so the emulator includes them.
func (s ngwafScope) arrangeRules(c *rest.Call, rules []*rest.Object) []*rest.Object {
	if !s.isAccount() {
		inherited := slices.DeleteFunc(c.ObjectsAt(accountScope.path+rulesSuffix).InCreationOrder(), func(rule *rest.Object) bool {
			appliesTo := rest.DecodeList(rule.Values["applies_to"])
			return !slices.Contains(appliesTo, everyWorkspace) && !slices.Contains(appliesTo, c.PathValues["workspace"])
		})
		rules = append(inherited, rules...)
	}
	return slices.DeleteFunc(rules, func(rule *rest.Object) bool { return !passesRuleFilters(c, rule) })
}

func passesRuleFilters(c *rest.Call, rule *rest.Object) bool {
	action := c.Query.Get("action")
	return rest.PassesListFilter(rule.Values["type"], c.Query.Get("types")) &&
		rest.PassesOptionalFilter(strconv.FormatBool(ruleIsEnabled(c, rule)), c.Query.Get("enabled")) &&
		(action == "" || slices.ContainsFunc(storedRule(rule.Values).Actions, func(a ruleAction) bool { return a.Type == action }))
}

// references returns the lists and the signals that a rule names, under listsSuffix and signalsSuffix.
func (l ruleLogic) references() map[string][]string {
	found := map[string][]string{}
	add := func(suffix, reference string) {
		if reference != "" {
			found[suffix] = append(found[suffix], reference)
		}
	}
	var walk func([]ruleCondition)
	walk = func(conditions []ruleCondition) {
		for _, condition := range conditions {
			switch {
			case condition.Operator == "in_list" || condition.Operator == "not_in_list":
				add(listsSuffix, condition.Value)
			case condition.Field == "signal_id" && (condition.Operator == "equals" || condition.Operator == "does_not_equal"):
				add(signalsSuffix, condition.Value)
			}
			walk(condition.Conditions)
		}
	}
	walk(l.Conditions)
	for _, action := range l.Actions {
		add(signalsSuffix, action.Signal)
	}
	if l.RateLimit != nil {
		add(signalsSuffix, l.RateLimit.Signal)
		for _, identifier := range l.RateLimit.ClientIdentifiers {
			add(signalsSuffix, identifier.Signal)
		}
	}
	return found
}
