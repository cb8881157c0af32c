package review

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/review/report"
)

// Of a plan's errors, its JSON has only the messages of failed preconditions and postconditions. The others are in its log alone,
// and an invalid configuration leaves no saved plan at all.

var fastlyAddress = regexp.MustCompile(`^(module\.[^.\[]+(\[.*\])?\.)*(data\.|action\.)?` + typePrefix)

// refusedValue ends the messages of the SDK's validators. It may be a secret that no saved plan marks.
var refusedValue = regexp.MustCompile(`(?s),? got:? .*`)

// conditionTitles tells a failed condition in the log, because the plan of Terraform 1.5 may lack it.
var conditionTitles = []string{"Resource precondition failed", "Resource postcondition failed", "Module output value precondition failed"}

// AddFailure adds the errors of a plan that failed to the report on what was planned until then.
func AddFailure(result *report.Report, plan *planjson.Document, logged []planjson.LoggedError, showText bool) {
	var dangers []report.Danger
	add := func(address, message string) {
		dangers = append(dangers, report.Danger{Type: report.PlanFailed, Address: cmp.Or(address, "configuration"), Message: message})
	}
	secrets := secretsIn(plan)
	hidesDetail := false
	for _, each := range logged {
		text := each.Summary
		// Terraform's details and other providers' may repeat any value. Terraform does keep marked ones out of a condition's message.
		isCondition := slices.Contains(conditionTitles, each.Summary)
		switch {
		case showText:
			text = strings.TrimSuffix(text+": "+each.Detail, ": ")
		case isCondition || fastlyAddress.MatchString(each.Address):
			text = strings.TrimSuffix(refusedValue.ReplaceAllString(text, "")+": "+each.Detail, ": ")
		case each.Detail == "":
			text, hidesDetail = "An error", true // Many providers put the whole message in the title.
		default:
			hidesDetail = true
		}
		message := quoteMessage(secrets.hideIn(text))
		if each.Range != nil {
			message += fmt.Sprintf(", at line %d of %s", each.Range.Start.Line, report.Quote(each.Range.Filename))
		}
		add(each.Address, message+".")
	}
	if logged == nil {
		for _, each := range failedConditions(plan) {
			add(each.Address, "A condition failed: "+quoteMessage(secrets.hideIn(each.Detail))+".")
		}
		add("", "The plan's JSON records only failed conditions. To list all of them, give --plan-log the output of terraform plan -json.")
	}
	result.Title, result.Dangers = "The plan failed", append(dangers, result.Dangers...)
	result.Notes = slices.DeleteFunc(result.Notes, func(note string) bool { return note == incomplete })
	if len(result.Resources) > 0 {
		result.Notes = append(result.Notes, "The changes listed are only those that were planned before the failure.")
	}
	if hidesDetail {
		result.Notes = append(result.Notes, "The details of errors from Terraform and from other providers are hidden, because they may repeat a secret. To see them, add --show-text.")
	}
}

// failedConditions leaves out check blocks, whose failures are only warnings.
func failedConditions(plan *planjson.Document) (failed []planjson.LoggedError) {
	for _, check := range plan.Checks {
		for _, instance := range check.Instances {
			for _, problem := range instance.Problems {
				if check.Address.Kind != tfjson.CheckKindCheckBlock {
					failed = append(failed, planjson.LoggedError{Address: instance.Address.ToDisplay, Detail: problem.Message})
				}
			}
		}
	}
	return failed
}

// quoteMessage makes one quoted line of a message, which may hold a user's text anywhere.
func quoteMessage(message string) string {
	return strconv.Quote(strings.ReplaceAll(strings.Join(strings.Fields(catalog.HideURLPasswords(message)), " "), `"`, "'"))
}

// secretsIn returns the values of sensitive variables, and each text that Terraform marks in a resource. A provider is not told of
// marks, so its errors may repeat them.
func secretsIn(plan *planjson.Document) secretTexts {
	var secrets []string
	var collect func(planjson.Value)
	collect = func(value planjson.Value) {
		if !value.HasSensitive() {
			return
		}
		if text := strings.TrimSpace(value.Text()); text != "" {
			secrets = append(secrets, strings.ToLower(text), strings.ToLower(strings.Trim(strconv.Quote(text), `"`)))
		}
		for _, key := range value.Keys() {
			collect(value.Member(key))
		}
		for _, element := range value.Elements() {
			collect(element)
		}
	}
	if plan.Config.RootModule != nil {
		for name, declared := range plan.Config.RootModule.Variables {
			if given := plan.Variables[name]; declared != nil && declared.Sensitive && given != nil {
				collect(planjson.NewValue(given.Value, nil, true))
			}
		}
	}
	for _, resource := range planjson.Managed(plan.ResourceChanges) {
		before, after := planjson.Sides(resource.Change)
		collect(before)
		collect(after)
	}
	// The longest comes first, so that a secret that starts with another is hidden whole.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b)) })
	return slices.Compact(secrets)
}

// secretTexts are in lower case, because a name may be in another case by the time that an error repeats it.
type secretTexts []string

// shortText matches a text that occurs by chance inside words. Hiding it there would garble the message, and show what it is.
var shortText = regexp.MustCompile(`^\w{1,3}$`)

func (s secretTexts) hideIn(message string) string {
	var patterns []string
	lower := strings.ToLower(message)
	for _, secret := range s {
		switch {
		case !strings.Contains(lower, secret):
		case shortText.MatchString(secret):
			patterns = append(patterns, `\b`+secret+`\b`)
		default:
			patterns = append(patterns, regexp.QuoteMeta(secret))
		}
	}
	if patterns == nil {
		return message
	}
	return regexp.MustCompile("(?i)"+strings.Join(patterns, "|")).ReplaceAllLiteralString(message, "(sensitive)")
}
