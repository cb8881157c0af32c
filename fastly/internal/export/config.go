package export

import (
	"errors"

	"golang.org/x/text/unicode/norm"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/service"
	"terraform-provider-fastly/fastly/internal/service/check"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/planner"
)

// Configured returns the blocks of the smallest configuration that plans no change for an imported service.
func Configured(imported model.State) model.Blocks {
	blocks := model.Blocks{}
	for _, kind := range catalog.For(imported.Type) {
		// A package cannot be downloaded from Fastly. Leaving the block out is safe, because the service then keeps its code.
		if kind.Name == catalog.Package {
			continue
		}
		for _, object := range imported.Blocks[kind.Name] {
			blocks[kind.Name] = append(blocks[kind.Name], withoutDefaults(kind.Fields, object))
		}
	}
	return blocks
}

func withoutDefaults(fields catalog.Fields, object catalog.Object) catalog.Object {
	kept := catalog.Object{}
	for i := range fields {
		field := &fields[i]
		value := object[field.Name]
		if !mustBeWritten(field, value) {
			continue
		}
		if value.Block != nil {
			value.Block = withoutDefaults(field.Fields, value.Block)
		}
		// Terraform normalizes the name of the block that is referred to as Unicode NFC, so the reference has to be in that form too.
		if field.RefersTo != "" {
			value.Text, value.List = norm.NFC.String(value.Text), crud.Map(value.List, norm.NFC.String)
		}
		kept[field.Name] = value
	}
	return kept
}

func mustBeWritten(field *catalog.Field, value catalog.Value) bool {
	switch {
	case field.Role == catalog.AssignedID:
		return false // A configuration may not set a read-only attribute.
	case field.Env != "":
		return true // If the attribute were left out, its value would depend on the environment in which the plan runs.
	default:
		return field.Required || !field.Equal(value, field.Default)
	}
}

// planErrors returns the errors that a plan would report for the exported configuration. There can be some, because an existing
// service may hold values that Fastly no longer accepts.
func planErrors(imported model.State, configured model.Blocks) error {
	config := planner.Config{State: imported}
	config.Blocks = configured
	_, err := service.Engine{}.Plan(imported, config)
	return errors.Join(check.Values(catalog.For(imported.Type), configured), err)
}
