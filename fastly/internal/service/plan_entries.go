package service

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

const forceDestroy = "force_destroy"

// entriesAtRisk is a dictionary or an ACL that a change drops without force_destroy.
type entriesAtRisk struct {
	Change
	// version has the dictionary or the ACL.
	version api.VersionRef
	// onlyInActive is true if the version in state no longer has it, so that there is no block in which to set force_destroy.
	onlyInActive bool
	// pinned is true if it belongs to a pinned resource, which has no block either.
	pinned bool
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
	risks := droppedFrom(prior.version(prior.Cloned), changes)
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

// droppedIDs returns the IDs of the dictionaries and ACLs that the selected changes drop.
func droppedIDs(changes []Change, selected func(Change) bool) (ids []string) {
	for _, change := range changes {
		if dropsEntries(change) && selected(change) {
			ids = append(ids, contentsID(change.Kind, change.Before))
		}
	}
	return ids
}

// warnOfEntriesAtRisk is the plan's check. It cannot refuse entries that it sees, because the same apply may first
// destroy the resource that manages them. A write-only dictionary is never known to be empty, so that is refused now.
func (e Engine) warnOfEntriesAtRisk(ctx context.Context, prior, planned State, changes, inProduction []Change) error {
	risks := risksOf(prior, planned, changes, inProduction)
	if slices.ContainsFunc(risks, func(risk entriesAtRisk) bool { return isWriteOnly(risk.Before) }) {
		return e.refuseIfNotEmpty(ctx, risks)
	}
	found, err := e.findEntries(ctx, risks)
	if refusal := found.err(); refusal != nil {
		e.Warn("The apply will fail if these entries remain", refusal.Error()+
			"\n\nIf this apply destroys the resource that manages all of the entries, it will succeed. Otherwise it stops before it changes the service. "+
			"A resource that only follows a renamed block moves its entries too late for that.")
	}
	return err
}

func (e Engine) refuseIfNotEmpty(ctx context.Context, risks []entriesAtRisk) error {
	found, err := e.findEntries(ctx, risks)
	if err != nil {
		return err
	}
	return found.err()
}

// findEntries returns a problem for each dictionary or ACL that is not empty.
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
		case risk.Action == Recreate:
			found.add(label, "it would be recreated, and %s: undo the change that recreates it, or set force_destroy = true to drop them", reasons[i])
		case risk.pinned:
			found.add(label, "it would be removed, and %s. If a list under count has shifted, use for_each and moved blocks instead. "+
				"To drop them, set force_destroy = true and apply that first", reasons[i])
		default:
			found.add(label, "it would be removed, and %s: keep the block under its name, or set force_destroy = true in it and apply that first", reasons[i])
		}
	}
	return found, nil
}

func isWriteOnly(dictionary catalog.Object) bool { return dictionary["write_only"].Bool }

// describeEntries says what dropping a dictionary or an ACL would lose. It returns "" if there is nothing to lose.
func (e Engine) describeEntries(ctx context.Context, version api.VersionRef, kind *catalog.Kind, container catalog.Object) (string, error) {
	id := contentsID(kind, container)
	if isWriteOnly(container) {
		return "it is write-only, so it may have items", nil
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

// dropsEntries returns true for a change that deletes or recreates a dictionary or an ACL.
func dropsEntries(change Change) bool {
	return (change.Action == Delete || change.Action == Recreate) && change.Kind.Fields.Get(forceDestroy) != nil
}

// allowsDestroy is true if force_destroy is set in state or in the configuration, or may be once it is known.
func allowsDestroy(change Change) bool {
	return change.Before[forceDestroy].Bool || !change.After[forceDestroy].Empty()
}
