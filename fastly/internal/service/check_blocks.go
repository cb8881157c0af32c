package service

import (
	"fmt"
	"strings"

	"github.com/hashicorp/go-multierror"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// problems collects errors, so that one plan shows them all. No error repeats a value other than a block's name, because values may
// be secret.
type problems struct{ all *multierror.Error }

func (p *problems) add(label, format string, arguments ...any) {
	p.all = multierror.Append(p.all, fmt.Errorf("%s: %s", label, fmt.Sprintf(format, arguments...)))
}

func (p *problems) err() error {
	if p.all != nil {
		p.all.ErrorFormat = listProblems
	}
	return p.all.ErrorOrNil()
}

func listProblems(all []error) string {
	if len(all) == 1 {
		return all[0].Error()
	}
	return strings.TrimSpace(multierror.ListFormatFunc(all))
}

// CheckValues checks each block of a configuration by itself, which needs no state.
func CheckValues(kinds catalog.Kinds, blocks Blocks) error {
	var found problems
	for _, kind := range kinds {
		if kind.IsSingleBlock() && len(blocks[kind.Name]) > 1 {
			found.add(kind.Name, "there is more than one such block: keep one")
		}
		for _, object := range blocks[kind.Name] {
			if object.IsUnknown() {
				continue
			}
			found.checkFields(kind.Label(object), kind.Fields, object)
			if kind.Name == catalog.Condition && isInline(object) {
				found.add(kind.Label(object), "names that start with %q are kept for inline conditions: choose another", catalog.InlinePrefix)
			}
			if kind.Check == nil {
				continue
			}
			if err := kind.Check(withDefaults(kind.Fields, object)); err != nil {
				found.add(kind.Label(object), "%v", err)
			}
		}
	}
	return found.err()
}

func (p *problems) checkFields(label string, fields catalog.Fields, object catalog.Object) {
	for field := range eachField(fields) {
		value := object[field.Name]
		switch {
		case object.Has(field.Name):
			if err := field.Check(value); err != nil {
				p.add(label, "%s %v", field.Name, err)
			}
			if value.Block != nil {
				p.checkFields(label+", "+field.Name, field.Fields, value.Block)
			}
		case !field.Required || field.HasDefault:
		case field.Env == "":
			p.add(label, "%s is required: set it", field.Name)
		case field.EffectiveDefault().Empty():
			p.add(label, "%s is required: set it, or %s", field.Name, field.Env)
		}
	}
}

// checkTogether checks the blocks of a configuration against each other. It skips unknown values, because Terraform plans
// again during apply, when they are known.
func checkTogether(config State, owned scope) error {
	found := &problems{}
	for _, kind := range catalog.For(catalog.AnyType) {
		found.checkAllowed(config, kind)
	}
	if config.ManagesVersions {
		found.checkNames(config, owned)
		found.checkReferences(config, owned)
		found.checkMainVCL(config, owned)
	}
	if config.ForceDestroy && config.Reuse {
		found.add("force_destroy and reuse", "one deletes the service and the other keeps it: set only one")
	}
	return found.err()
}

// isDeclared returns false for settings that are all at their defaults. A generated configuration spells those out, whatever the
// type of the service.
func isDeclared(kind *catalog.Kind, object catalog.Object) bool {
	return kind.Shape != catalog.TopLevel || differing(kind, kind.Defaults(), withDefaults(kind.Fields, object)) != nil
}

// checkAllowed refuses the blocks and fields that this type of service, or a resource with manage_versions = false, cannot
// have.
func (p *problems) checkAllowed(config State, kind *catalog.Kind) {
	variant := config.kinds().Get(kind.Name)
	for _, object := range config.Blocks[kind.Name] {
		switch {
		case object.IsUnknown() || !isDeclared(kind, object):
		case variant == nil:
			p.add(kind.Label(object), "%v", notOfType(config.Type, kind))
		case !config.ManagesVersions && !kind.Versionless:
			p.add(kind.Label(object), "this resource does not manage versions: remove it, or set manage_versions = true")
		default:
			p.checkFieldsOfType(kind.Label(object), config.Type, kind.Fields, variant.Fields, object)
		}
	}
}

func notOfType(serviceType catalog.ServiceType, kind *catalog.Kind) error {
	return fmt.Errorf("a %s service does not support this block: remove it, or use a service of type %q", serviceType, kind.Only)
}

func (p *problems) checkFieldsOfType(label string, serviceType catalog.ServiceType, all, variant catalog.Fields, object catalog.Object) {
	for field := range eachField(all) {
		value := object[field.Name]
		if kept := variant.Get(field.Name); kept != nil {
			p.checkFieldsOfType(label, serviceType, field.Fields, kept.Fields, value.Block)
		} else if !value.Empty() && !value.Unknown {
			p.add(label, "a %s service has no %s: remove it", serviceType, field.Name)
		}
	}
}

func (p *problems) checkNames(config State, owned scope) {
	type holder struct {
		kind   *catalog.Kind
		object catalog.Object
	}
	taken := map[reference]holder{}
	for kind, object := range config.Blocks.each(config.kinds()) {
		if !kind.HasNames() || object.Name() == "" {
			continue
		}
		name := reference{kind.Path, kind.Key(object)}
		switch first, repeated := taken[name]; {
		case repeated && isListed(object) && isListed(first.object):
			p.add(kind.Label(object), "domains has this name twice, and capitals make no difference: remove one")
		case repeated && isListed(object):
			p.add(kind.Label(object), "this name is in domains and in a domain block, and capitals make no difference: remove one")
		case repeated:
			p.add(kind.Label(object), "another %s block has the same name: rename one", first.kind.Name)
		}
		taken[name] = holder{kind, object}
		if owned.ignored.matches(kind, object.Name()) {
			remove := "the block"
			if isListed(object) {
				remove = "it from domains"
			}
			p.add(kind.Label(object), "it matches ignore_objects: remove %s, or the pattern", remove)
		}
	}
}
