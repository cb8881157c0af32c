package observability

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// alertMarker ends the description of each alert at Fastly, as it does with the official provider. State does not hold it.
const alertMarker = "Managed by Terraform"

// accountSource is the only source whose alerts need no service.
const accountSource = "stats"

type alert struct {
	ID             string              `json:"id,omitempty"`
	Name           string              `json:"name"`
	Description    string              `json:"description"`
	Source         string              `json:"source,omitempty"`     // Only a create sends it.
	ServiceID      *string             `json:"service_id,omitempty"` // Only a create sends it, even if it is empty.
	Metric         string              `json:"metric"`
	Dimensions     map[string][]string `json:"dimensions"`
	Strategy       evaluationStrategy  `json:"evaluation_strategy"`
	IntegrationIDs []string            `json:"integration_ids"`
}

type evaluationStrategy struct {
	Type        string  `json:"type"`
	Period      string  `json:"period"`
	Threshold   float64 `json:"threshold"`
	IgnoreBelow float64 `json:"ignore_below,omitempty"` // Fastly refuses a zero.
}

func (a alert) ObjectID() string { return a.ID }

func (a alert) service() string {
	if a.ServiceID == nil {
		return ""
	}
	return *a.ServiceID
}

var alerts = api.Collection[alert]{
	Path:         "/alerts/definitions",
	Paging:       api.CursorPaging,
	LockKey:      api.AccountLock,
	UpdateMethod: http.MethodPut,
	Filter:       func(sent alert) url.Values { return url.Values{"name": {sent.Name}} },
	Matches: func(sent, listed alert) bool {
		return listed.Name == sent.Name && listed.Source == sent.Source && listed.Metric == sent.Metric && listed.service() == sent.service()
	},
	Verify: func(found alert) error { return api.Expect(found.Source != "", "a source") },
}

func alertSchema() crud.Attributes {
	return crud.Attributes{
		"name": crud.RequiredString("Name of the alert, of up to 255 characters."),
		"description": {
			Type: schema.TypeString, Optional: true, DiffSuppressOnRefresh: true,
			Description: "Text that the alert's notifications include. White space at either end is dropped, and `" + alertMarker + "` is added to the end.",
			DiffSuppressFunc: func(_, before, after string, _ *schema.ResourceData) bool {
				return strings.TrimSpace(before) == strings.TrimSpace(after)
			},
		},
		"source": crud.WarnUnlessOneOf(crud.RequiredForceNew("Where the metric comes from."), accountSource, "domains", "origins"),
		"service_id": {
			Type: schema.TypeString, Optional: true, ForceNew: true,
			Description: "ID of the service to watch. Only an alert whose `source` is `stats` may leave it out, and then watches the whole account. Changing it replaces the resource.",
		},
		"metric":          crud.RequiredString("The metric to watch, such as `status_5xx` or `status_5xx_rate`."),
		"integration_ids": crud.OptionalStrings(schema.TypeSet, "IDs of the `fastly_integration` resources to notify."),
		"dimensions": {
			Type: schema.TypeList, Optional: true, MaxItems: 1, Description: "Limits the alert to some of the service's domains or origins.",
			Elem: &schema.Resource{Schema: crud.Attributes{
				"domains": crud.OptionalStrings(schema.TypeSet, "The domains to watch, if `source` is `domains`."),
				"origins": crud.OptionalStrings(schema.TypeSet, "The origins to watch, if `source` is `origins`."),
			}},
		},
		"evaluation_strategy": requiredBlock("When the alert fires.", crud.Attributes{
			"type": crud.WarnUnlessOneOf(crud.RequiredString("How the metric is compared with the threshold."),
				"above_threshold", "all_above_threshold", "below_threshold", "percent_absolute", "percent_decrease", "percent_increase"),
			"period":       crud.WarnUnlessOneOf(crud.RequiredString("The length of time over which the metric is evaluated."), "2m", "3m", "5m", "15m", "30m"),
			"threshold":    {Type: schema.TypeFloat, Required: true, Description: "The value at which the alert fires. A percentage is a fraction, so `0.1` is 10%."},
			"ignore_below": {Type: schema.TypeFloat, Optional: true, Description: "The alert does not fire while the metric is below this value. A value of 0 or less is the same as none."},
		}),
	}
}

func hasDimensions(d *schema.ResourceData) bool { return d.Get("dimensions.#").(int) > 0 }

func expandAlert(d *schema.ResourceData) alert {
	expanded := alert{
		Name:           crud.GetString(d, "name"),
		Description:    strings.TrimSpace(strings.TrimSpace(crud.GetString(d, "description")) + " " + alertMarker),
		Metric:         crud.GetString(d, "metric"),
		Dimensions:     map[string][]string{},
		IntegrationIDs: crud.AsStrings(d.Get("integration_ids")),
		Strategy: evaluationStrategy{
			Type:        crud.GetString(d, "evaluation_strategy.0.type"),
			Period:      crud.GetString(d, "evaluation_strategy.0.period"),
			Threshold:   d.Get("evaluation_strategy.0.threshold").(float64),
			IgnoreBelow: max(0, d.Get("evaluation_strategy.0.ignore_below").(float64)),
		},
	}
	if hasDimensions(d) {
		for _, name := range []string{"domains", "origins"} {
			expanded.Dimensions[name] = crud.AsStrings(d.Get("dimensions.0." + name))
		}
	}
	if d.Id() == "" {
		expanded.Source, expanded.ServiceID = crud.GetString(d, "source"), new(crud.GetString(d, "service_id"))
	}
	return expanded
}

func flattenAlert(d *schema.ResourceData, a alert) crud.Values {
	var dimensions []crud.Values
	// An empty block means the same to Fastly as no block, so state keeps whichever it has.
	if domains, origins := a.Dimensions["domains"], a.Dimensions["origins"]; len(domains)+len(origins) > 0 || hasDimensions(d) {
		dimensions = []crud.Values{{"domains": domains, "origins": origins}}
	}
	// A negative value is not sent, so it stays in state while Fastly has none.
	if configured, _ := d.Get("evaluation_strategy.0.ignore_below").(float64); a.Strategy.IgnoreBelow == 0 {
		a.Strategy.IgnoreBelow = min(0, configured)
	}
	return crud.Values{
		"name": a.Name, "source": a.Source, "service_id": a.service(), "metric": a.Metric,
		"description":     strings.TrimSpace(strings.TrimSuffix(a.Description, alertMarker)),
		"integration_ids": a.IntegrationIDs,
		"dimensions":      dimensions,
		"evaluation_strategy": []crud.Values{{
			"type": a.Strategy.Type, "period": a.Strategy.Period, "threshold": a.Strategy.Threshold, "ignore_below": a.Strategy.IgnoreBelow,
		}},
	}
}

func resourceAlert() *schema.Resource {
	return crud.Lifecycle[alert]{
		Noun:            "the alert",
		Description:     "An alert, which notifies integrations when a metric of a service or of the whole account crosses a threshold.",
		Schema:          alertSchema(),
		CustomizeDiff:   checkAlertHasService,
		Collection:      alerts,
		Expand:          expandAlert,
		Flatten:         flattenAlert,
		ServiceArgument: "service_id",
	}.Resource()
}

func checkAlertHasService(_ context.Context, d *schema.ResourceDiff, _ any) error {
	source, serviceID := crud.KnownString(crud.RawAttribute(d.GetRawConfig(), "source")), crud.RawAttribute(d.GetRawConfig(), "service_id")
	if source != "" && source != accountSource && serviceID.IsKnown() && crud.KnownString(serviceID) == "" {
		return fmt.Errorf("an alert with this source needs a service: set service_id, or set source to %q to watch the whole account", accountSource)
	}
	return nil
}
