package planjson

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// Outcome is the resources that a state has, or that there will be once a plan is applied.
type Outcome struct {
	// Resources are the managed ones, sorted by address.
	Resources []*Resource
	IsPlan    bool
	// Failed is true for a plan that stopped at an error, such as a postcondition.
	Failed bool
	// Activations has the service_id of each action that activates a version.
	Activations []Value

	config    *tfjson.ConfigModule
	variables map[string]*tfjson.PlanVariable
	document  *Document
	// plan is set for the resources from before a plan, which it can prove to have no marks.
	plan *Outcome
	// configured, secrets, unmarked and instances are filled in when they are first needed.
	configured map[*tfjson.ConfigModule]map[string]*tfjson.ConfigResource
	secrets    textSet
	unmarked   valueSet
	instances  map[string][]instance
	// lastArguments are the decoded expressions of lastConfigured.
	lastConfigured *tfjson.ConfigResource
	lastArguments  map[string]*tfjson.Expression
}

// Resource is one instance of a managed resource.
type Resource struct {
	Address, Module, Type, Name string
	// Key is the instance's key under for_each or count, or "".
	Key   string
	Value Value
	// Before is the value before a plan's change.
	Before Value
	// Removed is true if the plan destroys or forgets the resource. Value is then what it was before.
	Removed bool
	// Unplanned is true if the plan failed before it came to the resource. Value then has the arguments that are constants in
	// the configuration, and the others as in state. Without a state they are unknown.
	Unplanned bool
	// planned is the same resource in the plan of its Outcome, if that has one.
	planned *Resource
}

// DecodeOutcome decodes the output of terraform show -json for a plan or a state, or a state file itself. It takes a plan that
// failed too. Its errors never quote the content, which holds secrets.
func DecodeOutcome(name string, content []byte) (*Outcome, error) {
	if bytes.HasPrefix(content, []byte("PK\x03\x04")) {
		return nil, fmt.Errorf("%q is a plan in Terraform's own format: give the output of terraform show -json for it", name)
	}
	document, ok := DecodeDocument(content)
	if !ok || document.FormatVersion == "" && (document.Version != 4 || document.Resources == nil) {
		return nil, fmt.Errorf("%q is neither a state nor the whole output of terraform show -json: %s", name, HowToSave)
	}
	if err := document.CheckBlocks(name); err != nil {
		return nil, err
	}
	return document.Outcome(), nil
}

// Outcome decodes the values of every managed resource.
func (d *Document) Outcome() *Outcome {
	outcome := ConfigurationOf(d)
	for _, action := range d.ActionInvocations {
		if action != nil && action.Type == "fastly_service_version_activate" {
			outcome.Activations = append(outcome.Activations, NewValue(action.ConfigValues, action.ConfigUnknown, nil).Member("service_id"))
		}
	}
	resources := resourceSet{}
	resources.addStored(d.Resources)
	resources.addChanges(d.ResourceChanges)
	resources.addUnchanged(d)
	if outcome.Failed {
		resources.addUnplanned(d, "", outcome.config)
	}
	outcome.Resources = slices.SortedFunc(maps.Values(resources), func(a, b *Resource) int { return cmp.Compare(a.Address, b.Address) })
	return outcome
}

// resourceSet holds resources by their addresses.
type resourceSet map[string]*Resource

func (s resourceSet) add(module, resourceType, name string, index any, value Value) *Resource {
	resource := newResource(module, resourceType, name, index)
	resource.Value, resource.Before, s[resource.Address] = value, value, resource
	return resource
}

func newResource(module, resourceType, name string, index any) *Resource {
	resource := &Resource{Address: inModule(module, resourceType+"."+name), Module: module, Type: resourceType, Name: name}
	if key, isText := index.(string); isText {
		resource.Key, resource.Address = key, fmt.Sprintf("%s[%q]", resource.Address, key)
	} else if index != nil {
		resource.Key, resource.Address = fmt.Sprint(index), fmt.Sprintf("%s[%v]", resource.Address, index)
	}
	return resource
}

func inModule(module, address string) string { return strings.TrimPrefix(module+"."+address, ".") }

// addUnchanged adds the resources in state for which there is no change, as in a plan with -target.
func (s resourceSet) addUnchanged(document *Document) {
	for module, stored := range document.State() {
		if stored.Mode == tfjson.ManagedResourceMode && stored.DeposedKey == "" && s[newResource(module, stored.Type, stored.Name, stored.Index).Address] == nil {
			s.add(module, stored.Type, stored.Name, stored.Index, stored.Value()).Unplanned = document.Errored
		}
	}
}

func (s resourceSet) addChanges(changes []*ResourceChange) {
	for _, change := range Managed(changes) {
		if change.DeposedKey != "" {
			continue
		}
		before, after := Sides(change.Change)
		resource := s.add(change.ModuleAddress, change.Type, change.Name, change.Index, after)
		if resource.Before = before; after.IsNull() {
			resource.Value, resource.Removed = before, true
		}
	}
}

// addUnplanned adds what the configuration says of the resources that a failed plan did not come to.
func (s resourceSet) addUnplanned(document *Document, module string, config *tfjson.ConfigModule) {
	if config == nil {
		return
	}
	for _, configured := range config.Resources {
		if configured == nil || configured.Mode != tfjson.ManagedResourceMode {
			continue
		}
		var instances []*Resource
		for _, resource := range s {
			if resource.Module == module && resource.Type == configured.Type && resource.Name == configured.Name {
				instances = append(instances, resource)
			}
		}
		if instances == nil {
			instances = []*Resource{s.add(module, configured.Type, configured.Name, nil, NewValue(nil, nil, nil))}
			instances[0].Unplanned = true
		}
		arguments := document.argumentsOf(configured)
		for _, resource := range instances {
			if resource.Unplanned {
				resource.Value = resource.Value.withConstants(arguments)
			}
		}
	}
	for name, call := range config.ModuleCalls {
		if call == nil {
			continue
		}
		child := inModule(module, "module."+name)
		instances := map[string]bool{}
		for _, resource := range s {
			if rest, isInside := strings.CutPrefix(resource.Module, module); isInside {
				if first := moduleCall.FindStringSubmatch(rest); first != nil && first[1] == name {
					instances[inModule(module, first[0])] = true
				}
			}
		}
		if len(instances) == 0 {
			instances[child] = true
		}
		for instance := range instances {
			s.addUnplanned(document, instance, call.Module)
		}
	}
}

// storedResource is a resource in a state file.
type storedResource struct {
	Module, Mode, Type, Name string
	Instances                []struct {
		IndexKey   any `json:"index_key"`
		Deposed    string
		Attributes encoded
		// Each path starts with the name of an attribute.
		SensitivePaths [][]struct{ Value any } `json:"sensitive_attributes"`
	}
}

// addStored marks the whole of an attribute that has anything sensitive in it.
func (s resourceSet) addStored(resources []storedResource) {
	for _, resource := range resources {
		for _, instance := range resource.Instances {
			marks := map[string]any{}
			for _, path := range instance.SensitivePaths {
				if len(path) > 0 {
					marks[fmt.Sprint(path[0].Value)] = true
				}
			}
			if resource.Mode == string(tfjson.ManagedResourceMode) && instance.Deposed == "" {
				s.add(resource.Module, resource.Type, resource.Name, instance.IndexKey, Value{instance.Attributes.decodeObject(), new(nodeOf(marks))})
			}
		}
	}
}
