package ngwaf

import (
	"cmp"
	"errors"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// defaultThresholdDuration is a day in seconds. Fastly returns 0 for a threshold that was created without a duration.
const defaultThresholdDuration = 86400

// A threshold whose action is block_immediately may read back with 0 for its limit and its interval, which stands for these.
const (
	defaultThresholdLimit    = 10
	defaultThresholdInterval = 3600
)

type threshold struct {
	ID         string `json:"id,omitempty"`
	Name       string `json:"name"`
	Signal     string `json:"signal"`
	Action     string `json:"action"`
	Limit      int    `json:"limit"`
	Interval   int    `json:"interval"`
	Duration   int    `json:"duration"`
	Enabled    bool   `json:"enabled"`
	DontNotify bool   `json:"dont_notify"`
}

func (t threshold) ObjectID() string { return t.ID }

func thresholdCollection() api.Collection[threshold] {
	return collectionIn(workspaceScope, "thresholds", func(sent, listed threshold) bool {
		listed.ID, listed.Duration = "", cmp.Or(listed.Duration, defaultThresholdDuration)
		listed.Limit, listed.Interval = cmp.Or(listed.Limit, sent.Limit), cmp.Or(listed.Interval, sent.Interval)
		return listed == sent
	})
}

func thresholdSchema() crud.Attributes {
	return workspaceScope.withWorkspaceID(crud.Attributes{
		"name":   crud.Validated(crud.RequiredString("Name of the threshold, of 3 to 50 characters."), checkThresholdName),
		"signal": crud.RequiredString("The signal whose requests are counted: one of Fastly's, such as `SQLI`, or the `reference_id` of your own."),
		"action": crud.OneOf(crud.RequiredString("What happens to the requests of an IP address that reaches the limit."), "block", "block_immediately", "log"),
		"limit": {
			Type: schema.TypeInt, Required: true, ValidateFunc: crud.WithoutValue(validation.IntAtLeast(1)),
			Description: "The number of requests in one `interval` that sets off the action. At least 1. Fastly may refuse more than 10000.",
		},
		"interval": {
			Type: schema.TypeInt, Required: true, ValidateFunc: crud.WithoutValue(validation.IntInSlice([]int{60, 600, 3600})),
			Description: "The time over which requests are counted, in seconds. One of `60`, `600`, `3600`.",
		},
		"duration": {
			Type: schema.TypeInt, Optional: true, Default: defaultThresholdDuration, ValidateFunc: crud.WithoutValue(validation.IntBetween(1, 31_556_900)),
			Description: "How long the action lasts, in seconds, from 1 to 31556900. Defaults to `86400`, which is a day.",
		},
		"enabled":     {Type: schema.TypeBool, Required: true, Description: "Whether the threshold is in force."},
		"dont_notify": {Type: schema.TypeBool, Required: true, Description: "Whether Fastly leaves out the notification when an IP address reaches the limit."},
	})
}

func checkThresholdName(name string) error {
	if length := utf8.RuneCountInString(name); length < 3 || length > 50 {
		return errors.New("must be 3 to 50 characters")
	}
	return nil
}

func expandThreshold(d *schema.ResourceData) threshold {
	return threshold{
		Name: crud.GetString(d, "name"), Signal: crud.GetString(d, "signal"), Action: crud.GetString(d, "action"),
		Limit: d.Get("limit").(int), Interval: d.Get("interval").(int), Duration: d.Get("duration").(int),
		Enabled: d.Get("enabled").(bool), DontNotify: d.Get("dont_notify").(bool),
	}
}

func flattenThreshold(d *schema.ResourceData, t threshold) crud.Values {
	return crud.Values{
		"name": t.Name, "signal": t.Signal, "action": t.Action,
		// A zero says nothing against the value that was written.
		"limit":    cmp.Or(t.Limit, d.Get("limit").(int), defaultThresholdLimit),
		"interval": cmp.Or(t.Interval, d.Get("interval").(int), defaultThresholdInterval),
		"duration": cmp.Or(t.Duration, defaultThresholdDuration),
		"enabled":  t.Enabled, "dont_notify": t.DontNotify,
	}
}

func resourceThreshold() crud.Resource {
	return crud.Lifecycle[threshold]{
		Noun: "the threshold",
		Description: "One threshold of a Next-Gen WAF workspace, despite the plural in the name. " +
			"It blocks or logs an IP address that sends too many requests with one signal.",
		Schema:     thresholdSchema(),
		Collection: thresholdCollection(),
		Expand:     expandThreshold,
		Flatten:    flattenThreshold,
	}.Resource()
}
