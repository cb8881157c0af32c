package service

import (
	"context"
	"fmt"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
)

// An unfinished draft saves writes, and changes nothing else. What an apply releases, and all that it checks first, follows
// from the base and the plan as if there were no such draft. The draft is used only if it can become that same version.

// continuation is how an apply finishes an unfinished draft.
type continuation struct {
	draft baseVersion
	// clones is true if the draft is locked or staged, so that what remains has to go to a clone of it.
	clones    bool
	remaining []model.Change
	// recreated has, by ObjectKey, the fields that the catalog lacks of the objects that were deleted and not yet created again.
	recreated map[string]api.Record
}

// planContinuation returns nil if the apply starts afresh. It then also returns why, if there is an unfinished draft.
func (p versionPlanner) planContinuation(ctx context.Context, plan versionPlan) (_ *continuation, whyNot string, err error) {
	unfinished, fresh := p.prior.Private.Unfinished, model.VersionedChanges(plan.changes)
	summary, exists := p.details.Version(unfinished.Version)
	c := &continuation{draft: plan.base, remaining: fresh, clones: !summary.Editable() || p.details.StagedVersion() == unfinished.Version}
	switch {
	case !exists:
		return nil, "", nil
	case unfinished.IsFirstVersion() && unfinished.Version == plan.base.number:
		if c.remaining = p.withRewrites(c.draft.content, fresh); c.clones && len(c.remaining) == 0 {
			// The version in state is released as it is, like any other that needs no change.
			return nil, "", nil
		}
		return c, "", nil
	case len(fresh) == 0, unfinished.Version == plan.base.number:
		return nil, "", nil
	case unfinished.Base != plan.base.number:
		return nil, fmt.Sprintf("it is a clone of version %d, and this apply starts from version %d", unfinished.Base, plan.base.number), nil
	}
	if plan.base.whole == nil {
		if plan.base.whole, err = version.ReadWhole(ctx, p.Client, p.prior.Version(plan.base.number), p.details.VersionDetails(plan.base.number), p.owned); err != nil {
			return nil, "", err
		}
	}
	details, err := version.ReadDetails(ctx, p.Client, model.State{ID: p.prior.ID, Type: p.prior.Type, Cloned: unfinished.Version})
	if err != nil {
		return nil, "", err
	}
	if c.draft, err = p.read(ctx, details, unfinished.Version, true); err != nil {
		return nil, "", err
	}
	unfinished.AddSentValues(p.owned.AllKinds, c.draft.content, c.draft.whole)
	if whyNot, err = p.planRemaining(ctx, plan, c); err != nil || whyNot != "" {
		return nil, whyNot, err
	}
	return c, "", nil
}

// planRemaining works out what is left to write to a clone, or says why that would not give the version that is planned.
func (p versionPlanner) planRemaining(ctx context.Context, plan versionPlan, c *continuation) (whyNot string, err error) {
	kinds, base := p.owned.AllKinds, plan.base
	planned := map[string]model.Action{}
	for _, change := range plan.changes {
		planned[model.ObjectKey(change.Kind, change.Object())] = change.Action
	}
	_, restOfBase := p.split(base.whole, base.whole, planned)
	_, restOfDraft := p.split(c.draft.whole, base.whole, planned)
	if differences := model.CompareVersions(kinds, restOfBase, restOfDraft); differences != nil {
		return fmt.Sprintf("it differs from version %d in %s, which this plan does not change", base.number, model.Label(differences[0].Kind, differences[0].Object())), nil
	}
	halfRecreated, lost := p.findLostObject(base.whole, c.draft.whole, planned)
	if lost != "" {
		return fmt.Sprintf("it has lost the %s of version %d", lost, base.number), nil
	}

	added := addedContents(kinds, base.whole, c.draft.content)
	if err := version.ReadSnippets(ctx, p.Client, p.prior.ID, added[catalog.DynamicSnippet]); err != nil {
		return "", err
	}
	ours, _ := p.split(c.draft.content, base.whole, planned)
	remaining := model.Diff(kinds, ours, p.wanted)
	inBase := model.IndexOf(kinds, base.whole)
	for i, change := range remaining {
		if change.Action == model.Recreate && inBase.ObjectOf(change) != nil && planned[model.ObjectKey(change.Kind, change.After)] != model.Recreate {
			return fmt.Sprintf("%s would have to be recreated in it", model.Label(change.Kind, change.After)), nil
		}
		// New content would otherwise be written after the activation, and the old would be live until then.
		if change.Kind.Name == catalog.DynamicSnippet && change.Touches(model.SnippetContent) && model.ByKey(change.Kind, added[change.Kind.Name])[change.Kind.Key(change.After)] != nil {
			remaining[i].Action, remaining[i].DeleteFirst = model.Recreate, true
		}
	}
	c.remaining = p.withRewrites(ours, model.VersionedChanges(remaining))
	if writesOf(c.remaining) > writesOf(model.VersionedChanges(plan.changes)) {
		return "a new clone needs fewer writes", nil
	}
	if whyNot, err = p.findNewEntries(ctx, c, added); err != nil || whyNot != "" {
		return whyNot, err
	}
	if whyNot, err = p.findEditBeyondCatalog(ctx, base, c.draft); err != nil || whyNot != "" {
		return whyNot, err
	}
	c.recreated, err = (&version.Version{Client: p.Client, VersionRef: p.prior.Version(base.number)}).ListFieldsNotInCatalog(ctx, halfRecreated, version.EveryField)
	return "", err
}

// split divides a version's objects into those that the apply gives their planned form or deletes, and the rest, which it has
// to leave as the base has them. An owned object that only the draft has is deleted: the configuration may have had it before.
func (p versionPlanner) split(content, base model.Blocks, planned map[string]model.Action) (ours, rest model.Blocks) {
	ours, rest = model.Blocks{}, model.Blocks{}
	for _, kind := range p.owned.AllKinds {
		wanted, inBase := model.ByKey(kind, p.wanted[kind.Name]), model.ByKey(kind, base[kind.Name])
		undecided := model.HasUnknownNames(kind, p.wanted[kind.Name])
		for _, object := range content[kind.Name] {
			key, side := kind.Key(object), rest
			deletable := kind.HasNames() && p.owned.Has(kind, object) && (inBase[key] == nil || undecided)
			if wanted[key] != nil || deletable || planned[model.ObjectKey(kind, object)] == model.Delete {
				side = ours
			}
			side[kind.Name] = append(side[kind.Name], object)
		}
	}
	return ours, rest
}

// findLostObject names an object that the plan keeps, and that the draft lacks or has with another ID. Creating it again would
// not bring back its contents, or a key that Fastly withholds. It also returns the kinds that have a recreate half done.
func (p versionPlanner) findLostObject(base, draft model.Blocks, planned map[string]model.Action) (halfRecreated catalog.Kinds, lost string) {
	for _, kind := range p.owned.AllKinds {
		// A domain has nothing but its name and its comment.
		if !kind.HasNames() || kind.Name == catalog.Domain {
			continue
		}
		wanted, inDraft, id := model.ByKey(kind, p.wanted[kind.Name]), model.ByKey(kind, draft[kind.Name]), model.IDField(kind)
		for _, object := range base[kind.Name] {
			switch now := inDraft[kind.Key(object)]; {
			case wanted[kind.Key(object)] == nil:
			case planned[model.ObjectKey(kind, object)] == model.Recreate:
				if now == nil && !slices.Contains(halfRecreated, kind) {
					halfRecreated = append(halfRecreated, kind)
				}
			case now == nil, id != nil && !id.ChangesOnClone && now[id.Name].Text != object[id.Name].Text:
				return nil, model.Label(kind, object)
			}
		}
	}
	return halfRecreated, ""
}

// addedContents returns the draft's dictionaries, ACLs and dynamic snippets whose IDs the base does not have.
func addedContents(kinds catalog.Kinds, base, draft model.Blocks) model.Blocks {
	added := model.Blocks{}
	for _, kind := range model.Where(kinds, model.HasContents) {
		inBase := model.ByKey(kind, base[kind.Name])
		added[kind.Name] = model.Where(draft[kind.Name], func(object catalog.Object) bool {
			return model.ContentsID(kind, object) != model.ContentsID(kind, inBase[kind.Key(object)])
		})
	}
	return added
}

// findNewEntries looks for entries in the dictionaries and ACLs that only the draft has. The plan shows those as new and
// empty, or not at all. A write-only dictionary cannot be looked into, so that only counts if it would be dropped.
func (p versionPlanner) findNewEntries(ctx context.Context, c *continuation, added model.Blocks) (whyNot string, err error) {
	dropped := model.DroppedIDs(c.remaining)
	kinds := model.Where(p.owned.AllKinds, func(kind *catalog.Kind) bool { return kind.Name == catalog.Dictionary || kind.Name == catalog.ACL })
	for kind, object := range added.Each(kinds) {
		if model.IsWriteOnly(object) && !slices.Contains(dropped, model.ContentsID(kind, object)) {
			continue
		}
		if reason, err := version.DescribeEntries(ctx, p.Client, p.prior.Version(c.draft.number), kind, object); err != nil || reason != "" {
			return fmt.Sprintf("%s is new in it, and %s", kind.Label(object), reason), err
		}
	}
	return "", nil
}

func (p versionPlanner) findEditBeyondCatalog(ctx context.Context, base, draft baseVersion) (whyNot string, err error) {
	check := func(read baseVersion, recorded string) (string, error) {
		v := &version.Version{Client: p.Client, VersionRef: p.prior.Version(read.number)}
		if digest, err := v.DigestBeyondCatalog(ctx, p.owned.AllKinds, read.whole); err != nil || digest != recorded {
			return fmt.Sprintf("version %d has changed in a setting that the configuration does not give", read.number), err
		}
		return "", nil
	}
	unfinished := p.prior.Private.Unfinished
	if whyNot, err = check(draft, unfinished.Digest); err != nil || whyNot != "" || unfinished.BaseDigest == "" {
		return whyNot, err
	}
	return check(base, unfinished.BaseDigest)
}

// withRewrites adds the changes that UnfinishedDraft.Rewrite asks for.
func (p versionPlanner) withRewrites(content model.Blocks, changes []model.Change) []model.Change {
	rewrite := p.prior.Private.Unfinished.Rewrite
	for _, kind := range p.owned.AllKinds {
		wanted := model.ByKey(kind, p.wanted[kind.Name])
		for _, object := range content[kind.Name] {
			key, after := model.ObjectKey(kind, object), wanted[kind.Key(object)]
			isChangeOfObject := func(change model.Change) bool { return model.ObjectKey(change.Kind, change.Object()) == key }
			if slices.Contains(rewrite, key) && after != nil && !slices.ContainsFunc(changes, isChangeOfObject) {
				changes = append(changes, model.Change{Kind: kind, Action: model.Update, Before: object, After: after})
			}
		}
	}
	return changes
}
