package service

import (
	"fmt"
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// Proposal is what an apply would do.
type Proposal struct {
	Planned State
	Changes []Change
	// MayRemove has the objects that are deleted unless a name that is unknown turns out to be theirs.
	MayRemove []Change
	Release
	// UnknownRelease is true if activate or stage is unknown. StopsManaging is true if manage_versions becomes false.
	UnknownRelease, StopsManaging bool
	// FromActive is set by Review if the version that is released does not start from the active one.
	FromActive *Comparison
	// Review also sets Writes, which is about how many requests count against the hourly limit, and Continues, which is
	// the unfinished draft that the apply writes to, or 0.
	Writes, Continues int

	// usesUnfinished is also true if the apply clones the unfinished draft. If it is false, whyNotContinued may say why.
	usesUnfinished  bool
	whyNotContinued string

	unknownScope bool
	// outside is set by Review.
	outside outsideChanges
}

// Release is what an apply does with versions.
type Release struct{ NewVersion, Activates, Stages bool }

// releaseFor works out whether taking prior to planned makes, activates and stages a version.
func releaseFor(prior, planned State, changes []Change) Release {
	if !planned.ManagesVersions {
		return Release{}
	}
	// A create that stopped has yet to validate its version, even if it wrote every object.
	creates := prior.ID == "" || prior.Private.Unfinished.isFirstVersion()
	newVersion := creates || !prior.ManagesVersions || slices.ContainsFunc(changes, Change.NeedsVersion)
	inactive := newVersion || prior.Cloned != prior.Active
	return Release{
		NewVersion: newVersion,
		Activates:  planned.Activate && inactive,
		Stages:     planned.Stage && inactive && (newVersion || prior.Cloned != prior.Staged),
	}
}

// Plan checks a configuration, and works out the blocks that state will hold. It sends no request: Review does that.
func (e Engine) Plan(prior State, config Config) (Proposal, error) {
	if !config.UnknownScope {
		if err := checkTogether(config.State, config.scope(prior.Blocks)); err != nil {
			return Proposal{}, err
		}
	}
	planned, err := planner{prior: prior, config: config, warn: e.Warn}.planState()
	if err != nil {
		return Proposal{}, err
	}

	changes := ChangesBetween(prior, planned)
	if err := checkDomainsAreNamed(config.State, changes); err != nil {
		return Proposal{}, err
	}
	proposal := Proposal{
		Planned: planned, Changes: changes, Release: releaseFor(prior, planned, changes),
		UnknownRelease: config.UnknownRelease, unknownScope: config.UnknownScope, StopsManaging: prior.ManagesVersions && !planned.ManagesVersions,
	}
	proposal.NewVersion = proposal.NewVersion || config.UnknownScope
	if !config.UnknownScope {
		proposal.MayRemove = mayRemove(prior, planned, changes)
	}
	proposal.planNewIDsUnknown()
	return proposal, nil
}

// mayRemove returns the deletions that the changes leave out, because a name that is not known yet may be that of the object.
func mayRemove(prior, planned State, changes []Change) (deletions []Change) {
	for _, kind := range planned.kinds() {
		if !kind.HasNames() || !slices.ContainsFunc(changes, func(change Change) bool { return change.Action == Undecided && change.Kind == kind }) {
			continue
		}
		kept := byKey(kind, planned.Blocks[kind.Name])
		for _, object := range planned.scope(prior.Blocks).filter(prior.Blocks)[kind.Name] {
			if kept[kind.Key(object)] == nil {
				deletions = append(deletions, Change{Kind: kind, Action: Delete, Before: object})
			}
		}
	}
	return deletions
}

// planNewIDsUnknown plans as unknown every ID that the apply may change.
func (p Proposal) planNewIDsUnknown() {
	remade := map[reference]bool{}
	for _, change := range p.Changes {
		remade[reference{change.Kind.Name, change.Kind.Key(change.After)}] = change.Action == Recreate || change.Action == Create ||
			slices.ContainsFunc(change.Fields, func(field *catalog.Field) bool { return field.Immutable })
	}
	for _, kind := range p.Planned.kinds() {
		for field := range eachField(kind.Fields) {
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

// ChangesNothingAtFastly returns true if the apply is sure to write nothing, whether or not it changes state.
func (p Proposal) ChangesNothingAtFastly() bool {
	return p.Planned.ID != "" && len(p.Changes) == 0 && p.Release == Release{} && !p.UnknownRelease
}

// checkDomainsAreNamed refuses to delete domains for a configuration that has neither form. That is also how a configuration looks
// that has the form which state lacks, under ignore_changes.
func checkDomainsAreNamed(config State, changes []Change) error {
	deletions := changesOf(changes, Delete, catalog.Domain)
	if len(deletions) == 0 || config.ListsDomains || len(config.Blocks[catalog.Domain]) > 0 {
		return nil
	}
	return fmt.Errorf("the configuration has neither domain blocks nor domains, and the service has classic domains (%d): set domains = [] to delete them. "+
		`To leave them alone, add "domain/*" to ignore_objects. If ignore_changes names only one of domain and domains, name both`, len(deletions))
}
