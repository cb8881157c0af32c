package planner

import (
	"maps"
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// StateOnlyChanges names what Terraform will show as changed in the blocks of a plan that changes nothing at Fastly.
func StateOnlyChanges(prior, planned model.State) (names []string) {
	for _, kind := range planned.Kinds() {
		if kind.Name == catalog.Domain {
			names = append(names, domainFormChanges(prior, planned)...)
			continue
		}
		before, after := model.ByKey(kind, prior.Blocks[kind.Name]), model.ByKey(kind, planned.Blocks[kind.Name])
		if !model.SameKeys(before, after) {
			names = append(names, "the "+kind.Name+" blocks")
			continue
		}
		for _, key := range slices.Sorted(maps.Keys(after)) {
			for field := range model.EachField(kind.Fields) {
				switch {
				case isSameInState(field, before[key], after[key]):
				case kind.Shape == catalog.TopLevel:
					names = append(names, field.Name)
				default:
					names = append(names, field.Name+" of "+kind.Label(after[key]))
				}
			}
		}
	}
	return names
}

// isSameInState relies on the plan having kept the spelling in state of each value that means the same.
func isSameInState(field *catalog.Field, before, after catalog.Object) bool {
	isNullInOne := field.Type != catalog.Block && before.Has(field.Name) != after.Has(field.Name)
	return !isNullInOne && field.Equal(before[field.Name], after[field.Name])
}
