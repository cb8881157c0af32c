package service

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// CheckContentsStayInProduction fails if the active version has a dictionary, an ACL or a dynamic snippet that holds anything,
// and the version that is about to replace it does not.
func (e Engine) CheckContentsStayInProduction(ctx context.Context, current api.Service, next int) error {
	active := current.ActiveVersion()
	var lines []string
	for _, kind := range catalog.For(TypeOf(current)) {
		if active == 0 || !hasContents(kind) {
			continue
		}
		leaving, err := e.entriesOnlyIn(ctx, kind, api.VersionRef{Service: current.ID, Number: active}, next)
		if err != nil {
			return err
		}
		lines = append(lines, leaving...)
	}
	if lines == nil {
		return nil
	}
	return fmt.Errorf("the active version %[2]d has these, which may not be empty, and version %[1]d lacks them or has new ones under their names:\n\n  %[3]s\n\n"+
		"To take them out of production, set force_destroy = true in the action. Their contents stay with version %[2]d", next, active, strings.Join(lines, "\n  "))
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
			lines = append(lines, kind.Label(container))
		}
	}
	return lines, nil
}
