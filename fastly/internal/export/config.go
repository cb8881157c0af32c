// Package export writes services that exist at Fastly as a Terraform root module whose first plan changes nothing.
package export

import (
	"errors"

	"golang.org/x/text/unicode/norm"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/service"
)

// Configured returns the least that a configuration must say to plan nothing for an imported service.
func Configured(imported service.State) service.Blocks {
	blocks := service.Blocks{}
	for _, kind := range catalog.For(imported.Type) {
		// Fastly does not give a package back, and a service without the block keeps its code.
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
		// Left out, a field with a variable would depend on the shell that runs the plan.
		needed := field.Required || field.Env != "" || !field.Equal(value, field.Default)
		if !needed || field.Role == catalog.AssignedID {
			continue
		}
		if value.Block != nil {
			value.Block = withoutDefaults(field.Fields, value.Block)
		}
		// Terraform composes the accents of a reference, as it does those of the name that it refers to.
		if field.RefersTo != "" {
			value.Text, value.List = norm.NFC.String(value.Text), crud.Map(value.List, norm.NFC.String)
		}
		kept[field.Name] = value
	}
	return kept
}

// refusals are what a plan will hold against a configuration: Fastly keeps values that it no longer takes.
func refusals(imported service.State, configured service.Blocks) error {
	config := service.Config{State: imported}
	config.Blocks = configured
	_, err := service.Engine{}.Plan(imported, config)
	return errors.Join(service.CheckValues(catalog.For(imported.Type), configured), err)
}
