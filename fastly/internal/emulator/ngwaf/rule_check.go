package ngwaf

import (
	"cmp"
	"slices"
	"strconv"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

const maxRuleConditions = 10

var (
	singleFields = []string{
		"agent_name", "country", "domain", "ip", "ip_remote", "ja3_fingerprint", "ja4_fingerprint", "key_name", "method",
		"parameter_name", "parameter_value", "path", "protocol_version", "response_code", "scheme", "user_agent",
	}
	multivalFields       = []string{"post_parameter", "query_parameter", "request_cookie", "request_header", "response_header", "signal"}
	fieldsInsideMultival = []string{"name", "value", "value_string", "value_int", "value_ip", "signal_id", "parameter_name", "parameter_value"}
	singleOperators      = []string{
		"equals", "does_not_equal", "contains", "does_not_contain", "like", "not_like", "in_list", "not_in_list",
		"matches", "does_not_match", "greater_equal", "lesser_equal",
	}
	// conditionTypesInside gives the types of condition that a rule, a group and a multival may hold.
	conditionTypesInside = map[string][]string{"rule": {"single", "group", "multival"}, "group": {"single", "multival"}, "multival": {"single"}}
)

// checkOneOf and checkBetween check a nested member, which has no field declaration of its own.
func checkOneOf(name, value string, allowed ...string) error {
	return rest.Text(name).OneOf(allowed...).Check(name, value)
}

func checkBetween(name string, value, lowest, highest int) error {
	return rest.Number(name).Between(lowest, highest).Check(name, strconv.Itoa(value))
}

func (l ruleLogic) check(scope ngwafScope, ruleType string) error {
	switch {
	case len(l.Conditions) > maxRuleConditions:
		return rest.BadRequest("A rule has at most %d conditions", maxRuleConditions)
	case ruleType != rateLimitRule && l.RateLimit != nil:
		return rest.BadRequest("Only a rate_limit rule can have 'rate_limit'")
	case ruleType == rateLimitRule && (l.RateLimit == nil || len(l.Actions) != 1):
		return rest.BadRequest("A rate_limit rule needs 'rate_limit' and exactly one action")
	}
	return cmp.Or(
		rest.CheckPresent("conditions", len(l.Conditions) > 0 || ruleType == templatedSignalRule),
		rest.CheckPresent("actions", len(l.Actions) > 0),
		rest.CheckEach(l.Conditions, func(condition ruleCondition) error { return condition.check("rule") }),
		rest.CheckEach(l.Actions, func(action ruleAction) error { return action.check(scope) }),
		l.RateLimit.check(),
	)
}

func (r ruleCondition) check(parentType string) error {
	if err := checkOneOf("type", r.Type, conditionTypesInside[parentType]...); err != nil {
		return err
	}
	switch r.Type {
	case "single":
		fields := singleFields
		if parentType == "multival" {
			fields = fieldsInsideMultival
		}
		return cmp.Or(checkOneOf("field", r.Field, fields...), checkOneOf("operator", r.Operator, singleOperators...))
	case "multival":
		if err := cmp.Or(checkOneOf("field", r.Field, multivalFields...), checkOneOf("operator", r.Operator, "exists", "does_not_exist")); err != nil {
			return err
		}
	}
	return cmp.Or(
		checkOneOf("group_operator", r.GroupOperator, "any", "all"),
		rest.CheckPresent("conditions", len(r.Conditions) > 0),
		rest.CheckEach(r.Conditions, func(inner ruleCondition) error { return inner.check(r.Type) }),
	)
}

func (a ruleAction) check(scope ngwafScope) error {
	if a.ResponseCode != 0 || a.RedirectURL != "" {
		if scope.isAccount() || (a.Type != "block" && a.Type != "block_signal") {
			return rest.BadRequest("Only a blocking action in a workspace can have 'response_code' or 'redirect_url'")
		}
	}
	if a.ResponseCode != 0 {
		if err := checkResponseCode("response_code", a.ResponseCode); err != nil {
			return err
		}
	}
	switch a.Type {
	case "allow", "verify_token", "block", "dynamic_challenge":
		return nil
	case "block_signal", "add_signal", "exclude_signal", "log_request", "templated_signal":
		return rest.CheckPresent("signal", a.Signal != "")
	case "browser_challenge":
		return rest.CheckPresent("allow_interactive", a.AllowInteractive != nil)
	case "deception":
		return checkOneOf("deception_type", a.DeceptionType, "invalid_login_response", "vulnerable_application_response", "ato")
	default:
		return rest.BadRequest("Invalid value '%s' for an action's 'type'", a.Type)
	}
}

func (r *ruleRateLimit) check() error {
	if r == nil {
		return nil
	}
	if _, custom := scopeOfReference(r.Signal); !custom {
		return rest.BadRequest("The 'signal' of a rate limit must be the reference of a custom signal")
	}
	hasIP := slices.ContainsFunc(r.ClientIdentifiers, func(i clientIdentifier) bool { return i.Type == "ip" })
	if count := len(r.ClientIdentifiers); count > 2 || (count == 2 && !hasIP) {
		return rest.BadRequest("'client_identifiers' must be one identifier, or ip and one other")
	}
	return cmp.Or(
		checkBetween("threshold", r.Threshold, 1, 100000), checkBetween("duration", r.Duration, 300, 86400),
		checkOneOf("interval", strconv.Itoa(r.Interval), "60", "600", "3600"),
		rest.CheckEach(r.ClientIdentifiers, clientIdentifier.check),
	)
}

func (i clientIdentifier) check() error {
	if i.Key != "" && i.Type != "request_header" {
		return rest.BadRequest("Only a request_header identifier can have 'key'")
	}
	switch i.Type {
	case "ip":
		return nil
	case "request_header", "request_cookie", "post_parameter":
		return rest.CheckPresent("name", i.Name != "")
	case "signal_payload":
		return rest.CheckPresent("signal", i.Signal != "")
	default:
		return rest.BadRequest("Invalid value '%s' for an identifier's 'type'", i.Type)
	}
}

// checkReferences requires only the prefix of a list's reference, because a recorded rule named a list that its
// recording never made.
func (l ruleLogic) checkReferences(c *rest.Call) error {
	references := l.references()
	for _, reference := range references[listsSuffix] {
		if _, prefixed := scopeOfReference(reference); !prefixed {
			return rest.BadRequest("Cannot find list '%s'", reference)
		}
	}
	return rest.CheckEach(references[signalsSuffix], func(signal string) error { return checkSignal(c, signal) })
}
