package entries

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/parallel"
	"terraform-provider-fastly/fastly/internal/resources/configured"
	"terraform-provider-fastly/fastly/internal/resources/entries/container"
	"terraform-provider-fastly/fastly/internal/resources/entries/contents"
)

// remote is one container at Fastly, for the length of one operation.
type remote struct {
	*resourceType
	client *api.Client
	in     container.Ref
	// names holds the resource's own entries. A listed entry that is one of them in another spelling gets its identity.
	names contents.Entries
	// current is what the container held at the last read. A type that reads keys one by one has only those that were asked for.
	current contents.Entries
	// writeOnly is set for a dictionary that cannot be read, so that current comes only from state and from this operation's writes.
	writeOnly bool
	infoPath  string // It is set with writeOnly.
	// isRead is true if current is what Fastly has shown in this run.
	isRead bool
	// willWrite is true in an apply, which relies on no earlier call's word that the container exists or is write-only.
	willWrite bool
}

func (t *resourceType) remote(client *api.Client, in container.Ref, names contents.Entries) *remote {
	return &remote{resourceType: t, client: client, in: in, names: names, current: contents.Entries{}}
}

func (t *resourceType) keysIn(ctx context.Context, client *api.Client, storeID string) ([]string, error) {
	listed, err := t.list(ctx, t.remote(client, container.Ref{ID: storeID}, nil), nil)
	return crud.Map(listed, func(e contents.Entry) string { return t.Normalize(contents.Entry{Key: e.Key}).Key }), err
}

// whileCheckingService runs read, and fails with crud.ErrGone if the container's service is deleted, because Fastly may still serve its contents.
// The service's error comes first, because a 404 for the container proves nothing if the token cannot see the service.
func (r *remote) whileCheckingService(ctx context.Context, read func(context.Context) error) error {
	if r.in.Service == "" {
		return read(ctx)
	}
	// A write-only dictionary shows the same to each of its items, so the refreshes and plans of one run share a look at it.
	if !r.willWrite && r.recallWriteOnly(ctx) {
		return nil
	}
	var readErr error
	serviceErr := parallel.Run(ctx,
		func(ctx context.Context) error { return crud.CheckService(ctx, r.client, r.in.Service) },
		func(ctx context.Context) error {
			readErr = read(ctx)
			return nil
		})
	err := cmp.Or(serviceErr, readErr)
	if err == nil && r.writeOnly {
		configured.From(ctx).WriteOnlyDictionaries.Store(r.in, r.infoPath)
	}
	return err
}

// recallWriteOnly sets writeOnly, and returns true, if an earlier call has found the container to be a write-only dictionary.
func (r *remote) recallWriteOnly(ctx context.Context) bool {
	infoPath, found := configured.From(ctx).WriteOnlyDictionaries.Load(r.in)
	if found {
		r.writeOnly, r.infoPath = true, infoPath.(string)
	}
	return found
}

// open reads the container, and doubts a read that lacks any of expected. Believing a stale list would skip a delete, or drop from state a key that is still live.
// A list of the whole container that this remote has already read serves again, unless it is in doubt.
func (r *remote) open(ctx context.Context, keys, expected contents.Entries) error {
	doubted := func() contents.Entries { return r.MissingOrChanged(expected, r.current).Where(r.isContradicted) }
	if r.isRead && !r.readsByKey() && (r.writeOnly || len(doubted()) == 0) {
		return nil
	}
	err := r.whileCheckingService(ctx, func(ctx context.Context) error { return r.loadUntilSure(ctx, staleReadWaits, keys, doubted) })
	r.isRead = err == nil
	return err
}

// loadUntilSure loads keys, and then again while some are doubted. A type that reads keys one by one asks only for those.
func (r *remote) loadUntilSure(ctx context.Context, waits []time.Duration, keys contents.Entries, doubted func() contents.Entries) error {
	var confirmed contents.Entries
	return r.reread(ctx, waits, func() (bool, error) {
		if err := r.load(ctx, keys); err != nil || r.writeOnly {
			return true, err
		}
		maps.Copy(r.current, confirmed)
		if keys = doubted(); r.readsByKey() {
			confirmed = r.current.Without(keys)
		}
		return len(keys) == 0, nil
	})
}

// isContradicted is for an entry that the last read did not confirm. It is false if the entry is there, but cannot be compared.
func (r *remote) isContradicted(name string, e contents.Entry) bool {
	current, exists := r.current[name]
	return !exists || !e.IsOpaque && !current.IsOpaque
}

func (r *remote) load(ctx context.Context, keys contents.Entries) error {
	if r.writeOnly {
		return nil
	}
	// A key of the resource's own that a list misses is doubted, and one that it adds is written so that it fails if it exists. An import has no keys yet.
	if r.names != nil {
		ctx = api.WithPagesReadOnce(ctx)
	}
	listed, err := r.list(ctx, r, keys.Identities())
	if err == nil {
		r.current = r.MatchedTo(r.names, r.Index(listed))
	}
	return r.ignoreIfWriteOnly(ctx, err)
}

// existing returns those of all that the container was seen to have.
func (r *remote) existing(all contents.Entries) contents.Entries {
	return all.Where(func(name string, _ contents.Entry) bool { return r.current.Has(name) && !r.current[name].IsVacant })
}

// ignoreIfWriteOnly drops Fastly's refusal to list a dictionary's items if the dictionary is write-only, and then sets writeOnly.
func (r *remote) ignoreIfWriteOnly(ctx context.Context, refusal error) error {
	failure, refused := errors.AsType[*api.Error](refusal)
	if !refused || r.Collection != "dictionary" || failure.Status/100 != 4 {
		return refusal
	}
	// Fastly still refuses, for a reason that is known. After a 404, the dictionary may have gone since.
	if !api.IsNotFound(refusal) && r.recallWriteOnly(ctx) {
		return nil
	}
	details, err := r.client.Details(ctx, r.in.Service, 0)
	if err != nil {
		return crud.MaskNotFound(err)
	}
	type dictionary struct {
		ID        string
		WriteOnly bool `json:"write_only"`
	}
	versions := []int{details.ActiveVersion(), details.LatestVersion()}
	// A dictionary keeps its items after it is removed from those two versions, so older ones are searched too.
	// That is skipped after a 404, which most likely means that the dictionary is gone.
	for version := details.LatestVersion() - 1; version > 0 && !api.IsNotFound(refusal); version-- {
		versions = append(versions, version)
	}
	for _, version := range slices.DeleteFunc(versions, func(version int) bool { return version == 0 }) {
		var dictionaries []dictionary
		if err := r.client.Get(ctx, api.VersionRef{Service: r.in.Service, Number: version}.Path("dictionary"), &dictionaries); err != nil {
			return crud.MaskNotFound(err)
		}
		if r.writeOnly = slices.Contains(dictionaries, dictionary{r.in.ID, true}); r.writeOnly {
			r.infoPath = api.VersionRef{Service: r.in.Service, Number: version}.Path("dictionary", r.in.ID, "info")
			return nil
		}
		if slices.Contains(dictionaries, dictionary{r.in.ID, false}) {
			break
		}
	}
	return refusal
}

// These are the waits between reads, in multiples of the client's RetryWait. The first come to over a second, for an answer from an
// older copy. The second come to over 30 seconds, for a batch that Fastly applies later.
var (
	staleReadWaits    = []time.Duration{1, 4}
	delayedWriteWaits = []time.Duration{1, 2, 4, 8, 8, 8, 16, 16, 16, 16, 32}
)

// reread calls read until its result is as expected or the waits are over. A 404 is doubted too. The last result stands.
func (r *remote) reread(ctx context.Context, waits []time.Duration, read func() (asExpected bool, err error)) error {
	for ; ; waits = waits[1:] {
		asExpected, err := read()
		if err == nil && asExpected || err != nil && !api.IsNotFound(err) || len(waits) == 0 {
			return err
		}
		if api.Sleep(ctx, waits[0]*r.client.RetryWait()) != nil {
			return fmt.Errorf("waiting to read again: %w", errors.Join(ctx.Err(), crud.MaskNotFound(err)))
		}
	}
}
