package service

import (
	"maps"
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// Config is a configuration, in which some of the resource's own arguments may be unknown.
type Config struct {
	State
	// UnknownScope is about type, manage_versions and ignore_objects; UnknownRelease about activate and stage.
	UnknownScope, UnknownRelease bool
}

// Proposal is what an apply would do.
type Proposal struct {
	Planned State
	Changes []Change
	Release
	unknownRelease, stopsManaging bool
}

// Release is what an apply does with versions.
type Release struct{ NewVersion, Activates, Stages bool }

// release is what takes prior to planned, given the changes.
func release(prior, planned State, changes []Change) Release {
	if !planned.Managed {
		return Release{}
	}
	fresh := prior.ID == "" || !prior.Managed || slices.ContainsFunc(changes, Change.versioned)
	inactive := fresh || prior.Cloned != prior.Active
	return Release{
		NewVersion: fresh,
		Activates:  planned.Activate && inactive,
		Stages:     planned.Stage && inactive && (fresh || prior.Cloned != prior.Staged),
	}
}

// Blank is the state of a service that is yet to be created.
func Blank(config State) State {
	blank := State{Type: config.Type, OwnsAll: config.OwnsAll, Managed: config.Managed, Blocks: Blocks{}}
	for _, kind := range blank.kinds() {
		if kind.Shape == catalog.TopLevel {
			blank.Blocks[kind.Name] = []catalog.Object{kind.Defaults()}
		}
	}
	return blank
}

// Plan checks a configuration, and works out the blocks that state will hold. It sends no request.
func (a Account) Plan(prior State, config Config) (Proposal, error) {
	planned := config.State
	planned.ID, planned.Memo, planned.Blocks = prior.ID, prior.Memo, Blocks{}
	if !config.UnknownScope {
		if err := check(config.State, config.scope(prior.Blocks)); err != nil {
			return Proposal{}, err
		}
	}
	p := planner{prior: prior, priorContent: prior.content(), config: config}
	for _, kind := range planned.kinds() {
		planned.Blocks[kind.Name] = p.plan(kind)
	}
	p.keepIgnored(planned.Blocks)
	p.keepImportedOrder(planned.Blocks)
	if err := a.planPackage(prior, config.State, planned.Blocks); err != nil {
		return Proposal{}, err
	}

	changes := changesBetween(prior, planned)
	proposal := Proposal{
		Planned: planned, Changes: changes, Release: release(prior, planned, changes),
		unknownRelease: config.UnknownRelease, stopsManaging: prior.Managed && !planned.Managed,
	}
	proposal.forgetIDs()
	return proposal, nil
}

// changesBetween is the one diff that a plan shows and an apply carries out.
func changesBetween(prior, planned State) []Change {
	in := planned.scope(prior.Blocks)
	return slices.Concat(serviceChanges(prior, planned), diff(in.of, in.filter(prior.content()), in.filter(planned.content())), productChanges(prior, planned))
}

func serviceChanges(prior, planned State) []Change {
	before, after := prior.Blocks.One(catalog.Service), planned.Blocks.One(catalog.Service)
	if !planned.Managed {
		before = before.With(versionComment, after[versionComment])
	}
	if change, differs := compare(planned.kinds().Get(catalog.Service), before, after); differs && prior.ID != "" {
		return []Change{change}
	}
	return nil
}

type planner struct {
	prior        State
	priorContent Blocks
	config       Config
}

func (p planner) plan(kind *catalog.Kind) (planned []catalog.Object) {
	configured, prior := p.config.Blocks[kind.Name], p.prior.Blocks[kind.Name]
	switch {
	case p.config.UnknownScope && kind.Shape != catalog.TopLevel && len(configured)+len(prior) > 0:
		return []catalog.Object{catalog.UnknownObject()}
	case len(configured) == 1 && configured[0].IsUnknown():
		return configured
	case kind.Name == catalog.Products:
		return planProducts(kind, p.prior, p.config.Blocks.One(kind.Name))
	case len(configured) == 0 && kind.Optional() && p.config.Managed && p.prior.Memo.adopted(kind.Name):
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

// settle fills in what a block leaves out, and keeps state's spelling of what has not changed.
func (p planner) settle(kind *catalog.Kind, configured, before catalog.Object) catalog.Object {
	planned := withDefaults(kind.Fields, configured)
	for i := range kind.Fields {
		field := &kind.Fields[i]
		value, old := planned[field.Name], before[field.Name]
		keeps := field.Role == catalog.Assigned || field.Sticky && !configured.Has(field.Name) || field.EmptyKeeps && value.Empty() ||
			field.ServerFilled && value.Empty() && p.prior.Memo.adopted(fieldOf(kind, configured, field))
		switch {
		case !identified(kind, configured) && (keeps || field.HasSpellings() || field.ServerFilled) && p.prior.ID != "":
			// Once it has its name, this may turn out to be an object of state, and take that one's value.
			value = catalog.Unknown
		case field.Role == catalog.Assigned && before == nil:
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

// fieldOf names one value in Memo.Adopted.
func fieldOf(kind *catalog.Kind, object catalog.Object, field *catalog.Field) string {
	return kind.Name + "/" + kind.Key(object) + "/" + field.Name
}

// withDefaults has exactly the given fields, none of them null.
func withDefaults(fields catalog.Fields, object catalog.Object) catalog.Object {
	full := make(catalog.Object, len(fields))
	for i := range fields {
		field := &fields[i]
		value, set := object[field.Name]
		if !set {
			value = field.Fallback()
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
	kept := fold(p.config.kinds(), p.priorContent, nil)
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

// keepImportedOrder plans nothing when import took for ordered headers what the configuration has as plain ones.
func (p planner) keepImportedOrder(planned Blocks) {
	sameNames := func(a, b catalog.Object) bool { return a.Name() == b.Name() }
	if !p.prior.Memo.adopted(catalog.OrderedHeader) || slices.EqualFunc(p.prior.Blocks[catalog.OrderedHeader], planned[catalog.OrderedHeader], sameNames) {
		return
	}
	kinds := p.config.kinds()
	both := []string{catalog.Header, catalog.OrderedHeader}
	headers := func(blocks Blocks) Blocks {
		return expand(kinds, Blocks{both[0]: blocks[both[0]], both[1]: blocks[both[1]]})
	}
	wanted := headers(planned)
	unknown := slices.ContainsFunc(wanted[catalog.Header], func(header catalog.Object) bool { return !catalog.Value{Block: header}.Known() })
	unchanged := diff(kinds, headers(p.prior.Blocks), wanted) == nil
	for _, name := range both {
		if unknown {
			planned[name] = []catalog.Object{catalog.UnknownObject()}
		} else if unchanged {
			planned[name] = p.prior.Blocks[name]
		}
	}
}

// forgetIDs plans as unknown every ID that the apply may change.
func (p Proposal) forgetIDs() {
	remade := map[reference]bool{}
	for _, change := range p.Changes {
		remade[reference{change.Kind.Name, change.Kind.Key(change.After)}] = change.Action == Recreate || change.Action == Create ||
			slices.ContainsFunc(change.Fields, func(field *catalog.Field) bool { return field.Immutable })
	}
	for _, kind := range p.Planned.kinds() {
		for i := range kind.Fields {
			field := &kind.Fields[i]
			if field.Role != catalog.Assigned {
				continue
			}
			objects := p.Planned.Blocks[kind.Name]
			for position, object := range objects {
				if field.PerVersion && p.NewVersion || remade[reference{kind.Name, kind.Key(object)}] {
					objects[position] = object.With(field.Name, catalog.Unknown)
				}
			}
		}
	}
}

// Restore completes the blocks of a state that may come from any release of the official provider.
func Restore(serviceType catalog.ServiceType, stored Blocks) Blocks {
	blocks := Blocks{}
	for _, kind := range catalog.For(serviceType) {
		for _, object := range stored[kind.Name] {
			// No release stores a default from the environment as null.
			full := kind.Defaults()
			maps.Copy(full, object)
			full = withDefaults(kind.Fields, full)
			for i := range kind.Fields {
				switch field := &kind.Fields[i]; {
				case field.Secrecy == catalog.Fingerprinted:
					full[field.Name] = field.Canonical(full[field.Name])
				case field.Name == catalog.NameField && full.Name() == "":
					full[field.Name] = field.Default
				case kind.Name == catalog.Products && !object.Has(field.Name):
					delete(full, field.Name)
				}
			}
			blocks[kind.Name] = append(blocks[kind.Name], full)
		}
	}
	return blocks
}
