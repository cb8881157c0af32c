package fastly

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/catalog"
)

var sdkTypes = map[catalog.Type]schema.ValueType{
	catalog.Text: schema.TypeString, catalog.Number: schema.TypeInt, catalog.Bool: schema.TypeBool,
	catalog.List: schema.TypeList, catalog.Set: schema.TypeSet, catalog.Block: schema.TypeList,
}

func blockSchema(kind *catalog.Kind, official bool) *schema.Schema {
	// The SDK copies a resource's whole schema by reflection for each plan, but stops at a function.
	fields := &schema.Resource{SchemaFunc: sync.OnceValue(func() map[string]*schema.Schema { return fieldSchemas(kind.Fields, official) })}
	block := &schema.Schema{Type: schema.TypeSet, Optional: true, Description: kind.Doc + onlyOn(kind.Only), Elem: fields}
	if kind.Shape == catalog.Ordered || kind.Shape == catalog.SingleList {
		block.Type = schema.TypeList
	}
	if kind.IsSingleBlock() {
		block.MaxItems = 1
	}
	return block
}

// fieldSchemas have no validators: the SDK's would repeat values, and could not name the block.
func fieldSchemas(fields catalog.Fields, official bool) map[string]*schema.Schema {
	schemas := make(map[string]*schema.Schema, len(fields))
	for i := range fields {
		field := &fields[i]
		attribute := &schema.Schema{
			Type:        sdkTypes[field.Type],
			Description: describe(field),
			Required:    field.Required && !field.HasDefault && field.Env == "",
			Computed:    field.Role == catalog.AssignedID || field.KeptWhenOmitted,
			Sensitive:   field.Secrecy == catalog.Sensitive || field.Secrecy == catalog.SensitiveUnlessOfficial && !official,
		}
		attribute.Optional = !attribute.Required && field.Role != catalog.AssignedID
		switch {
		case field.Type == catalog.Block:
			attribute.MaxItems, attribute.Elem = 1, &schema.Resource{Schema: fieldSchemas(field.Fields, official)}
		case field.Type == catalog.List || field.Type == catalog.Set:
			attribute.Elem = &schema.Schema{Type: schema.TypeString}
		case field.HasDefault:
			attribute.Default = plain(field, field.Default)
		}
		schemas[field.Name] = attribute
	}
	return schemas
}

func plain(field *catalog.Field, value catalog.Value) any {
	switch field.Type {
	case catalog.Number:
		return value.Number
	case catalog.Bool:
		return value.Bool
	default:
		return value.Text
	}
}

// longestShownDefault keeps the default log formats, which fill a screen, out of the descriptions.
const longestShownDefault = 40

// describe adds to a field's own words what its declaration says.
func describe(field *catalog.Field) string {
	doc := field.Doc
	switch {
	case field.Allowed != nil:
		doc += " One of `" + strings.Join(field.Allowed, "`, `") + "`."
	case field.Range != nil && field.Range.Max == math.MaxInt:
		doc += fmt.Sprintf(" At least %d.", field.Range.Min)
	case field.Range != nil:
		doc += fmt.Sprintf(" From %d to %d.", field.Range.Min, field.Range.Max)
	}
	switch fallback := field.Format(field.Default); {
	case field.Env != "":
		doc += " Defaults to the variable `" + field.Env + "`."
	case len(fallback) > longestShownDefault:
		doc += " Defaults to a JSON line that describes the request."
	case field.HasDefault && fallback != "":
		doc += " Defaults to `" + fallback + "`."
	case field.KeptWhenOmitted:
		doc += " Left out, it keeps the value that it had."
	}
	return doc + onlyOn(field.Only)
}

func onlyOn(serviceType catalog.ServiceType) string {
	if serviceType == catalog.AnyType {
		return ""
	}
	return " For " + string(serviceType) + " services only."
}

// describeTimeouts fills in the block that the SDK adds with no descriptions.
func describeTimeouts(block *tfprotov5.SchemaBlock, timeouts *schema.ResourceTimeout) {
	block.Description = "How long each operation may take, waits for the hourly write limit included."
	defaults := map[string]*time.Duration{"create": timeouts.Create, "read": timeouts.Read, "update": timeouts.Update, "delete": timeouts.Delete}
	for _, attribute := range block.Attributes {
		attribute.Description = fmt.Sprintf("A duration, such as `30m`. Defaults to `%s`.", inMinutes(*cmp.Or(defaults[attribute.Name], timeouts.Default)))
	}
}

func inMinutes(duration time.Duration) string { return fmt.Sprintf("%.0fm", duration.Minutes()) }
