package observability

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

const (
	maxDashboardItems = 100
	dashboardColumns  = 12
)

type dashboard struct {
	ID          string          `json:"id,omitempty"`
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Items       []dashboardItem `json:"items"`
}

type dashboardItem struct {
	ID         string `json:"id"`
	Title      string `json:"title"`
	Subtitle   string `json:"subtitle"`
	Span       int    `json:"span"`
	DataSource struct {
		Type   string `json:"type"`
		Config struct {
			Metrics []string `json:"metrics"`
		} `json:"config"`
	} `json:"data_source"`
	Visualization struct {
		Type   string `json:"type"`
		Config struct {
			PlotType          string `json:"plot_type"`
			CalculationMethod string `json:"calculation_method,omitempty"`
			Format            string `json:"format,omitempty"`
		} `json:"config"`
	} `json:"visualization"`
}

func (b dashboard) ObjectID() string { return b.ID }

var dashboards = api.Collection[dashboard]{
	Path:    "/observability/dashboards",
	Paging:  api.CursorPaging,
	LockKey: api.AccountLock,
	Matches: func(sent, listed dashboard) bool {
		return listed.Name == sent.Name && listed.Description == sent.Description
	},
}

func dashboardSchema() crud.Attributes {
	return crud.Attributes{
		"id":          crud.ComputedString("ID of the dashboard."),
		"name":        crud.RequiredString("Name of the dashboard."),
		"description": crud.OptionalString("A free-form description of the dashboard."),
		"dashboard_item": {
			Type: schema.TypeList, Optional: true, MaxItems: maxDashboardItems, Elem: &schema.Resource{Schema: dashboardItemSchema()},
			Description: "The dashboard's charts, in the order in which they are shown.",
		},
	}
}

func dashboardItemSchema() crud.Attributes {
	return crud.Attributes{
		"id":       crud.RequiredString("An ID of your choice, which no other item of the dashboard has."),
		"title":    {Type: schema.TypeString, Required: true, Description: "Title of the chart."},
		"subtitle": {Type: schema.TypeString, Required: true, Description: "Subtitle of the chart. It may be empty."},
		"span": {
			Type: schema.TypeInt, Optional: true, Default: 4, ValidateFunc: crud.WithoutValue(validation.IntAtLeast(0)),
			Description: fmt.Sprintf("How many of the dashboard's %d columns the chart takes. Defaults to `4`.", dashboardColumns),
		},
		"data_source": requiredBlock("The data that the chart shows.", crud.Attributes{
			"type": crud.OneOf(crud.RequiredString("Where the metrics come from."), "stats.edge", "stats.domain", "stats.origin"),
			"config": requiredBlock("Settings of the data source.", crud.Attributes{
				"metrics": {Type: schema.TypeList, Required: true, Elem: &schema.Schema{Type: schema.TypeString}, Description: "The metrics to show, such as `requests`."},
			}),
		}),
		"visualization": requiredBlock("How the data is drawn.", crud.Attributes{
			"type": crud.OneOf(crud.RequiredString("The type of visualization."), "chart"),
			"config": requiredBlock("Settings of the visualization.", crud.Attributes{
				"plot_type":          crud.OneOf(crud.RequiredString("The type of chart."), "line", "bar", "single-metric", "donut"),
				"calculation_method": crud.OneOf(crud.OptionalString("How the values of a metric are combined."), "avg", "sum", "min", "max", "latest", "p95"),
				"format": crud.OneOf(crud.OptionalString("The unit in which values are shown."),
					"number", "bytes", "percent", "requests", "responses", "seconds", "milliseconds", "ratio", "bitrate"),
			}),
		}),
	}
}

func expandDashboard(d *schema.ResourceData) dashboard {
	// The list is never nil, because only an empty list removes the last item.
	items := make([]dashboardItem, d.Get("dashboard_item.#").(int))
	for i := range items {
		item, prefix := &items[i], fmt.Sprintf("dashboard_item.%d.", i)
		text := func(name string) string { return crud.GetString(d, prefix+name) }
		item.ID, item.Title, item.Subtitle, item.Span = text("id"), text("title"), text("subtitle"), d.Get(prefix+"span").(int)
		item.DataSource.Type = text("data_source.0.type")
		item.DataSource.Config.Metrics = crud.AsStrings(d.Get(prefix + "data_source.0.config.0.metrics"))
		item.Visualization.Type = text("visualization.0.type")
		item.Visualization.Config.PlotType = text("visualization.0.config.0.plot_type")
		item.Visualization.Config.CalculationMethod = text("visualization.0.config.0.calculation_method")
		item.Visualization.Config.Format = text("visualization.0.config.0.format")
	}
	return dashboard{Name: crud.GetString(d, "name"), Description: crud.GetString(d, "description"), Items: items}
}

func flattenDashboard(_ *schema.ResourceData, b dashboard) crud.Values {
	return crud.Values{"name": b.Name, "description": b.Description, "dashboard_item": crud.Map(b.Items, flattenDashboardItem)}
}

func flattenDashboardItem(item dashboardItem) crud.Values {
	chart := item.Visualization.Config
	return crud.Values{
		"id": item.ID, "title": item.Title, "subtitle": item.Subtitle, "span": item.Span,
		"data_source": []crud.Values{{"type": item.DataSource.Type, "config": []crud.Values{{"metrics": item.DataSource.Config.Metrics}}}},
		"visualization": []crud.Values{{
			"type":   item.Visualization.Type,
			"config": []crud.Values{{"plot_type": chart.PlotType, "calculation_method": chart.CalculationMethod, "format": chart.Format}},
		}},
	}
}

func resourceCustomDashboard() crud.Resource {
	return crud.Lifecycle[dashboard]{
		Noun:          "the dashboard",
		Description:   "A custom dashboard of charts in Fastly's control panel.",
		Schema:        dashboardSchema(),
		CustomizeDiff: warnAboutItems,
		Collection:    dashboards,
		Expand:        expandDashboard,
		Flatten:       flattenDashboard,
		Area:          "dashboards",
	}.Resource()
}

// warnAboutItems runs in CustomizeDiff, because the SDK skips a list's validators while any value in it is unknown.
func warnAboutItems(ctx context.Context, d *schema.ResourceDiff, _ any) error {
	items := crud.RawAttribute(d.GetRawConfig(), "dashboard_item")
	if items.IsNull() || !items.IsKnown() {
		return nil
	}
	seen := map[string]bool{}
	for i, item := range items.AsValueSlice() {
		name := fmt.Sprintf("dashboard_item.%d.span", i)
		if span := d.Get(name).(int); d.NewValueKnown(name) && (span < 1 || span > dashboardColumns) {
			shim.Warn(ctx, "A dashboard item's span is out of range", fmt.Sprintf("Fastly may refuse %s. Use a number from 1 to %d.", name, dashboardColumns))
		}
		id := crud.KnownString(crud.RawAttribute(item, "id"))
		if id != "" && seen[id] {
			shim.Warn(ctx, "Dashboard items share an ID", fmt.Sprintf("dashboard_item.%d has the id of an earlier item, which Fastly may refuse. Give each item its own id.", i))
		}
		seen[id] = true
	}
	return nil
}

// requiredBlock is a block that appears exactly once.
func requiredBlock(description string, attributes crud.Attributes) *schema.Schema {
	return &schema.Schema{Type: schema.TypeList, Required: true, MinItems: 1, MaxItems: 1, Description: description, Elem: &schema.Resource{Schema: attributes}}
}
