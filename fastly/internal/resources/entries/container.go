package entries

import (
	"context"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// container identifies a dictionary, an ACL, a dynamic snippet or a store. A part that is not known yet is empty.
type container struct {
	service string // It is also empty for a store, which belongs to the account.
	id      string
}

// containerType says how a resource names its container.
type containerType struct {
	noun       string // It names the container in messages, as in "the dictionary".
	idArgument string
	// collection is the path segment under which a service version lists such containers. It is empty for a store.
	collection string
	// storeType is the resource type of a store.
	storeType string
	// path returns the API path of the container's entries.
	path func(container) string
}

func (t containerType) isKnown(c container) bool {
	return c.id != "" && (t.collection == "" || c.service != "")
}

// usage says which versions use a container.
type usage struct {
	active, staged bool
	// retired is true if a service has dropped the container, so that only a rollback would use it again.
	retired bool
}

// isStillNeeded reports whether a rollback would read the old container, or some traffic does because the new one has not reached it.
func (t containerType) isStillNeeded(ctx context.Context, client *api.Client, old, next container) (bool, error) {
	before, err := t.usageOf(ctx, client, old)
	if err != nil || !before.active && !before.staged {
		return before.retired, err
	}
	after, err := t.usageOf(ctx, client, next)
	return !after.active && (before.active || !after.staged), err
}

func (t containerType) usageOf(ctx context.Context, client *api.Client, c container) (usage, error) {
	if t.collection == "" {
		links, err := client.StoreLinks(ctx, c.id)
		return usage{active: len(links.Active) > 0, staged: len(links.Staged) > 0}, crud.MaskNotFound(err)
	}
	details, err := client.Details(ctx, c.service, 0)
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
		if err := client.Get(ctx, api.VersionRef{Service: c.service, Number: version}.Path(t.collection), &all); err != nil {
			return usage{}, crud.MaskNotFound(err)
		}
		has[version] = slices.Contains(all, listed{c.id})
	}
	active, staged := has[details.ActiveVersion()], has[details.StagedVersion()]
	return usage{active: active, staged: staged, retired: !active && !staged && !has[details.LatestVersion()]}, nil
}
