package service

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/ledger"
)

const forceDestroy = "force_destroy"

// entriesAtRisk is a dictionary, an ACL or a dynamic snippet that a change drops without force_destroy.
type entriesAtRisk struct {
	Change
	// version has the object.
	version api.VersionRef
	// onlyInActive is true if the version in state no longer has it, so that there is no block in which to set force_destroy.
	onlyInActive bool
	// pinned is true if it belongs to a pinned resource, which has no block either.
	pinned bool
	// inUse is true if a plan has found that the active version uses it.
	inUse       bool
	serviceType catalog.ServiceType
}

// checkPinnedEntriesSurvive refuses a pinned resource's changes if they would lose the entries of a dictionary or an ACL.
func (e Engine) checkPinnedEntriesSurvive(ctx context.Context, base api.VersionRef, changes []Change) error {
	risks := droppedFrom(base, changes)
	for i := range risks {
		risks[i].pinned = true
	}
	return e.refuseIfNotEmpty(ctx, risks)
}

func droppedFrom(base api.VersionRef, changes []Change) (risks []entriesAtRisk) {
	for _, change := range changes {
		if dropsEntries(change) && !allowsDestroy(change) {
			risks = append(risks, entriesAtRisk{Change: change, version: base})
		}
	}
	return risks
}

// risksOf returns what the changes drop from the version in state, and what else activating drops from production.
// The first are checked even in a draft, because anyone may activate that draft at Fastly.
func risksOf(prior, planned State, changes, inProduction []Change) []entriesAtRisk {
	risks := droppedFrom(prior.version(prior.Cloned), prior.withDeclaredContent(changes))
	covered := slices.Concat(prior.Private.Discarded, droppedIDs(changes, func(Change) bool { return true }))
	for _, change := range inProduction {
		if !dropsEntries(change) || slices.Contains(covered, contentsID(change.Kind, change.Before)) {
			continue
		}
		if block := byKey(change.Kind, planned.Blocks[change.Kind.Name])[change.Kind.Key(change.Before)]; block[forceDestroy].Empty() {
			risks = append(risks, entriesAtRisk{Change: change, version: prior.version(prior.Active), onlyInActive: true})
		}
	}
	return risks
}

// withDeclaredContent clears, in each dynamic snippet before a change, the content that state has only because it was read.
func (s State) withDeclaredContent(changes []Change) []Change {
	changes = slices.Clone(changes)
	for i, change := range changes {
		if change.Kind.Name == catalog.DynamicSnippet && change.Before != nil && s.Private.isImported(contentKey(change.Kind, change.Before)) {
			changes[i].Before = change.Before.With(snippetContent, catalog.Value{})
		}
	}
	return changes
}

// droppedIDs returns the IDs of the dictionaries, ACLs and dynamic snippets that the selected changes drop.
func droppedIDs(changes []Change, selected func(Change) bool) (ids []string) {
	for _, change := range changes {
		if dropsEntries(change) && selected(change) {
			ids = append(ids, contentsID(change.Kind, change.Before))
		}
	}
	return ids
}

// reviewContents is the plan's check. Terraform destroys the resource that manages an object's contents before it updates the
// service, so live VCL would find the object empty. Only for one that is not in use is the refusal left to the apply.
func (e Engine) reviewContents(ctx context.Context, prior, planned State, changes, inProduction []Change) error {
	inUse, err := e.containersInUse(ctx, prior, slices.Concat(changes, inProduction))
	if err != nil {
		return err
	}
	risks := risksOf(prior, planned, changes, inProduction)
	certain := false
	for i, risk := range risks {
		risks[i].inUse, risks[i].serviceType = inUse[contentsID(risk.Kind, risk.Before)], prior.Type
		certain = certain || isWriteOnly(risk.Before)
	}
	used, err := e.findEntries(ctx, slices.DeleteFunc(slices.Clone(risks), func(risk entriesAtRisk) bool { return !certain && !risk.inUse }))
	if err != nil || used.err() != nil {
		return cmp.Or(err, used.err())
	}
	if err := e.claimLiveContents(prior, changes, inUse); err != nil {
		return err
	}
	unused, err := e.findEntries(ctx, slices.DeleteFunc(risks, func(risk entriesAtRisk) bool { return risk.inUse }))
	if refusal := unused.err(); refusal != nil {
		e.Warn("The apply will fail if these entries remain", refusal.Error()+
			"\n\nIf this apply destroys the resource that manages all of the entries, it will succeed. Otherwise it fails, and they stay. "+
			"To rename a block, add the new one and move the entries in one apply, and remove the old one in the next.")
	}
	return err
}

// claimLiveContents refuses the changes that would empty an object while it is in use.
func (e Engine) claimLiveContents(prior State, changes []Change, inUse map[string]bool) error {
	var found problems
	for _, change := range changes {
		switch label := change.Kind.Label(change.Before); {
		case changesContent(change) && change.After[snippetContent].Empty() && !allowsDestroy(change) && prior.Private.isImported(contentKey(change.Kind, change.Before)):
			found.add(label, `content = "" would empty it, and this block has never declared its content: leave content out to keep it, or set force_destroy = true`)
		case dropsEntries(change) && inUse[contentsID(change.Kind, change.Before)]:
			if e.Ledger.Record(ledger.Claim, ledger.LiveContainers, contentsID(change.Kind, change.Before)).Released != nil {
				found.add(label, "the active version uses it, and another resource in this plan would empty it before that version is replaced. %s", stopUsingFirst(change.Kind, prior.Type))
			}
		}
	}
	return found.err()
}

func stopUsingFirst(kind *catalog.Kind, serviceType catalog.ServiceType) string {
	switch {
	case kind.Name == catalog.DynamicSnippet:
		return `Use two applies: first stop using it, with type = "none" and no include, and then remove it`
	case serviceType == catalog.Compute:
		return "The provider cannot see what Compute code uses, so use three applies: stop using it, remove its items, and remove the block"
	}
	return "Use two applies: first stop using it, and then remove it"
}

func (e Engine) refuseIfNotEmpty(ctx context.Context, risks []entriesAtRisk) error {
	found, err := e.findEntries(ctx, risks)
	if err != nil {
		return err
	}
	return found.err()
}

// findEntries returns a problem for each object that has contents to lose.
func (e Engine) findEntries(ctx context.Context, risks []entriesAtRisk) (found problems, err error) {
	reasons, err := inParallel(ctx, risks, func(ctx context.Context, risk entriesAtRisk) (string, error) {
		reason, err := e.describeEntries(ctx, risk.version, risk.Kind, risk.Before)
		if err != nil {
			return "", fmt.Errorf("looking for entries in %s: %w", risk.Kind.Label(risk.Before), err)
		}
		return reason, nil
	})
	if err != nil {
		return found, err
	}
	for i, risk := range risks {
		switch label := risk.Kind.Label(risk.Before); {
		case reasons[i] == "":
		case risk.onlyInActive:
			found.add(label, "the active version %d has it and the version that replaces it would not, and %s. To keep them, add its block. "+
				"To drop them, add the block with force_destroy = true, apply, and then remove it", risk.version.Number, reasons[i])
		case risk.inUse:
			found.add(label, "it would be removed or recreated, the active version uses it, and %s. %s. "+
				"If no resource manages its contents, you can instead set force_destroy = true in it and apply that first", reasons[i], stopUsingFirst(risk.Kind, risk.serviceType))
		case risk.Action == Recreate:
			found.add(label, "it would be recreated, and %s: undo the change that recreates it, or set force_destroy = true to drop them", reasons[i])
		case risk.pinned:
			found.add(label, "it would be removed, and %s. To drop them, set force_destroy = true and apply that first. "+
				"If the resource has only moved, as when a list under count shifts, use a moved block", reasons[i])
		default:
			found.add(label, "it would be removed, and %s: keep the block under its name, or set force_destroy = true in it and apply that first", reasons[i])
		}
	}
	return found, nil
}

func isWriteOnly(dictionary catalog.Object) bool { return dictionary["write_only"].Bool }

// describeEntries says what dropping a dictionary, an ACL or a dynamic snippet would lose. It returns "" if there is nothing to lose.
func (e Engine) describeEntries(ctx context.Context, version api.VersionRef, kind *catalog.Kind, container catalog.Object) (string, error) {
	id := contentsID(kind, container)
	if isWriteOnly(container) {
		return "it is write-only, so it may have items", nil
	}
	if kind.Name == catalog.DynamicSnippet {
		live := maps.Clone(container)
		if err := e.readSnippets(ctx, version.Service, []catalog.Object{live}); err != nil || live[snippetContent].Empty() || sameContent(live, container) {
			return "", err
		}
		return "it has content that its configuration did not declare", nil
	}
	if kind.Name == catalog.ACL {
		var entries []api.Record
		request := api.Request{Path: api.Path("service", version.Service, "acl", id, "entries"), Query: url.Values{"per_page": {"1"}}}
		if err := e.Client.Do(ctx, request, &entries); err != nil || len(entries) == 0 {
			return "", err
		}
		return "it has entries", nil
	}
	var info struct {
		Items *api.Int `json:"item_count"`
	}
	request := api.Request{Path: version.Path("dictionary", id, "info"), Verify: func() error { return api.Expect(info.Items != nil, "the number of items") }}
	if err := e.Client.Do(ctx, request, &info); err != nil || *info.Items == 0 {
		return "", err
	}
	return "it has items", nil
}

// dropsEntries returns true for a change that deletes or recreates a dictionary, an ACL or a dynamic snippet.
func dropsEntries(change Change) bool {
	return (change.Action == Delete || change.Action == Recreate) && hasContents(change.Kind)
}

// allowsDestroy is true if force_destroy is set in state or in the configuration, or may be once it is known.
func allowsDestroy(change Change) bool {
	return change.Before[forceDestroy].Bool || !change.After[forceDestroy].Empty()
}
