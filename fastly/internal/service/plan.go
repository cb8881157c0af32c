package service

import (
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// Config is a configuration, in which some of the resource's own arguments may be unknown.
type Config struct {
	State
	// UnknownScope is true if type, manage_versions or ignore_objects is unknown, and UnknownRelease if activate or stage
	// is.
	UnknownScope, UnknownRelease bool
}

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
	// outside is what Review found changed outside Terraform, oldest first.
	outside []outsideChange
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
	newVersion := creates || !prior.ManagesVersions || slices.ContainsFunc(changes, Change.needsVersion)
	inactive := newVersion || prior.Cloned != prior.Active
	return Release{
		NewVersion: newVersion,
		Activates:  planned.Activate && inactive,
		Stages:     planned.Stage && inactive && (newVersion || prior.Cloned != prior.Staged),
	}
}

// InitialState returns the prior state of a service that is yet to be created.
func InitialState(config State) State {
	blank := State{Type: config.Type, OwnsAllKinds: config.OwnsAllKinds, ManagesVersions: config.ManagesVersions, Blocks: Blocks{}}
	for _, kind := range blank.kinds() {
		if kind.Shape == catalog.TopLevel {
			blank.Blocks[kind.Name] = []catalog.Object{kind.Defaults()}
		}
	}
	return blank
}

// Plan checks a configuration, and works out the blocks that state will hold. It sends no request: Review does that.
func (e Engine) Plan(prior State, config Config) (Proposal, error) {
	planned := config.State
	planned.ID, planned.Blocks = prior.ID, Blocks{}
	planned.keepsVersionComment = omitsVersionComment(config.State)
	if !config.UnknownScope {
		if err := checkTogether(config.State, config.scope(prior.Blocks)); err != nil {
			return Proposal{}, err
		}
	}
	p := planner{prior: prior, config: config}
	for _, kind := range planned.kinds() {
		planned.Blocks[kind.Name] = p.planKind(kind)
	}
	p.keepIgnored(planned.Blocks)
	p.planDomainList(&planned)
	p.keepImportedOrder(planned.Blocks)
	if err := e.planPackage(prior, config.State, planned.Blocks); err != nil {
		return Proposal{}, err
	}

	changes := changesBetween(prior, planned)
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

// changesBetween is the one diff that a plan shows and an apply carries out.
func changesBetween(prior, planned State) []Change {
	owned := planned.scope(prior.Blocks)
	return slices.Concat(serviceChanges(prior, planned), diff(owned.allKinds, owned.filter(prior.expanded()), owned.filter(planned.expanded())), productChanges(prior, planned))
}

// omitsVersionComment returns true if the configuration has no opinion on the comment of an existing version, which may be
// someone else's. A new version still starts with no comment, rather than with that of its base.
func omitsVersionComment(config State) bool {
	return !config.Blocks.One(catalog.Service).Has(VersionCommentField)
}

func serviceChanges(prior, planned State) []Change {
	before, after := prior.Blocks.One(catalog.Service), planned.Blocks.One(catalog.Service)
	if !planned.ManagesVersions || planned.keepsVersionComment {
		before = before.With(VersionCommentField, after[VersionCommentField])
	}
	if change, differs := compare(planned.kinds().Get(catalog.Service), before, after); differs && prior.ID != "" {
		return []Change{change}
	}
	return nil
}

// planNewIDsUnknown plans as unknown every ID that the apply may change.
func (p Proposal) planNewIDsUnknown() {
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
