package service

import (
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
	planned.ID, planned.Blocks = prior.ID, Blocks{}
	if !config.UnknownScope {
		if err := check(config.State, config.scope(prior.Blocks)); err != nil {
			return Proposal{}, err
		}
	}
	p := planner{prior: prior, config: config}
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
	proposal.NewVersion = proposal.NewVersion || config.UnknownScope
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
			if field.Role != catalog.AssignedID {
				continue
			}
			objects := p.Planned.Blocks[kind.Name]
			for position, object := range objects {
				if field.ChangesOnClone && p.NewVersion || remade[reference{kind.Name, kind.Key(object)}] {
					objects[position] = object.With(field.Name, catalog.Unknown)
				}
			}
		}
	}
}
