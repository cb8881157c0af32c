package service

import (
	"fmt"
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/check"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/planner"
)

// Proposal is what an apply would do.
type Proposal struct {
	Planned model.State
	Changes []model.Change
	// MayRemove has the objects that are deleted unless a name that is unknown turns out to be theirs.
	MayRemove []model.Change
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
func releaseFor(prior, planned model.State, changes []model.Change) Release {
	if !planned.ManagesVersions {
		return Release{}
	}
	// A create that stopped has yet to validate its version, even if it wrote every object.
	creates := prior.ID == "" || prior.Private.Unfinished.IsFirstVersion()
	// Only a draft can be staged, so a locked version is cloned for that.
	stagesLocked := planned.Stage && prior.Cloned == prior.Private.Version && prior.Cloned != prior.Active && prior.Cloned != prior.Staged
	newVersion := creates || stagesLocked || !prior.ManagesVersions || slices.ContainsFunc(changes, model.Change.NeedsVersion)
	inactive := newVersion || prior.Cloned != prior.Active
	return Release{
		NewVersion: newVersion,
		Activates:  planned.Activate && inactive,
		Stages:     planned.Stage && inactive && (newVersion || prior.Cloned != prior.Staged),
	}
}

// Plan checks a configuration, and works out the blocks that state will hold. It sends no request: Review does that.
func (e Engine) Plan(prior model.State, config planner.Config) (Proposal, error) {
	if !config.UnknownScope {
		if err := check.Together(config.State, config.Scope(prior.Blocks)); err != nil {
			return Proposal{}, err
		}
	}
	var found check.Problems
	for _, kind := range config.Kinds() {
		found.NewValues(kind, prior.Blocks[kind.Name], config.Blocks[kind.Name])
	}
	if err := found.Err(); err != nil {
		return Proposal{}, err
	}
	planned, err := planner.Planner{Prior: prior, Config: config, Warn: e.Warn}.State()
	if err != nil {
		return Proposal{}, err
	}

	changes := model.ChangesBetween(prior, planned)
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
	proposal.PlanNewIDsUnknown()
	return proposal, nil
}

// mayRemove returns the deletions that the changes leave out, because a name that is not known yet may be that of the object.
func mayRemove(prior, planned model.State, changes []model.Change) (deletions []model.Change) {
	for _, kind := range planned.Kinds() {
		if !kind.HasNames() || !slices.ContainsFunc(changes, func(change model.Change) bool { return change.Action == model.Undecided && change.Kind == kind }) {
			continue
		}
		kept := model.ByKey(kind, planned.Blocks[kind.Name])
		for _, object := range planned.Scope(prior.Blocks).Filter(prior.Blocks)[kind.Name] {
			if kept[kind.Key(object)] == nil {
				deletions = append(deletions, model.Change{Kind: kind, Action: model.Delete, Before: object})
			}
		}
	}
	return deletions
}

// PlanNewIDsUnknown plans as unknown every ID that the apply may change.
func (p Proposal) PlanNewIDsUnknown() {
	remade := map[model.Reference]bool{}
	for _, change := range p.Changes {
		remade[model.Reference{Kind: change.Kind.Name, Name: change.Kind.Key(change.After)}] = change.Action == model.Recreate || change.Action == model.Create ||
			slices.ContainsFunc(change.Fields, func(field *catalog.Field) bool { return field.Immutable })
	}
	for _, kind := range p.Planned.Kinds() {
		for field := range model.EachField(kind.Fields) {
			if field.Role != catalog.AssignedID {
				continue
			}
			objects := p.Planned.Blocks[kind.Name]
			for position, object := range objects {
				if field.ChangesOnClone && p.NewVersion || remade[model.Reference{Kind: kind.Name, Name: kind.Key(object)}] {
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
func checkDomainsAreNamed(config model.State, changes []model.Change) error {
	deletions := model.ChangesOf(changes, model.Delete, catalog.Domain)
	if len(deletions) == 0 || config.ListsDomains || len(config.Blocks[catalog.Domain]) > 0 {
		return nil
	}
	return fmt.Errorf("the configuration has neither domain blocks nor domains, and the service has classic domains (%d): set domains = [] to delete them. "+
		`To leave them alone, add "domain/*" to ignore_objects. If ignore_changes names only one of domain and domains, name both`, len(deletions))
}
