package service

import (
	"context"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
)

// versionPlan says which version an apply clones, what it writes there, and what that changes in production.
// An apply always works one out. A plan does so only when state alone cannot tell.
type versionPlan struct {
	base    baseVersion
	changes []model.Change
	// leftovers is true if the base has owned objects that no plan has shown, and that therefore stay.
	leftovers bool
	// restored has the dictionaries, ACLs and dynamic snippets that keep their contents because base is not the version in state.
	restored []model.Change
	// fromActive is set when the version that is released does not start from the active one.
	fromActive *Comparison
	// continuation is set if an unfinished draft has some of the changes already. Otherwise whyNotContinued may say why not.
	continuation    *continuation
	whyNotContinued string
}

// Comparison has the differences between the active version and the one that an apply releases, whoever made them.
type Comparison struct {
	// Active is 0 if no version is active. Base is the version that is released, or cloned for the release.
	Active, Base int
	Changes      []model.Change
}

// BaseVersion is a version that an apply may start from.
type baseVersion struct {
	number  int
	comment string
	locked  bool
	// content is completed with what only state knows. It has at least the owned kinds.
	content model.Blocks
	// whole has every kind exactly as Fastly returned it. It is nil if the apply has no need of that.
	whole model.Blocks
}

// versionPlanner works out a versionPlan.
type versionPlanner struct {
	Engine
	prior, planned model.State
	release        Release
	// details has the active version and the one in state embedded.
	details api.Details
	owned   model.Scope
	wanted  model.Blocks
}

func (e Engine) newVersionPlanner(prior, planned model.State, release Release, details api.Details) versionPlanner {
	owned := planned.Scope(prior.Blocks)
	return versionPlanner{Engine: e, prior: prior, planned: planned, release: release, details: details, owned: owned, wanted: owned.Filter(planned.Expanded())}
}

// startsFromInactiveVersion returns true if a release brings with it whatever sets the version in state apart from the active one.
func (r Release) startsFromInactiveVersion(prior model.State) bool {
	return (r.Activates || r.Stages) && prior.ID != "" && prior.Cloned != prior.Active
}

func (p versionPlanner) plan(ctx context.Context) (plan versionPlan, err error) {
	if p.prior.ID == "" {
		plan.base = baseVersion{number: 1, content: p.prior.Expanded()}
		plan.changes, plan.leftovers = p.changesFrom(plan.base.content)
		return plan, nil
	}
	compares := p.release.startsFromInactiveVersion(p.prior)
	if plan.base, err = p.read(ctx, p.details, p.prior.BaseVersion(p.details.Service), compares); err != nil {
		return plan, err
	}
	p.wanted = p.withListedComments(plan.base.content)
	plan.changes, plan.leftovers = p.changesFrom(plan.base.content)
	if plan, err = p.restoreContents(ctx, plan); err != nil {
		return plan, err
	}
	if plan.continuation, plan.whyNotContinued, err = p.planContinuation(ctx, plan); err != nil || !compares {
		return plan, err
	}
	plan.fromActive, err = p.compareWithActive(ctx, plan)
	return plan, err
}

// read reads one version, which the details may embed. With whole, it also reads the kinds that are not owned.
func (p versionPlanner) read(ctx context.Context, details api.Details, number int, whole bool) (read baseVersion, err error) {
	summary, _ := details.Version(number)
	read = baseVersion{number: number, comment: summary.Comment, locked: !summary.Editable()}
	if !whole {
		read.content, err = version.ReadVersion(ctx, p.Client, p.prior, details, number, p.owned, p.planned.Ignore)
		return read, err
	}
	if read.whole, err = version.ReadWhole(ctx, p.Client, p.prior.Version(number), details.VersionDetails(number), p.owned); err == nil {
		read.content = version.CompleteFromState(p.prior, read.whole, p.details)
	}
	return read, err
}

// changesFrom returns the changes that give a version the wanted objects, but deletes only objects that the plan saw. Any
// other object, of a kind that has just become owned, is left over for the next plan to show.
func (p versionPlanner) changesFrom(base model.Blocks) (changes []model.Change, leftovers bool) {
	inState, ours := p.prior.Expanded(), p.owned.Filter(base)
	inUse := usedConditions(p.owned.AllKinds, p.wanted)
	for _, kind := range p.owned.AllKinds {
		seen, kept := model.ByKey(kind, inState[kind.Name]), model.ByKey(kind, p.wanted[kind.Name])
		ours[kind.Name] = slices.DeleteFunc(ours[kind.Name], func(object catalog.Object) bool {
			if seen[kind.Key(object)] != nil || kept[kind.Key(object)] != nil || !kind.HasNames() {
				return false
			}
			if owner, name, isInline := catalog.InlineOwner(object.Name()); isInline && kind.Name == catalog.Condition {
				// State never shows an inline condition, so no plan could. It is deleted with the next version, unless it is still needed.
				named := func(candidate catalog.Object) bool { return candidate.Name() == name }
				leftover := slices.ContainsFunc(base[owner], named) && !slices.ContainsFunc(inState[owner], named)
				return inUse[object.Name()] || leftover || !p.release.NewVersion
			}
			leftovers = true
			return true
		})
	}
	return model.Diff(p.owned.AllKinds, ours, p.wanted), leftovers
}

func (p versionPlanner) compareWithActive(ctx context.Context, plan versionPlan) (*Comparison, error) {
	kinds := p.owned.AllKinds
	active := model.InitialState(p.prior).Blocks
	delete(active, catalog.Service)
	switch {
	case plan.base.number == p.prior.Active:
		active = plan.base.whole
	case p.prior.Active > 0:
		read, err := p.read(ctx, p.details, p.prior.Active, true)
		if err != nil {
			return nil, err
		}
		active = read.whole
	}
	// With no state to complete them from, both sides get the defaults for what Fastly leaves out.
	released := model.WithChanges(kinds, model.KeepStateOnlyValues(kinds, plan.base.whole, nil), plan.changes)
	changes := model.CompareVersions(kinds, model.KeepStateOnlyValues(kinds, active, nil), released)
	changes = append(changes, model.Where(plan.changes, func(change model.Change) bool { return change.Action == model.Undecided })...)
	return &Comparison{Active: p.prior.Active, Base: plan.base.number, Changes: changes}, nil
}

// withListedComments returns the wanted objects, with each listed domain as a block that has the comment to keep. That is the one
// in the base, or in the active version if a draft has dropped the domain. An unfinished draft has no say in it.
func (p versionPlanner) withListedComments(base model.Blocks) model.Blocks {
	if !p.planned.ListsDomains {
		return p.wanted
	}
	kind, wanted := model.DomainKind(), p.wanted.Clone()
	active, _ := version.ObjectsInDetails(kind, p.details.VersionDetails(p.prior.Active))
	existing := model.ByKey(kind, slices.Concat(active, base[kind.Name]))
	for i, domain := range wanted[kind.Name] {
		if model.IsListed(domain) && model.HasKnownName(kind, domain) {
			wanted[kind.Name][i] = catalog.Object{catalog.NameField: domain[catalog.NameField], model.DomainComment: existing[kind.Key(domain)][model.DomainComment]}
		}
	}
	return wanted
}

// usedConditions returns the names of the conditions that any object refers to.
func usedConditions(kinds catalog.Kinds, content model.Blocks) map[string]bool {
	names := map[string]bool{}
	for kind, object := range content.Each(kinds) {
		for field := range model.EachField(kind.Fields) {
			if field.RefersTo == catalog.Condition {
				names[object[field.Name].Text] = true
			}
		}
	}
	return names
}
