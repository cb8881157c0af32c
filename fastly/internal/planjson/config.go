package planjson

import (
	"regexp"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

const indexPattern = `\[(?:"(?:[^"\\]|\\.)*"|\d+)\]`

var (
	moduleCall = regexp.MustCompile(`module\.([^.\[]+)(` + indexPattern + `)?`)
	// referenceStep is a name or an index in a reference.
	referenceStep = regexp.MustCompile(indexPattern + `|[^.\[]+`)
)

// moduleAt returns the configuration of a module, or nil.
func moduleAt(root *tfjson.ConfigModule, address string) *tfjson.ConfigModule {
	for _, call := range moduleCall.FindAllStringSubmatch(address, -1) {
		if root == nil || root.ModuleCalls[call[1]] == nil {
			return nil
		}
		root = root.ModuleCalls[call[1]].Module
	}
	return root
}

// configOf returns the configuration of a resource, which is empty if the plan has none.
func (o *Outcome) configOf(resource *Resource) tfjson.ConfigResource {
	module := moduleAt(o.config, resource.Module)
	if o.configured == nil {
		o.configured = map[*tfjson.ConfigModule]map[string]*tfjson.ConfigResource{}
	}
	if module != nil && o.configured[module] == nil {
		o.configured[module] = map[string]*tfjson.ConfigResource{}
		for _, configured := range module.Resources {
			if configured != nil {
				o.configured[module][configured.Address] = configured
			}
		}
	}
	configured := o.configured[module][resource.Type+"."+resource.Name]
	if configured == nil {
		return tfjson.ConfigResource{}
	}
	// The instances of a resource follow one another.
	if configured != o.lastConfigured {
		o.lastConfigured, o.lastArguments = configured, o.document.argumentsOf(configured)
	}
	whole := *configured
	whole.Expressions = o.lastArguments
	return whole
}

// Derivation is what a plan's configuration shows of where an argument's value comes from. The JSON has only the references
// of each expression, and nothing of local values.
type Derivation struct {
	// Resources are the managed resources that the value may come from.
	Resources []*Resource
	// Incomplete is true if it may also come from something that cannot be followed, such as a local value or a data source.
	Incomplete bool
	// Keys are the strings that may have picked it out of a collection: literal keys, instance keys and the values of variables.
	Keys []string
}

// Derive follows a resource's argument through for_each, and through the variables and outputs of modules.
func (o *Outcome) Derive(resource *Resource, argument string) Derivation {
	d := deriver{Outcome: o, followed: map[string]bool{}}
	configured := o.configOf(resource)
	d.follow(configured.Expressions[argument], scope{resource.Module, resource.Key, configured.ForEachExpression})
	return d.Derivation
}

type deriver struct {
	*Outcome
	Derivation Derivation
	// followed has the variables and outputs that have been followed, since modules may refer to each other.
	followed map[string]bool
	// These say what was met on the way. What is opaque is not in the JSON, such as a call with no references, which may be to sensitive.
	isSensitive, isOpaque bool
	reads                 []read
}

// scope is where an expression is evaluated: in a module, and perhaps for one instance of a resource or of a module call.
type scope struct {
	module, key string
	forEach     *tfjson.Expression
}

func (d *deriver) follow(expression *tfjson.Expression, in scope) {
	if expression == nil || expression.ExpressionData == nil {
		d.Derivation.Incomplete, d.isOpaque = true, true
		return
	}
	d.addKey(constantOf(expression))
	d.isOpaque = d.isOpaque || constantOf(expression) == nil && len(expression.References) == 0
	for _, steps := range referencesOf(expression) {
		d.followReference(steps, in)
	}
}

// referencesOf returns the steps of each reference, of which there are at least two.
func referencesOf(expression *tfjson.Expression) (references [][]string) {
	if expression == nil || expression.ExpressionData == nil {
		return nil
	}
	for i, reference := range expression.References {
		// Terraform lists each reference, and then each shorter one that it starts with.
		if i > 0 && (strings.HasPrefix(expression.References[i-1], reference+".") || strings.HasPrefix(expression.References[i-1], reference+"[")) {
			continue
		}
		if steps := referenceStep.FindAllString(reference, -1); len(steps) > 1 {
			references = append(references, steps)
		}
	}
	return references
}

func (d *deriver) addKey(value any) {
	if key, isText := value.(string); isText && key != "" {
		d.Derivation.Keys = append(d.Derivation.Keys, key)
	}
}

func keyIn(step string) string { return strings.Trim(step, `[]"`) }

func (d *deriver) followReference(steps []string, in scope) {
	kind, name, rest, index := steps[0], steps[1], steps[2:], ""
	for _, step := range rest {
		d.addKey(keyIn(step))
	}
	if len(rest) > 0 && strings.HasPrefix(rest[0], "[") {
		index, rest = rest[0], rest[1:]
	}
	switch kind {
	case "each", "count":
		d.addKey(in.key)
		if name == "value" {
			d.follow(in.forEach, scope{module: in.module})
		}
	case "var":
		d.followVariable(name, in.module)
	case "module":
		d.followOutputs(inModule(in.module, "module."+name+index), rest)
	case "local", "data", "ephemeral":
		d.Derivation.Incomplete, d.reads = true, append(d.reads, read{in.module, steps})
	default:
		d.reads = append(d.reads, read{in.module, steps})
		for _, resource := range d.Resources {
			if resource.Type == kind && resource.Name == name && (index == "" || keyIn(index) == resource.Key) && isInstanceOf(resource.Module, in.module) {
				d.Derivation.Resources = append(d.Derivation.Resources, resource)
			}
		}
	}
}

// isInstanceOf compares the addresses of two modules. A call that has no key in the second stands for all of its instances.
func isInstanceOf(instance, module string) bool {
	return slices.EqualFunc(moduleCall.FindAllStringSubmatch(instance, -1), moduleCall.FindAllStringSubmatch(module, -1), func(a, b []string) bool {
		return a[1] == b[1] && (b[2] == "" || a[2] == b[2])
	})
}

func (d *deriver) isNew(address string) bool {
	seen := d.followed[address]
	d.followed[address] = true
	return !seen
}

func (d *deriver) followVariable(name, module string) {
	if config := moduleAt(d.config, module); config != nil && config.Variables[name] != nil {
		d.isSensitive = d.isSensitive || config.Variables[name].Sensitive
	}
	calls := moduleCall.FindAllStringSubmatch(module, -1)
	if calls == nil {
		if variable := d.variables[name]; variable != nil {
			d.addKey(variable.Value)
		}
		return
	}
	last := calls[len(calls)-1]
	parent := strings.TrimSuffix(strings.TrimSuffix(module, last[0]), ".")
	if config := moduleAt(d.config, module); config != nil && d.isNew(module+".var."+name) {
		call := moduleAt(d.config, parent).ModuleCalls[last[1]]
		if given := call.Expressions[name]; given != nil {
			d.follow(given, scope{parent, keyIn(last[2]), call.ForEachExpression})
		} else if variable := config.Variables[name]; variable != nil {
			d.addKey(variable.Default)
		}
	}
}

// followOutputs follows the output that the first step names, or all of them if there is no step.
func (d *deriver) followOutputs(module string, steps []string) {
	config := moduleAt(d.config, module)
	if config == nil {
		d.Derivation.Incomplete, d.isOpaque = true, true
		return
	}
	for name, output := range config.Outputs {
		if output != nil && (len(steps) == 0 || keyIn(steps[0]) == name) && d.isNew(module+".output."+name) {
			d.isSensitive = d.isSensitive || output.Sensitive
			d.follow(output.Expression, scope{module: module})
		}
	}
}

// InstanceKeys returns the keys of the modules that a resource is in, and its own.
func (r *Resource) InstanceKeys() []string {
	keys := []string{r.Key}
	for _, call := range moduleCall.FindAllStringSubmatch(r.Module, -1) {
		keys = append(keys, keyIn(call[2]))
	}
	return slices.DeleteFunc(keys, func(key string) bool { return key == "" })
}
