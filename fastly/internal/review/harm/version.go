package harm

import (
	"slices"
	"sync"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// Version has the blocks on one side of a change, because what a block does also depends on the conditions that it names.
type Version struct{ index func() versionIndex }

type versionIndex struct {
	byKey map[string]catalog.Object
	// users has the blocks with rules by the name of a condition that they have.
	users map[string][]model.Change
	// headers has every header rule, even one whose name is unknown.
	headers []catalog.Object
	// backends has those whose address is known, by their purposeOf.
	backends map[string][]catalog.Object
}

// NewVersion takes blocks as Fastly holds them, with no inline conditions or ordered headers. It asks for them only if a rule needs them.
func NewVersion(blocks func() model.Blocks) Version {
	return Version{sync.OnceValue(func() versionIndex {
		all := blocks()
		index := versionIndex{map[string]catalog.Object{}, map[string][]model.Change{}, all[catalog.Header], map[string][]catalog.Object{}}
		for kind, block := range all.Each(catalog.For(catalog.AnyType)) {
			index.byKey[model.ObjectKey(kind, block)] = block
			if kind.Name == catalog.Backend && block["address"].Text != "" {
				purpose := purposeOf(model.Change{Kind: kind, After: block})
				index.backends[purpose] = append(index.backends[purpose], block)
			}
			for _, rule := range rulesOf(kind) {
				if name := block[rule.Argument].Text; name != "" && namesCondition(kind, rule.Argument) {
					index.users[name] = append(index.users[name], model.Change{Kind: kind, After: block})
				}
			}
		}
		return index
	})}
}

// Whole returns the version's block with the same name as the given one, or the given one if there is none.
func (v Version) Whole(kind *catalog.Kind, block catalog.Object) catalog.Object {
	if whole := v.find(kind, block); whole != nil {
		return whole
	}
	return block
}

func (v Version) find(kind *catalog.Kind, block catalog.Object) catalog.Object {
	if block == nil {
		return nil
	}
	return v.index().byKey[model.ObjectKey(kind, block)]
}

func namesCondition(kind *catalog.Kind, argument string) bool {
	field := kind.Fields.Get(argument)
	return field != nil && field.RefersTo == catalog.Condition
}

// read is inBlock with the statement of each condition in place of its name, so that an edit counts and a new name does not.
func (v Version) read(kind *catalog.Kind, block catalog.Object) Object {
	read := inBlock(kind, block)
	if read == nil {
		return nil
	}
	return func(argument string) Values {
		if name := block[argument]; name.Text != "" && namesCondition(kind, argument) {
			conditions := catalog.For(catalog.AnyType).Get(catalog.Condition)
			if condition := v.find(conditions, catalog.Object{catalog.NameField: name}); condition != nil {
				return OfBlock(conditions.Fields, condition)("statement")
			}
		}
		return read(argument)
	}
}

// headerRules returns the header rules that match, or may.
func (v Version) headerRules(match Match) (rules []Object) {
	kind := catalog.For(catalog.AnyType).Get(catalog.Header)
	for _, block := range v.index().headers {
		if rule := v.read(kind, block); match.metBy(rule) != no {
			rules = append(rules, rule)
		}
	}
	return rules
}

// inUsers returns the rules that the blocks with a condition meet because it changes.
func inUsers(condition catalog.Object, before, after Version) (found []Finding) {
	for _, user := range after.index().users[condition.Name()] {
		if before.find(user.Kind, user.After) == nil {
			continue
		}
		for _, finding := range Find(rulesOf(user.Kind), before.read(user.Kind, user.After), after.read(user.Kind, user.After)) {
			if !slices.ContainsFunc(found, func(other Finding) bool { return other.Effect == finding.Effect }) {
				found = append(found, finding)
			}
		}
	}
	return found
}
