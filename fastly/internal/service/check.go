package service

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/hashicorp/go-multierror"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// problems are reported together, so that one plan shows them all. None repeats a value other than a name.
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

// CheckValues judges each block of a configuration by itself.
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
			found.inFields(kind.Label(object), kind.Fields, object)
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

func (p *problems) inFields(label string, fields catalog.Fields, object catalog.Object) {
	for i := range fields {
		field := &fields[i]
		value := object[field.Name]
		switch {
		case object.Has(field.Name):
			if err := field.Check(value); err != nil {
				p.add(label, "%s %v", field.Name, err)
			}
			if value.Block != nil {
				p.inFields(label+", "+field.Name, field.Fields, value.Block)
			}
		case !field.Required || field.HasDefault:
		case field.Env == "":
			p.add(label, "%s is required: set it", field.Name)
		case field.EffectiveDefault().Empty():
			p.add(label, "%s is required: set it, or %s", field.Name, field.Env)
		}
	}
}

// check judges the blocks of a configuration together. It skips what is unknown; apply plans again, with everything known.
func check(config State, in scope) error {
	found := &problems{}
	for _, kind := range catalog.For(catalog.AnyType) {
		found.inPlace(config, kind)
	}
	if config.Managed {
		found.inNames(config, in)
		found.inReferences(config, in)
		found.inMainVCL(config, in)
	}
	if config.ForceDestroy && config.Reuse {
		found.add("force_destroy and reuse", "one deletes the service and the other keeps it: set only one")
	}
	return found.err()
}

// declares is false of settings that are all at their defaults, which generated configurations spell out.
func declares(kind *catalog.Kind, object catalog.Object) bool {
	return kind.Shape != catalog.TopLevel || differing(kind, kind.Defaults(), withDefaults(kind.Fields, object)) != nil
}

// Versioned says whether the blocks surely hold something that belongs in a version, and whether they may.
func (b Blocks) Versioned() (surely, maybe bool) {
	for _, kind := range catalog.For(catalog.AnyType) {
		for _, object := range b[kind.Name] {
			// Unknown settings are declared, whatever they turn out to be.
			if !kind.Versionless && (kind.Shape != catalog.TopLevel || len(object) > 0) {
				surely, maybe = surely || !object.IsUnknown(), true
			}
		}
	}
	return surely, maybe
}

// HasNamed is true if there is, or may be, a block with a name.
func (b Blocks) HasNamed() bool {
	return slices.ContainsFunc(catalog.For(catalog.AnyType), func(kind *catalog.Kind) bool { return kind.HasNames() && len(b[kind.Name]) > 0 })
}

func (p *problems) inPlace(config State, kind *catalog.Kind) {
	variant := config.kinds().Get(kind.Name)
	for _, object := range config.Blocks[kind.Name] {
		switch {
		case object.IsUnknown() || !declares(kind, object):
		case variant == nil:
			p.add(kind.Label(object), "%v", notOfType(config.Type, kind))
		case !config.Managed && !kind.Versionless:
			p.add(kind.Label(object), "this resource does not manage versions: remove it, or set manage_versions = true")
		default:
			p.inVariant(kind.Label(object), config.Type, kind.Fields, variant.Fields, object)
		}
	}
}

func notOfType(serviceType catalog.ServiceType, kind *catalog.Kind) error {
	return fmt.Errorf("a %s service has none: remove it, or use a service of type %q", serviceType, kind.Only)
}

func (p *problems) inVariant(label string, serviceType catalog.ServiceType, all, variant catalog.Fields, object catalog.Object) {
	for i := range all {
		field, value := &all[i], object[all[i].Name]
		if kept := variant.Get(field.Name); kept != nil {
			p.inVariant(label, serviceType, field.Fields, kept.Fields, value.Block)
		} else if !value.Empty() && !value.Unknown {
			p.add(label, "a %s service has no %s: remove it", serviceType, field.Name)
		}
	}
}

func (p *problems) inNames(config State, in scope) {
	taken := map[reference]*catalog.Kind{}
	for _, kind := range config.kinds() {
		for _, object := range config.Blocks[kind.Name] {
			if !kind.HasNames() || object.Name() == "" {
				continue
			}
			name := reference{kind.Path, kind.Key(object)}
			if first := taken[name]; first != nil {
				p.add(kind.Label(object), "another %s block has the same name: rename one", first.Name)
			}
			taken[name] = kind
			if in.ignored.matches(kind, object.Name()) {
				p.add(kind.Label(object), "it matches ignore_objects: remove the block, or the pattern")
			}
		}
	}
}

func (p *problems) inReferences(config State, in scope) {
	targets := map[string]map[string]catalog.Object{}
	for _, kind := range in.of {
		if in.kinds[kind.Name] && !pending(kind, config.Blocks[kind.Name]) {
			targets[kind.Name] = byKey(kind, config.Blocks[kind.Name])
		}
	}
	for _, kind := range in.of {
		for _, object := range config.Blocks[kind.Name] {
			p.inRivals(kind, object)
			for i := range kind.Fields {
				field := &kind.Fields[i]
				candidates, checkable := targets[field.RefersTo]
				if !checkable {
					continue
				}
				for _, name := range append([]string{object[field.Name].Text}, object[field.Name].List...) {
					if name == "" || strings.HasPrefix(name, catalog.InlinePrefix) || in.ignored.matches(in.of.Get(field.RefersTo), name) {
						continue
					}
					if err := checkReference(field, name, candidates); err != nil {
						p.add(kind.Label(object), "%v", err)
					}
				}
			}
		}
	}
}

func (p *problems) inRivals(kind *catalog.Kind, object catalog.Object) {
	for i := range kind.Fields {
		field := &kind.Fields[i]
		for _, rival := range field.ConflictsWith {
			if object[rival].Text != "" && field.Canonical(object[field.Name]).Text != "" {
				p.add(kind.Label(object), "has both %s and %s: keep one", field.Name, rival)
			}
		}
	}
}

func checkReference(field *catalog.Field, name string, candidates map[string]catalog.Object) error {
	target := candidates[name]
	if target == nil {
		missing := fmt.Sprintf("%s names the %s %q, which is not declared: ", field.Name, field.RefersTo, name)
		if len(candidates) == 0 {
			return errors.New(missing + "declare it, or list it in ignore_objects if someone else owns it")
		}
		return fmt.Errorf("%sdid you mean %q? If not, declare it", missing, nearest(name, slices.Collect(maps.Keys(candidates))))
	}
	if actual := strings.ToUpper(target["type"].Text); field.ConditionType != "" && actual != "" && actual != field.ConditionType {
		return fmt.Errorf("%s needs a %s condition, and %q is a %s one: change its type, or name another", field.Name, field.ConditionType, name, actual)
	}
	return nil
}

func nearest(name string, candidates []string) string {
	distance := func(candidate string) int {
		return levenshtein.Distance(strings.ToLower(name), strings.ToLower(candidate), nil)
	}
	return slices.MinFunc(candidates, func(a, b string) int { return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(a, b)) })
}

func (p *problems) inMainVCL(config State, in scope) {
	kind, files := in.of.Get(catalog.VCL), config.Blocks[catalog.VCL]
	if kind == nil || len(files) == 0 {
		return
	}
	var mains []string
	elsewhere := len(in.ignored[kind.Path]) > 0
	for _, file := range files {
		elsewhere = elsewhere || file.IsUnknown() || file[mainFile].Unknown
		if file[mainFile].Bool {
			mains = append(mains, kind.Label(file))
		}
	}
	if len(mains) > 1 {
		p.add(strings.Join(mains, " and "), "only one vcl can be the main one: set main = true on just one")
	} else if len(mains) == 0 && !elsewhere {
		p.add(kind.Label(files[0]), "no vcl is the main one: set main = true on one")
	}
}
