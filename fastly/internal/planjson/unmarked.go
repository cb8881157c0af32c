package planjson

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// The JSON has nothing of locals and dynamic blocks, so most values that pass through one cannot be traced.
// Such a value is no secret if the plan has the same one with no mark. This file finds those.

// hasUnmarked reports whether the plan has a value, or each element of a list, elsewhere with no mark.
func (a *Arguments) hasUnmarked(field *catalog.Field, value catalog.Value) bool {
	if a.unmarked == nil {
		a.unmarked = valueSet{}
		before, after := a.resource.Before, a.resource.Value
		for _, name := range slices.Concat(before.Keys(), after.Keys()) {
			if !before.Member(name).HasSensitive() && !after.Member(name).HasSensitive() {
				a.unmarked.add(before.Member(name), after.Member(name))
			}
		}
	}
	texts := value.List
	if field.Type != catalog.List && field.Type != catalog.Set {
		texts = []string{field.Format(value)}
	}
	return value.Block == nil && !slices.ContainsFunc(texts, func(text string) bool {
		return text != "" && !a.unmarked[text] && !a.HasConstant(field.Name, text) && !a.outcome.unmarkedValues()[text]
	})
}

// valueSet has strings, and numbers as Terraform converts them to strings.
type valueSet map[string]bool

func (s valueSet) add(values ...Value) {
	for _, value := range values {
		for _, text := range scalarsIn(value) {
			s[text] = true
		}
	}
}

// scalarsIn returns the strings and numbers in a value that have no mark. It takes the keys of a map too, because for_each makes names of them.
func scalarsIn(value Value) []string { return appendScalars(nil, value) }

func appendScalars(texts []string, value Value) []string {
	if value.IsSensitive() {
		return texts
	}
	if text := scalarOf(value); text != "" {
		return append(texts, text)
	}
	for _, element := range value.Elements() {
		texts = appendScalars(texts, element)
	}
	for key, member := range value.Members() {
		texts = appendScalars(append(texts, key), member)
	}
	return texts
}

func scalarOf(value Value) string {
	if value.IsNumber() {
		return strconv.FormatFloat(value.Number(), 'f', -1, 64)
	}
	return value.Text()
}

// unmarkedValues has those of variables, outputs, instance keys and other providers' resources.
// It leaves out Fastly's own resources, whose text may have come from Fastly, where nothing marks a secret.
func (o *Outcome) unmarkedValues() valueSet {
	if o.unmarked != nil || o.document == nil {
		return o.unmarked
	}
	const ownPrefix = "fastly_"
	o.unmarked = valueSet{}
	for _, resource := range o.document.State() {
		if resource.Mode == tfjson.DataResourceMode && !strings.HasPrefix(resource.Type, ownPrefix) {
			o.unmarked.add(resource.Value())
		}
	}
	for _, resource := range Managed(o.document.ResourceChanges) {
		for _, key := range newResource(resource.ModuleAddress, resource.Type, resource.Name, resource.Index).InstanceKeys() {
			o.unmarked[key] = true // Terraform refuses a marked key.
		}
		if !strings.HasPrefix(resource.Type, ownPrefix) {
			o.unmarked.add(Sides(resource.Change))
		}
	}
	var withdrawn []string
	for _, declared := range o.declarations() {
		if o.unmarked.add(declared.value); declared.value.IsSensitive() {
			withdrawn = appendScalars(withdrawn, declared.madeFrom)
		}
	}
	// A plain variable proves nothing if a module marks it on the way.
	for _, text := range withdrawn {
		delete(o.unmarked, text)
	}
	return o.unmarked
}

// declaration is a variable, an output or a module's for_each.
type declaration struct {
	// value is what the plan shows of it, with its mark, and madeFrom has the values of the variables that its expression reads.
	value, madeFrom Value
}

// declarations returns those of every module. A plan has the values of the root module's outputs, whatever they are made from.
func (o *Outcome) declarations() []declaration {
	given := map[string]any{}
	for name, variable := range o.variables {
		if variable != nil {
			given[name] = variable.Value
		}
	}
	all := appendDeclarations(nil, o.config, given, nil)
	if o.document == nil {
		return all
	}
	for _, output := range o.document.OutputChanges {
		if output != nil {
			before, after := Sides(output)
			all = append(all, declaration{value: before}, declaration{value: after})
		}
	}
	return all
}

// appendDeclarations takes, by the name of each variable, the value that it is given, or else the values that it is made from.
func appendDeclarations(all []declaration, module *tfjson.ConfigModule, given, madeFrom map[string]any) []declaration {
	if module == nil {
		return all
	}
	declare := func(value, sources any, isSensitive bool) {
		all = append(all, declaration{NewValue(value, nil, isSensitive), NewValue(sources, nil, nil)})
	}
	sourcesOf := func(expression *tfjson.Expression) (sources []any) {
		for _, steps := range referencesOf(expression) {
			if steps[0] == "var" {
				sources = append(sources, partOf(given[steps[1]], steps[2:]), madeFrom[steps[1]])
			}
		}
		return sources
	}
	for name, variable := range module.Variables {
		if variable != nil {
			declare([]any{given[name], variable.Default}, madeFrom[name], variable.Sensitive)
		}
	}
	for _, output := range module.Outputs {
		if output != nil {
			declare(constantOf(output.Expression), sourcesOf(output.Expression), output.Sensitive)
		}
	}
	for _, call := range module.ModuleCalls {
		if call == nil {
			continue
		}
		constants, sources := map[string]any{}, map[string]any{}
		for name, expression := range call.Expressions {
			constants[name], sources[name] = constantOf(expression), sourcesOf(expression)
		}
		declare(constantOf(call.ForEachExpression), nil, false)
		all = appendDeclarations(all, call.Module, constants, sources)
	}
	return all
}

// partOf follows the steps of a reference for as long as they name members.
func partOf(value any, steps []string) any {
	for _, step := range steps {
		members, isObject := value.(map[string]any)
		if !isObject {
			break
		}
		value = members[keyIn(step)]
	}
	return value
}

// read is a reference from a module to anything but a variable or an output.
type read struct {
	module string
	steps  []string
}

// instance is one instance of a resource or a data source.
type instance struct {
	module string
	value  func() Value
}

// markOf says whether the attribute that a reference reads has a mark, in any instance. The plan has only resources and data sources, and no locals or files.
func (o *Outcome) markOf(reference read) Mark {
	length := 2
	if reference.steps[0] == "data" {
		length = min(3, len(reference.steps))
	}
	name, rest := strings.Join(reference.steps[:length], "."), reference.steps[length:]
	if len(rest) > 0 && strings.HasPrefix(rest[0], "[") {
		rest = rest[1:]
	}
	mark, isFound := Unmarked, false
	for _, each := range o.instancesOf(name) {
		if !isInstanceOf(each.module, reference.module) {
			continue
		}
		value := each.value()
		if isFound = true; len(rest) > 0 {
			value = value.Member(keyIn(rest[0]))
		}
		if value.IsSensitive() && value.Len() == 0 {
			return Marked
		} else if value.HasSensitive() {
			mark = Unproved
		}
	}
	if !isFound {
		return Unproved
	}
	return mark
}

// instancesOf takes an address with no module and no key.
func (o *Outcome) instancesOf(name string) []instance {
	if o.instances == nil && o.document != nil {
		o.instances = map[string][]instance{}
		for module, resource := range o.document.State() {
			if name := "data." + resource.Type + "." + resource.Name; resource.Mode == tfjson.DataResourceMode {
				o.instances[name] = append(o.instances[name], instance{module, sync.OnceValue(resource.Value)})
			}
		}
		for _, resource := range Managed(o.document.ResourceChanges) {
			name := resource.Type + "." + resource.Name
			// Terraform 1.5 drops a mark from the new value when the old one keeps it.
			for _, marks := range []encoded{resource.Change.BeforeSensitive, resource.Change.AfterSensitive} {
				value := func() Value { return Value{resource.Change.After.decode(), marks.marks()} }
				o.instances[name] = append(o.instances[name], instance{resource.ModuleAddress, sync.OnceValue(value)})
			}
		}
	}
	return o.instances[name]
}
