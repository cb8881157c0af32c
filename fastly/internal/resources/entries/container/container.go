// Package container identifies the dictionary, ACL, dynamic snippet or store that holds entries, and finds out whether
// traffic or a rollback still needs it.
package container

import (
	"context"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// Ref identifies a dictionary, an ACL, a dynamic snippet or a store. A part that is not known yet is empty.
type Ref struct {
	Service string // It is also empty for a store, which belongs to the account.
	ID      string
}

// Type says how a resource names its container.
type Type struct {
	Noun       string // It names the container in messages, as in "the dictionary".
	IDArgument string
	// Collection is the path segment under which a service version lists such containers. It is empty for a store.
	Collection string
	// StoreType is the resource type of a store.
	StoreType string
	// Path returns the API path of the container's entries.
	Path func(Ref) string
}

// IsKnown reports whether c has every part that a container of this type needs.
func (t Type) IsKnown(c Ref) bool {
	return c.ID != "" && (t.Collection == "" || c.Service != "")
}

// usage says which versions use a container.
type usage struct {
	active, staged bool
	// retired is true if a service has dropped the container, so that only a rollback would use it again.
	retired bool
}

// IsStillNeeded reports whether a rollback would read the old container, or some traffic does because the new one has not reached it.
func (t Type) IsStillNeeded(ctx context.Context, client *api.Client, old, next Ref) (bool, error) {
	before, err := t.usageOf(ctx, client, old)
	if err != nil || !before.active && !before.staged {
		return before.retired, err
	}
	after, err := t.usageOf(ctx, client, next)
	return !after.active && (before.active || !after.staged), err
}

func (t Type) usageOf(ctx context.Context, client *api.Client, c Ref) (usage, error) {
	if t.Collection == "" {
		links, err := client.StoreLinks(ctx, c.ID)
		return usage{active: len(links.Active) > 0, staged: len(links.Staged) > 0}, crud.MaskNotFound(err)
	}
	details, err := client.Details(ctx, c.Service, 0)
	if err != nil || details.Deleted() {
		return usage{}, crud.MaskNotFound(err)
	}
	type listed struct{ ID string }
	has := map[int]bool{0: false}
	for _, version := range []int{details.ActiveVersion(), details.StagedVersion(), details.LatestVersion()} {
		if _, read := has[version]; read {
			continue
		}
		var all []listed
		if err := client.Get(ctx, api.VersionRef{Service: c.Service, Number: version}.Path(t.Collection), &all); err != nil {
			return usage{}, crud.MaskNotFound(err)
		}
		has[version] = slices.Contains(all, listed{c.ID})
	}
	active, staged := has[details.ActiveVersion()], has[details.StagedVersion()]
	return usage{active: active, staged: staged, retired: !active && !staged && !has[details.LatestVersion()]}, nil
}
