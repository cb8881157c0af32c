package entries

import (
	"context"
	"net/http"
	"slices"
	"time"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// patch sends the batches of a container that takes one as a list of operations in a member of a PATCH.
type patch struct {
	member string
	encode func(context.Context, operation) api.Record
}

func (p patch) request(ctx context.Context, r *remote, batch []operation) api.Request {
	return api.Request{Method: http.MethodPatch, Path: r.Path(r.in), JSON: api.Record{p.member: crud.Map(batch, func(op operation) api.Record { return p.encode(ctx, op) })}}
}

// send repeats a batch after a lost reply only if none of it took effect.
func (p patch) send(ctx context.Context, r *remote, batch []operation) error {
	if r.writeOnly {
		return p.sendUnseen(ctx, r, batch)
	}
	request, tookEffect := p.request(ctx, r, batch), false
	request.TookEffect = func(ctx context.Context) (bool, error) {
		var waits []time.Duration
		if r.isDelayed {
			waits = delayedWriteWaits
		}
		err := r.reread(ctx, waits, func() (bool, error) {
			err := r.load(ctx, nil)
			return r.showsAll(batch), err
		})
		tookEffect = err == nil && slices.ContainsFunc(batch, r.shows)
		return tookEffect, err
	}
	err := r.client.Do(ctx, request, nil)
	if tookEffect && !r.showsAll(batch) {
		return errPartlyApplied
	}
	return err
}

// sendUnseen sends a batch to a write-only dictionary, of which Fastly shows only a digest.
func (p patch) sendUnseen(ctx context.Context, r *remote, batch []operation) error {
	request, tookEffect := p.request(ctx, r, batch), false
	if request.Idempotent = !slices.ContainsFunc(batch, func(op operation) bool { return op.verb == opCreate }); !request.Idempotent {
		before, err := r.digest(ctx)
		if err != nil {
			return err
		}
		request.TookEffect = func(ctx context.Context) (bool, error) {
			after, err := r.digest(ctx)
			tookEffect = err == nil && after != before
			return tookEffect, err
		}
	}
	err := r.client.Do(ctx, request, nil)
	// The dictionary refuses a whole batch that deletes a key that it does not have. Deletes come last in a batch.
	deletesMissingKey := api.IsNotFound(err) && batch[len(batch)-1].verb == opDelete
	switch {
	case deletesMissingKey && len(batch) == 1:
		return nil
	case !deletesMissingKey && !tookEffect:
		return err
	}
	// Any of the creates may have been carried out by now. The batch is halved until each delete of a missing key is alone.
	batch = slices.Clone(batch)
	for i := range batch {
		if batch[i].verb == opCreate {
			batch[i].verb = opUpdate
		}
	}
	for half := range slices.Chunk(batch, (len(batch)+1)/2) {
		if err := p.sendUnseen(ctx, r, half); err != nil {
			return err
		}
	}
	return nil
}

func (r *remote) digest(ctx context.Context) (string, error) {
	var info struct{ Digest string }
	err := r.client.Get(ctx, r.infoPath, &info)
	return info.Digest, crud.MaskNotFound(err)
}
