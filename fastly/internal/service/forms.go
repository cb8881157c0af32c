package service

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// Configurations have ordered headers and inline conditions, which Fastly does not. Expand gives
// the content that Fastly holds for some blocks, and fold goes back.

const priority = "priority"

func storedAs(kind *catalog.Kind) string {
	if kind.Shape == catalog.Ordered {
		return catalog.Header
	}
	return kind.Name
}

// isPlaceholder is true of what stands in state for an ordered header that has gone, so that the rest keep their places.
func isPlaceholder(kind *catalog.Kind, object catalog.Object) bool {
	return kind.Shape == catalog.Ordered && object[catalog.NameField].Empty()
}

func expand(kinds catalog.Kinds, blocks Blocks, outOfPlace map[string]int) Blocks {
	content := Blocks{}
	for _, kind := range kinds {
		for position, object := range blocks[kind.Name] {
			if isPlaceholder(kind, object) {
				continue
			}
			if kind.Shape == catalog.Ordered {
				actual, moved := outOfPlace[kind.Key(object)]
				if !moved {
					actual = catalog.FirstOrderedPriority + position
				}
				object = object.With(priority, catalog.Value{Number: actual})
			}
			for i := range kind.Fields {
				field := &kind.Fields[i]
				if field.Role != catalog.InlineCondition || field.IsEmpty(object[field.Name]) {
					continue
				}
				condition := inlineCondition(kinds, kind, field, object)
				if slot := field.ConditionField(object); slot != "" {
					object = object.With(slot, condition[catalog.NameField])
				}
				content[catalog.Condition] = append(content[catalog.Condition], condition)
			}
			content[storedAs(kind)] = append(content[storedAs(kind)], object)
		}
	}
	return content
}

func inlineCondition(kinds catalog.Kinds, kind *catalog.Kind, field *catalog.Field, owner catalog.Object) catalog.Object {
	condition := kinds.Get(catalog.Condition).Defaults()
	condition["statement"], condition[catalog.NameField] = owner[field.Name], catalog.Unknown
	if slot := field.ConditionField(owner); slot != "" && identified(kind, owner) {
		condition[catalog.NameField] = catalog.Value{Text: catalog.InlineName(storedAs(kind), kind.Key(owner), slot)}
		condition["type"] = catalog.Value{Text: kind.Fields.Get(slot).ConditionType}
	}
	return condition
}

func isInline(condition catalog.Object) bool {
	return strings.HasPrefix(condition.Name(), catalog.InlinePrefix)
}

// fold takes for ordered headers those that order names.
func fold(kinds catalog.Kinds, content Blocks, order []catalog.Object) Blocks {
	blocks := maps.Clone(content)
	conditionKind := kinds.Get(catalog.Condition)
	if conditionKind == nil {
		return blocks
	}
	conditions := byKey(conditionKind, content[catalog.Condition])
	for _, kind := range kinds {
		blocks[kind.Name] = slices.Clone(content[kind.Name])
		for position, object := range blocks[kind.Name] {
			blocks[kind.Name][position] = foldConditions(kinds, kind, object, conditions)
		}
	}
	blocks[catalog.Condition] = slices.DeleteFunc(blocks[catalog.Condition], isInline)

	header, ordered := kinds.Get(catalog.Header), kinds.Get(catalog.OrderedHeader)
	headers := byKey(header, blocks[catalog.Header])
	for _, place := range order {
		found := headers[header.Key(place)]
		if delete(headers, header.Key(place)); found == nil {
			found = ordered.Defaults()
		}
		blocks[ordered.Name] = append(blocks[ordered.Name], found)
	}
	blocks[catalog.Header] = slices.DeleteFunc(blocks[catalog.Header], func(object catalog.Object) bool { return headers[header.Key(object)] == nil })
	return blocks
}

// foldConditions leaves a reference as it is when its condition was tampered with, so that the plan shows it.
func foldConditions(kinds catalog.Kinds, kind *catalog.Kind, object catalog.Object, conditions map[string]catalog.Object) catalog.Object {
	for i := range kind.Fields {
		field := &kind.Fields[i]
		if field.Role != catalog.InlineCondition {
			continue
		}
		object = object.With(field.Name, catalog.Value{})
		slot, made := field.ConditionField(object), inlineCondition(kinds, kind, field, object)
		found := conditions[made.Name()]
		made["statement"] = found["statement"]
		conditionKind := kinds.Get(catalog.Condition)
		if found != nil && kind.Fields.Get(slot).Equal(object[slot], made[catalog.NameField]) && differing(conditionKind, found, made) == nil {
			object[field.Name], object[slot] = found["statement"], catalog.Value{}
		}
	}
	return object
}

// outOfPlace returns the priorities of the headers in order that do not have those of their positions.
func outOfPlace(kinds catalog.Kinds, content Blocks, order []catalog.Object) map[string]int {
	if len(order) == 0 {
		return nil
	}
	header, priorities := kinds.Get(catalog.Header), map[string]int{}
	headers := byKey(header, content[catalog.Header])
	for position, place := range order {
		if found := headers[header.Key(place)]; found != nil && found[priority].Number != catalog.FirstOrderedPriority+position {
			priorities[header.Key(place)] = found[priority].Number
		}
	}
	return priorities
}

// unbrokenRun is the order that import gives: one header for each priority from the first ordered one on.
func unbrokenRun(headers []catalog.Object) (run []catalog.Object) {
	for _, header := range slices.SortedFunc(slices.Values(headers), func(a, b catalog.Object) int {
		return cmp.Or(cmp.Compare(a[priority].Number, b[priority].Number), cmp.Compare(a.Name(), b.Name()))
	}) {
		if header[priority].Number == catalog.FirstOrderedPriority+len(run) {
			run = append(run, header)
		}
	}
	return run
}
