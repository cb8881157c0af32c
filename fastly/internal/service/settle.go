package service

import (
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
)

type planner struct {
	prior  State
	config Config
}

func (p planner) plan(kind *catalog.Kind) (planned []catalog.Object) {
	configured, prior := p.config.Blocks[kind.Name], p.prior.Blocks[kind.Name]
	switch {
	case p.config.UnknownScope && kind.Shape != catalog.TopLevel && len(configured)+len(prior) > 0 && !p.keepsIDs(kind):
		return []catalog.Object{catalog.UnknownObject()}
	case len(configured) == 1 && configured[0].IsUnknown():
		return configured
	case kind.Name == catalog.Products:
		return planProducts(kind, p.prior, p.config.Blocks.One(kind.Name))
	case len(configured) == 0 && kind.IsSingleBlock() && p.config.Managed && p.prior.Memo.adopted(kind.Name):
		return prior
	}
	earlier := byKey(kind, prior)
	for _, object := range configured {
		var before catalog.Object
		if identified(kind, object) {
			before = earlier[kind.Key(object)]
		}
		planned = append(planned, p.settle(kind, object, before))
	}
	return planned
}

// keepsIDs is true of a kind with IDs of which the configuration names all that state has, so that no pattern can matter to it.
func (p planner) keepsIDs(kind *catalog.Kind) bool {
	named := byKey(kind, p.config.Blocks[kind.Name])
	return idField(kind) != nil && p.prior.ID != "" &&
		!slices.ContainsFunc(p.prior.Blocks[kind.Name], func(object catalog.Object) bool { return named[kind.Key(object)] == nil })
}

// settle fills in what a block leaves out, and keeps state's spelling of what has not changed.
func (p planner) settle(kind *catalog.Kind, configured, before catalog.Object) catalog.Object {
	planned := withDefaults(kind.Fields, configured)
	for i := range kind.Fields {
		field := &kind.Fields[i]
		value, old := planned[field.Name], before[field.Name]
		keeps := field.Role == catalog.AssignedID || field.KeptWhenOmitted && !configured.Has(field.Name) || field.KeptWhenEmpty && value.Empty() ||
			field.DefaultedByFastly && value.Empty() && p.prior.Memo.adopted(fieldOf(kind, configured, field))
		switch {
		case !identified(kind, configured) && (keeps || field.HasCanonicalForm() || field.DefaultedByFastly) && p.prior.ID != "":
			// Once it has its name, this may turn out to be an object of state, and take that one's value.
			value = catalog.Unknown
		case field.Role == catalog.AssignedID && before == nil:
			value = catalog.Unknown
		case before != nil && (keeps || field.Equal(old, value)):
			value = old
		case field.Secrecy == catalog.Fingerprinted:
			value = field.Canonical(value)
		}
		planned[field.Name] = value
	}
	return planned
}

// withDefaults has exactly the given fields, none of them null.
func withDefaults(fields catalog.Fields, object catalog.Object) catalog.Object {
	full := make(catalog.Object, len(fields))
	for i := range fields {
		field := &fields[i]
		value, set := object[field.Name]
		if !set {
			value = field.EffectiveDefault()
		} else if value.Block != nil {
			value.Block = withDefaults(field.Fields, value.Block)
		}
		full[field.Name] = value
	}
	return full
}

// keepIgnored leaves in the plan what state has and the patterns match: it is no deletion, and the next refresh drops it.
func (p planner) keepIgnored(planned Blocks) {
	if len(p.config.Ignore) == 0 || !p.config.Managed {
		return
	}
	ignored := p.config.Ignore.compile()
	kept := fold(p.config.kinds(), p.prior.content(), nil)
	for _, kind := range p.config.kinds() {
		if planned.One(kind.Name).IsUnknown() {
			continue
		}
		for _, object := range kept[kind.Name] {
			if ignored.matches(kind, object.Name()) {
				planned[kind.Name] = append(planned[kind.Name], object)
			}
		}
	}
}
