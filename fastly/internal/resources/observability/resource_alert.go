package observability

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// alertMarker ends the description of each alert at Fastly, as it does with the official provider. State does not hold it.
const alertMarker = "Managed by Terraform"

// accountSource is the only source whose alerts need no service.
const accountSource = "stats"

// allServices is the attribute that tells services = [] from no services, which the SDK takes for the same value.
const allServices = "all_services"

type alert struct {
	ID             string             `json:"id,omitempty"`
	Name           string             `json:"name"`
	Description    string             `json:"description"`
	Source         string             `json:"source,omitempty"`     // Only a create sends it.
	ServiceID      *string            `json:"service_id,omitempty"` // Only a create sends it, even if it is empty.
	Metric         string             `json:"metric"`
	Dimensions     dimensions         `json:"dimensions"`
	Strategy       evaluationStrategy `json:"evaluation_strategy"`
	IntegrationIDs []string           `json:"integration_ids"`
}

// dimensions sends an empty list, which stands for all, and leaves out a nil one.
type dimensions struct {
	Domains  []string `json:"domains,omitzero"`
	Origins  []string `json:"origins,omitzero"`
	Services []string `json:"services,omitzero"`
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
			Type: schema.TypeList, Optional: true, MaxItems: 1, Description: "The domains, origins or services that the alert watches, each separately.",
			Elem: &schema.Resource{Schema: crud.Attributes{
				"domains": dimensionSchema("The domains to watch, if `source` is `domains`."),
				"origins": dimensionSchema("The origins to watch, if `source` is `origins`."),
				"services": dimensionSchema("IDs of the services to watch, if `source` is `stats` and there is no `service_id`. " +
					"With `[]`, the alert watches each service of the account. Without this argument, it watches their total."),
			}},
		},
		allServices: crud.Computed(schema.TypeBool, "Whether the alert watches each service of the account, as it does with `services = []` in `dimensions`."),
		"evaluation_strategy": requiredBlock("When the alert fires.", crud.Attributes{
			"type": crud.WarnUnlessOneOf(crud.RequiredString("How the metric is compared with the threshold."),
				"above_threshold", "all_above_threshold", "below_threshold", "percent_absolute", "percent_decrease", "percent_increase"),
			"period":       crud.WarnUnlessOneOf(crud.RequiredString("The length of time over which the metric is evaluated."), "2m", "3m", "5m", "15m", "30m"),
			"threshold":    {Type: schema.TypeFloat, Required: true, Description: "The value at which the alert fires. A percentage is a fraction, so `0.1` is 10%."},
			"ignore_below": {Type: schema.TypeFloat, Optional: true, Description: "The alert does not fire while the metric is below this value. A value of 0 or less is the same as none."},
		}),
	}
}

// dimensionSchema refuses a blank element, as from a variable that was not set, for which the alert would never fire.
func dimensionSchema(description string) *schema.Schema {
	names := crud.OptionalStrings(schema.TypeSet, description)
	names.Elem = &schema.Schema{Type: schema.TypeString, ValidateFunc: validation.StringIsNotWhiteSpace}
	return names
}

func hasDimensions(d *schema.ResourceData) bool { return d.Get("dimensions.#").(int) > 0 }

func expandAlert(d *schema.ResourceData) alert {
	expanded := alert{
		Name:           crud.GetString(d, "name"),
		Description:    strings.TrimSpace(strings.TrimSpace(crud.GetString(d, "description")) + " " + alertMarker),
		Metric:         crud.GetString(d, "metric"),
		IntegrationIDs: crud.AsStrings(d.Get("integration_ids")),
		Strategy: evaluationStrategy{
			Type:        crud.GetString(d, "evaluation_strategy.0.type"),
			Period:      crud.GetString(d, "evaluation_strategy.0.period"),
			Threshold:   d.Get("evaluation_strategy.0.threshold").(float64),
			IgnoreBelow: max(0, d.Get("evaluation_strategy.0.ignore_below").(float64)),
		},
	}
	if hasDimensions(d) {
		dimension := func(name string, emptyIsAll bool) []string {
			if values := crud.AsStrings(d.Get("dimensions.0." + name)); len(values) > 0 || emptyIsAll {
				return values
			}
			return nil
		}
		source := crud.GetString(d, "source")
		expanded.Dimensions = dimensions{
			Domains: dimension("domains", source == "domains"), Origins: dimension("origins", source == "origins"),
			Services: dimension("services", d.Get(allServices).(bool)),
		}
	}
	if d.Id() == "" {
		expanded.Source, expanded.ServiceID = crud.GetString(d, "source"), new(crud.GetString(d, "service_id"))
	}
	return expanded
}

func flattenAlert(d *schema.ResourceData, a alert) crud.Values {
	var blocks []crud.Values
	// An empty block means the same to Fastly as no block, so state keeps whichever it has.
	if held := a.Dimensions; len(held.Domains)+len(held.Origins) > 0 || held.Services != nil || hasDimensions(d) {
		blocks = []crud.Values{{"domains": held.Domains, "origins": held.Origins, "services": held.Services}}
	}
	// A negative value is not sent, so it stays in state while Fastly has none.
	if configured, _ := d.Get("evaluation_strategy.0.ignore_below").(float64); a.Strategy.IgnoreBelow == 0 {
		a.Strategy.IgnoreBelow = min(0, configured)
	}
	return crud.Values{
		"name": a.Name, "source": a.Source, "service_id": a.service(), "metric": a.Metric,
		"description":     strings.TrimSpace(strings.TrimSuffix(a.Description, alertMarker)),
		"integration_ids": a.IntegrationIDs,
		"dimensions":      blocks,
		allServices:       a.Dimensions.Services != nil && len(a.Dimensions.Services) == 0,
		"evaluation_strategy": []crud.Values{{
			"type": a.Strategy.Type, "period": a.Strategy.Period, "threshold": a.Strategy.Threshold, "ignore_below": a.Strategy.IgnoreBelow,
		}},
	}
}

func resourceAlert() crud.Resource {
	return crud.Lifecycle[alert]{
		Noun:            "the alert",
		Description:     "An alert, which notifies integrations when a metric of a service or of the whole account crosses a threshold.",
		Schema:          alertSchema(),
		CustomizeDiff:   customdiff.Sequence(checkAlertHasService, planAllServices),
		Collection:      alerts,
		Expand:          expandAlert,
		Flatten:         flattenAlert,
		Update:          updateAlert,
		ServiceArgument: "service_id",
	}.Resource()
}

// planAllServices also makes the plan show a change between services = [] and no services.
func planAllServices(_ context.Context, d *schema.ResourceDiff, _ any) error {
	blocks, all := crud.RawAttribute(d.GetRawConfig(), "dimensions"), false
	if !blocks.IsWhollyKnown() || !d.NewValueKnown("source") {
		return d.SetNewComputed(allServices)
	}
	if !blocks.IsNull() && blocks.LengthInt() > 0 && crud.GetString(d, "source") == accountSource {
		services := crud.RawAttribute(blocks.AsValueSlice()[0], "services")
		all = !services.IsNull() && services.LengthInt() == 0
	}
	if d.Id() != "" && !all && !d.Get(allServices).(bool) {
		// State that lacks the attribute plans no change.
		return d.Clear(allServices)
	}
	return d.SetNew(allServices, all)
}

// updateAlert refuses to drop services that the plan could not show, because state from another release has not been refreshed.
func updateAlert(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	sent := expandAlert(d)
	if crud.RawAttribute(d.GetRawState(), allServices).IsNull() {
		stored, err := alerts.Get(ctx, client, d.Id())
		if err != nil {
			return err
		}
		if stored.Dimensions.Services != nil {
			return errors.New("the alert has a value for dimensions.services that state may lack, so nothing was written: plan again without -refresh=false")
		}
	}
	return alerts.Update(ctx, client, d.Id(), sent)
}

func checkAlertHasService(_ context.Context, d *schema.ResourceDiff, _ any) error {
	source, serviceID := crud.KnownString(crud.RawAttribute(d.GetRawConfig(), "source")), crud.RawAttribute(d.GetRawConfig(), "service_id")
	if source != "" && source != accountSource && serviceID.IsKnown() && crud.KnownString(serviceID) == "" {
		return fmt.Errorf("an alert with this source needs a service: set service_id, or set source to %q to watch the whole account", accountSource)
	}
	return nil
}
