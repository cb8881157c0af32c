package service

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// WarnOfEntriesLeavingProduction names the dictionaries and ACLs that have entries, are in the active version, and are not in
// the version that is about to replace it. It never stops the activation, which may be an urgent rollback.
func (e Engine) WarnOfEntriesLeavingProduction(ctx context.Context, current api.Service, next int) {
	active := current.ActiveVersion()
	if active == 0 {
		return
	}
	var lines []string
	for _, kind := range catalog.For(TypeOf(current)) {
		if kind.Fields.Get(forceDestroy) == nil {
			continue
		}
		leaving, err := e.entriesOnlyIn(ctx, kind, api.VersionRef{Service: current.ID, Number: active}, next)
		if err != nil {
			e.Warn("The check for entries that leave production failed", err.Error())
		}
		lines = append(lines, leaving...)
	}
	if lines != nil {
		e.Warn(fmt.Sprintf("Activating version %d takes entries out of production", next), fmt.Sprintf(
			"Version %d of service %s lacks these, which version %d has. Their entries stay with that version, so activate it again to bring them back.\n\n  %s",
			next, current.ID, active, strings.Join(lines, "\n  ")))
	}
}

// entriesOnlyIn compares by ID, because a dictionary that was created again has the same name and none of the items.
func (e Engine) entriesOnlyIn(ctx context.Context, kind *catalog.Kind, active api.VersionRef, next int) (lines []string, err error) {
	live, err := (&version{Engine: e, VersionRef: active}).list(ctx, kind)
	if err != nil || len(live) == 0 {
		return nil, err
	}
	kept, err := (&version{Engine: e, VersionRef: api.VersionRef{Service: active.Service, Number: next}}).list(ctx, kind)
	if err != nil {
		return nil, err
	}
	id := idField(kind).Name
	for _, container := range live {
		if slices.ContainsFunc(kept, func(other catalog.Object) bool { return other[id].Text == container[id].Text }) {
			continue
		}
		if reason, err := e.describeEntries(ctx, active, kind, container); err != nil {
			return lines, err
		} else if reason != "" {
			lines = append(lines, kind.Label(container)+": "+reason)
		}
	}
	return lines, nil
}
