package planjson

import (
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// hasUnmarked reports whether the plan has the same text with no mark: in a variable, in a module's argument or output, or in
// another provider's resource. A name that cannot be traced is then known not to be made from a secret.
func (o *Outcome) hasUnmarked(text string) bool {
	if o.unmarked == nil {
		o.unmarked = unmarkedTexts{}
		o.unmarked.addModule(o.config, func(name string) any {
			if variable := o.variables[name]; variable != nil {
				return variable.Value
			}
			return nil
		})
		o.unmarked.addResources(o.document)
	}
	return o.unmarked[text]
}

type unmarkedTexts map[string]bool

// add takes the keys of a map too, because for_each makes names of them.
func (u unmarkedTexts) add(value Value) {
	if value.IsSensitive() {
		return
	}
	u[value.Text()] = true
	for _, element := range value.Elements() {
		u.add(element)
	}
	for key, member := range value.Members() {
		u[key] = true
		u.add(member)
	}
}

func (u unmarkedTexts) addModule(module *tfjson.ConfigModule, given func(variable string) any) {
	if module == nil {
		return
	}
	for name, variable := range module.Variables {
		if variable != nil {
			u.add(NewValue([]any{given(name), variable.Default}, nil, variable.Sensitive))
		}
	}
	for _, output := range module.Outputs {
		if output != nil {
			u.add(NewValue(constantOf(output.Expression), nil, output.Sensitive))
		}
	}
	for _, call := range module.ModuleCalls {
		if call != nil {
			u.addModule(call.Module, func(name string) any { return constantOf(call.Expressions[name]) })
		}
	}
}

// addResources leaves out Fastly's own, whose text may have come from Fastly, where nothing marks a secret.
func (u unmarkedTexts) addResources(document *Document) {
	const ownPrefix = "fastly_"
	if document == nil {
		return
	}
	for _, resource := range document.State() {
		if resource.Mode == tfjson.DataResourceMode && !strings.HasPrefix(resource.Type, ownPrefix) {
			u.add(resource.Value())
		}
	}
	for _, resource := range Managed(document.ResourceChanges) {
		if !strings.HasPrefix(resource.Type, ownPrefix) {
			_, after := Sides(resource.Change)
			u.add(after)
		}
	}
}
