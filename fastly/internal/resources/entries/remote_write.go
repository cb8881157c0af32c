package entries

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/resources/entries/contents"
	"terraform-provider-fastly/fastly/internal/shim"
)

const batchSize = 1000

// These are the verbs of Fastly's batches.
const (
	opCreate = "create"
	opUpdate = "update"
	opDelete = "delete"
)

// operation is one write of one entry.
type operation struct {
	verb, identity string
	contents.Entry
}

// errPartlyApplied is what send returns after a lost reply, if the container shows some of the batch.
var errPartlyApplied = errors.New("the reply to a batch was lost, and Fastly has only part of that batch")

// outcome is what became of the operations that were sent, by identity.
type outcome struct {
	done map[string]operation
	// unsettled has those that Fastly may have carried out, or may yet.
	unsettled map[string]operation
}

// operations returns the writes that the container lacks. Deletes come last, so that a successor is there before what it replaces goes.
// Those of added are created, which fails if one exists after all.
func (r *remote) operations(written, added, removed contents.Entries) (all []operation) {
	for _, name := range r.MissingOrChanged(written, r.current).Identities() {
		next := operation{opCreate, name, r.Normalize(written[name])}
		if current, exists := r.current[name]; exists {
			next.verb, next.Key, next.Subnet, next.ID = opUpdate, current.Key, current.Subnet, current.ID
		} else if r.writeOnly && !added.Has(name) {
			next.verb = opUpdate
		}
		all = append(all, next)
	}
	for _, name := range removed.Identities() {
		if r.writeOnly {
			all = append(all, operation{opDelete, name, removed[name]})
		} else if r.current.Has(name) {
			all = append(all, operation{opDelete, name, r.current[name]})
		}
	}
	return all
}

// apply sends operations, and fails unless the container then shows them all. If a batch was applied only in part, it sends the rest.
func (r *remote) apply(ctx context.Context, operations []operation) (outcome, error) {
	result, keys := outcome{map[string]operation{}, map[string]operation{}}, contents.Entries{}
	for _, op := range operations {
		keys[op.identity] = op.Entry
	}
	for len(operations) > 0 {
		accepted, failed, err := r.sendAll(ctx, operations)
		readErr := r.readBack(ctx, keys, accepted, err == nil)
		for _, op := range accepted {
			result.record(op, r.writeOnly || readErr == nil && r.shows(op), true)
		}
		// A refused batch may be applied in part. But a key that it could not create is someone else's, even if the values are equal.
		isKnown := readErr == nil && !r.writeOnly
		for _, op := range failed {
			if !isConflict(err) {
				result.record(op, isKnown && r.shows(op) && (op.verb != opUpdate || !r.current[op.identity].IsOpaque), !isKnown || api.MayHaveTakenEffect(err))
			}
		}
		rest := slices.DeleteFunc(slices.Clone(operations), func(op operation) bool { _, isDone := result.done[op.identity]; return isDone })
		switch {
		case err != nil && (!errors.Is(err, errPartlyApplied) || len(rest) == len(operations)):
			return result, err
		case readErr != nil:
			return result, readErr
		case err == nil && len(rest) > 0:
			return result, r.droppedError(ctx, rest)
		}
		operations = rest
	}
	return result, nil
}

func (r *remote) droppedError(ctx context.Context, dropped []operation) error {
	cause := ""
	if slices.ContainsFunc(dropped, func(op operation) bool { return op.verb == opCreate }) {
		cause = " It may be over a quota."
	}
	return fmt.Errorf("%s %s accepted every change, but still lacks the change to %s when it is read back.%s Apply again to repeat the write",
		r.Noun, r.in.ID, r.describe(ctx, crud.Map(dropped, func(op operation) string { return op.identity })), cause)
}

func (o outcome) record(op operation, isDone, mayBeDone bool) {
	delete(o.unsettled, op.identity)
	if isDone {
		o.done[op.identity] = op
	} else if mayBeDone {
		o.unsettled[op.identity] = op
	}
}

// isConflict recognises the refusal of a create whose key exists. A KV store gives a 412 with no body.
func isConflict(err error) bool {
	failure, ok := errors.AsType[*api.Error](err)
	return ok && (failure.Status == http.StatusConflict || failure.Status == http.StatusPreconditionFailed)
}

// sendAll starts no batch after one has failed, and none of deletes before the others have ended.
func (r *remote) sendAll(ctx context.Context, operations []operation) (accepted, failed []operation, err error) {
	batches := slices.Collect(slices.Chunk(operations, batchSize))
	if r.batches != nil {
		batches = r.batches(operations)
	}
	var mutex sync.Mutex
	var group errgroup.Group
	group.SetLimit(max(r.parallel, 1))
	for i, batch := range batches {
		if i > 0 && batch[0].verb != batches[i-1][0].verb {
			_ = group.Wait() // The batches report through err.
		}
		group.Go(func() error {
			mutex.Lock()
			stopped := err != nil
			mutex.Unlock()
			if stopped {
				return nil
			}
			failure := r.send(r.hiding(ctx, batch), r, batch)
			mutex.Lock()
			defer mutex.Unlock()
			if failure == nil {
				accepted = append(accepted, batch...)
			} else if failed = append(failed, batch...); err == nil || isConflict(failure) {
				err = failure
			}
			return nil
		})
	}
	_ = group.Wait()
	return accepted, failed, err
}

// hiding keeps the values of a batch out of errors, and its keys too unless plans may show them.
func (r *remote) hiding(ctx context.Context, batch []operation) context.Context {
	var hidden []string
	for _, op := range batch {
		if r.form.LargeArguments() != nil || r.Collection == "snippet" {
			hidden = append(hidden, op.Value)
		}
		if !shim.ShowsText(ctx) && r.Collection != "snippet" {
			hidden = append(hidden, op.Key)
		}
	}
	return api.WithSecrets(ctx, append(hidden, writeOnlyValue(ctx))...)
}

// writeOnlyValue reads the configuration, because a write-only argument is in neither the plan nor state.
func writeOnlyValue(ctx context.Context) string {
	return shim.CallFrom(ctx).Config.GetString(contents.ValueArgument, "")
}

// readBack gives Fastly the time that it needs to show what it accepted, unless the apply has failed anyway.
func (r *remote) readBack(ctx context.Context, keys contents.Entries, accepted []operation, waits bool) error {
	patience := staleReadWaits
	if !waits {
		patience = nil
	} else if r.isDelayed {
		patience = delayedWriteWaits
	}
	return r.loadUntilSure(ctx, patience, keys, func() contents.Entries {
		lacking := contents.Entries{}
		for _, op := range accepted {
			if !r.shows(op) {
				lacking[op.identity] = op.Entry
			}
		}
		return lacking
	})
}

func (r *remote) showsAll(operations []operation) bool {
	return !slices.ContainsFunc(operations, func(op operation) bool { return !r.shows(op) })
}

// shows reports whether the last read agrees with an operation.
func (r *remote) shows(op operation) bool {
	current, exists := r.current[op.identity]
	if op.verb == opDelete {
		return !exists || current.IsVacant
	}
	return exists && (current.IsOpaque || r.SameContent(current, op.Entry))
}
