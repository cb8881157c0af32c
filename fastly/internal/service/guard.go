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

// Guard refuses changes that would lose the entries of a dictionary or an ACL, which no earlier version can bring back.
func (a Account) Guard(ctx context.Context, base api.VersionRef, changes []Change) error {
	risky := slices.DeleteFunc(slices.Clone(changes), func(change Change) bool {
		drops := change.Action == Delete || change.Action == Recreate
		return !drops || change.Kind.Fields.Get(forceDestroy) == nil || change.Before[forceDestroy].Bool || !change.After[forceDestroy].Empty()
	})
	reasons, err := inParallel(ctx, risky, func(ctx context.Context, change Change) (string, error) {
		reason, err := a.atStake(ctx, base, change.Kind, change.Before)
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
			found.add(change.Kind.Label(change.Before), "it would be %s, and %s: apply force_destroy = true on its block first, or keep it",
				map[Action]string{Delete: "removed", Recreate: "recreated"}[change.Action], reasons[i])
		}
	}
	return found.err()
}

// atStake says what deleting a container would lose, or nothing if it is empty.
func (a Account) atStake(ctx context.Context, base api.VersionRef, kind *catalog.Kind, container catalog.Object) (string, error) {
	id := container[idField(kind).Name].Text
	if container["write_only"].Bool {
		return "it is write-only, so it may have items", nil
	}
	if kind.Name == catalog.ACL {
		var entries []api.Record
		request := api.Request{Path: api.Path("service", base.Service, "acl", id, "entries"), Query: url.Values{"per_page": {"1"}}}
		if err := a.Client.Do(ctx, request, &entries); err != nil || len(entries) == 0 {
			return "", err
		}
		return "it has entries", nil
	}
	var info struct {
		Items *api.Int `json:"item_count"`
	}
	request := api.Request{Path: base.Path("dictionary", id, "info"), Verify: func() error { return api.Expect(info.Items != nil, "the number of items") }}
	if err := a.Client.Do(ctx, request, &info); err != nil || *info.Items == 0 {
		return "", err
	}
	return "it has items", nil
}
