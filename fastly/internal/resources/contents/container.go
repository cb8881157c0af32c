package contents

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/go-cty/cty"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// Container identifies a dictionary, an ACL, a dynamic snippet or a store.
type Container struct {
	Service string `json:"service,omitempty"` // It is empty for a store, which belongs to the account.
	ID      string `json:"id"`
}

// ContainerType says how a resource names its container.
type ContainerType struct {
	Noun       string // It names the container in messages, as in "the dictionary".
	IDArgument string
	// Collection is the path segment under which a service version lists such containers. It is empty for a store.
	Collection string
}

// ContainerIn returns the container that a raw plan or state names. A part that is not known is empty.
func (t ContainerType) ContainerIn(object cty.Value) Container {
	container := Container{ID: crud.KnownString(crud.RawAttribute(object, t.IDArgument))}
	if t.Collection != "" {
		container.Service = crud.KnownString(crud.RawAttribute(object, "service_id"))
	}
	return container
}

// IsUnknownIn reports whether a plan's container is not known until apply.
func (t ContainerType) IsUnknownIn(plan cty.Value) bool {
	return !crud.RawAttribute(plan, t.IDArgument).IsKnown() || t.Collection != "" && !crud.RawAttribute(plan, "service_id").IsKnown()
}

// MayMove reports whether an existing resource is planned to have another container, or one that is not known yet.
func (t ContainerType) MayMove(state, plan cty.Value) bool {
	return !state.IsNull() && t.ContainerIn(state) != t.ContainerIn(plan)
}

// CheckService fails with crud.ErrGone if the container's service is deleted, because Fastly may still serve its contents.
func (c Container) CheckService(ctx context.Context, client *api.Client) error {
	if c.Service == "" {
		return nil
	}
	return crud.CheckService(ctx, client, c.Service)
}

// usage says which versions use a container.
type usage struct {
	active, staged bool
	// retired is true if a service has dropped the container, so that only a rollback would use it again.
	retired bool
}

// stillNeeded reports whether some traffic reads the old container because the new one has not reached it yet.
func stillNeeded(old, next usage) bool {
	return !next.active && (old.active || old.staged && !next.staged)
}

func (t ContainerType) usageOf(ctx context.Context, client *api.Client, container Container) (usage, error) {
	if t.Collection == "" {
		links, err := client.StoreLinks(ctx, container.ID)
		return usage{active: len(links.Active) > 0, staged: len(links.Staged) > 0}, crud.MaskNotFound(err)
	}
	details, err := client.Details(ctx, container.Service, 0)
	if err != nil || details.Deleted() {
		return usage{retired: true}, crud.MaskNotFound(err)
	}
	type listed struct{ ID string }
	has := map[int]bool{0: false}
	for _, version := range []int{details.ActiveVersion(), details.StagedVersion(), details.LatestVersion()} {
		if _, read := has[version]; read {
			continue
		}
		var all []listed
		if err := client.Get(ctx, api.VersionRef{Service: container.Service, Number: version}.Path(t.Collection), &all); err != nil {
			return usage{}, crud.MaskNotFound(err)
		}
		has[version] = slices.Contains(all, listed{container.ID})
	}
	active, staged := has[details.ActiveVersion()], has[details.StagedVersion()]
	return usage{active: active, staged: staged, retired: !active && !staged && !has[details.LatestVersion()]}, nil
}

// Reread calls read until its result is as expected, but at most three times, because Fastly can answer with
// an older copy. A 404 is doubted too. The last result stands.
func Reread(ctx context.Context, read func() (asExpected bool, err error)) error {
	waits := []time.Duration{api.DefaultRetryWait, 4 * api.DefaultRetryWait}
	for {
		asExpected, err := read()
		if err == nil && asExpected || err != nil && !api.IsNotFound(err) || len(waits) == 0 {
			return err
		}
		select {
		case <-time.After(waits[0]):
			waits = waits[1:]
		case <-ctx.Done():
			return fmt.Errorf("waiting to read again: %w", errors.Join(ctx.Err(), crud.MaskNotFound(err)))
		}
	}
}
