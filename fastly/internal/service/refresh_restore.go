package service

import (
	"maps"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// Restore completes the blocks of a stored state, which may come from any release of the official provider.
func Restore(serviceType catalog.ServiceType, stored Blocks) Blocks {
	blocks := Blocks{}
	for _, kind := range catalog.For(serviceType) {
		for _, object := range stored[kind.Name] {
			// The plain defaults come first. Null in state never stands for a default from an environment variable.
			full := kind.Defaults()
			maps.Copy(full, object)
			full = withDefaults(kind.Fields, full)
			for i := range kind.Fields {
				switch field := &kind.Fields[i]; {
				case field.Secrecy == catalog.Fingerprinted:
					full[field.Name] = field.Canonical(full[field.Name])
				case field.Name == catalog.NameField && full.Name() == "":
					full[field.Name] = field.Default
				case kind.Name == catalog.Products && !object.Has(field.Name):
					delete(full, field.Name)
				}
			}
			blocks[kind.Name] = append(blocks[kind.Name], full)
		}
	}
	return blocks
}
