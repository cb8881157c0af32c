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

// CheckEntriesSurvive refuses changes that would lose the entries of a dictionary or an ACL, which no earlier version can bring back.
func (e Engine) CheckEntriesSurvive(ctx context.Context, base api.VersionRef, changes []Change) error {
	risky := slices.DeleteFunc(slices.Clone(changes), func(change Change) bool {
		return !dropsEntries(change) || allowsDestroy(change)
	})
	reasons, err := inParallel(ctx, risky, func(ctx context.Context, change Change) (string, error) {
		reason, err := e.describeEntries(ctx, base, change.Kind, change.Before)
		if err != nil {
			return "", fmt.Errorf("looking for entries in %s: %w", change.Kind.Label(change.Before), err)
		}
		return reason, nil
	})
	if err != nil {
		return err
	}
	var found problems
	for i, change := range risky {
		if reasons[i] != "" {
			found.add(change.Kind.Label(change.Before), "it would be %s, and %s: keep the block, or set force_destroy = true in it and apply that first",
				map[Action]string{Delete: "removed", Recreate: "recreated"}[change.Action], reasons[i])
		}
	}
	return found.err()
}

// describeEntries says what deleting a dictionary or an ACL would lose. It returns "" if there is nothing to lose.
func (e Engine) describeEntries(ctx context.Context, base api.VersionRef, kind *catalog.Kind, container catalog.Object) (string, error) {
	id := container[idField(kind).Name].Text
	if container["write_only"].Bool {
		return "it is write-only, so it may have items", nil
	}
	if kind.Name == catalog.ACL {
		var entries []api.Record
		request := api.Request{Path: api.Path("service", base.Service, "acl", id, "entries"), Query: url.Values{"per_page": {"1"}}}
		if err := e.Client.Do(ctx, request, &entries); err != nil || len(entries) == 0 {
			return "", err
		}
		return "it has entries", nil
	}
	var info struct {
		Items *api.Int `json:"item_count"`
	}
	request := api.Request{Path: base.Path("dictionary", id, "info"), Verify: func() error { return api.Expect(info.Items != nil, "the number of items") }}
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
