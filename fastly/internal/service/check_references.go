package service

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/vcl"
)

// checkReferences checks that each name in a block is that of a declared object. It skips a kind that is not owned, or whose
// names are not all known.
func (p *problems) checkReferences(config State, owned scope) {
	targets := map[string]map[string]catalog.Object{}
	for _, kind := range owned.allKinds {
		if owned.ownedKinds[kind.Name] && !hasUnknownNames(kind, config.Blocks[kind.Name]) {
			targets[kind.Name] = byKey(kind, config.Blocks[kind.Name])
		}
	}
	for kind, object := range config.Blocks.each(owned.allKinds) {
		p.checkConflicts(kind, object)
		for field := range eachField(kind.Fields) {
			candidates, checkable := targets[field.RefersTo]
			if !checkable {
				continue
			}
			for _, name := range append([]string{object[field.Name].Text}, object[field.Name].List...) {
				if name == "" || strings.HasPrefix(name, catalog.InlinePrefix) || owned.ignored.matches(owned.allKinds.Get(field.RefersTo), name) {
					continue
				}
				if err := checkReference(field, name, candidates); err != nil {
					p.add(kind.Label(object), "%v", err)
				}
			}
		}
	}
}

// checkConflicts refuses an inline condition beside the name of a condition that it would replace.
func (p *problems) checkConflicts(kind *catalog.Kind, object catalog.Object) {
	for field := range eachField(kind.Fields) {
		for _, other := range field.ConflictsWith {
			if object[other].Text != "" && field.Canonical(object[field.Name]).Text != "" {
				p.add(kind.Label(object), "has both %s and %s: keep one", field.Name, other)
			}
		}
	}
}

func checkReference(field *catalog.Field, name string, candidates map[string]catalog.Object) error {
	target := candidates[name]
	if target == nil {
		missing := fmt.Sprintf("%s refers to the %s %q, which is not declared: ", field.Name, field.RefersTo, name)
		if len(candidates) == 0 {
			return errors.New(missing + "declare it, or list it in ignore_objects if someone else owns it")
		}
		return fmt.Errorf("%sdid you mean %q? If not, declare it", missing, vcl.Nearest(name, slices.Collect(maps.Keys(candidates))))
	}
	if actual := strings.ToUpper(target["type"].Text); field.ConditionType != "" && actual != "" && actual != field.ConditionType {
		return fmt.Errorf("%s needs a %s condition, and %q is a %s one: change its type, or name another", field.Name, field.ConditionType, name, actual)
	}
	return nil
}

func (p *problems) checkMainVCL(config State, owned scope) {
	kind, files := owned.allKinds.Get(catalog.VCL), config.Blocks[catalog.VCL]
	if kind == nil || len(files) == 0 {
		return
	}
	var mains []string
	mainMayBeElsewhere := len(owned.ignored[kind.Path]) > 0
	for _, file := range files {
		mainMayBeElsewhere = mainMayBeElsewhere || file.IsUnknown() || file[mainFile].Unknown
		if file[mainFile].Bool {
			mains = append(mains, kind.Label(file))
		}
	}
	if len(mains) > 1 {
		p.add(strings.Join(mains, " and "), "only one vcl can be the main one: set main = true on just one")
	} else if len(mains) == 0 && !mainMayBeElsewhere {
		p.add(kind.Label(files[0]), "no vcl is the main one: set main = true on one")
	}
}
