package api

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"terraform-provider-fastly/fastly/internal/emulator"
)

// startBlockedWrite leaves a write to the account's service in flight until finish is called.
func (a *account) startBlockedWrite() (finish func()) {
	arrived, proceed, done := make(chan struct{}), make(chan struct{}), make(chan error)
	a.Inject(func(emulator.Request) *emulator.Fault {
		a.Inject(nil)
		close(arrived)
		<-proceed
		return nil
	})
	go func() { done <- a.rename("held") }()
	<-arrived
	return func() {
		close(proceed)
		assert.NoError(a.t, <-done)
	}
}

func TestWritesToOneServiceNeverOverlap(t *testing.T) {
	a := newAccount(t, emulator.Options{})
	a.Inject(func(emulator.Request) *emulator.Fault {
		time.Sleep(time.Millisecond) // This gives another write the time to overlap.
		return nil
	})
	var group errgroup.Group
	for range 20 {
		group.Go(func() error { return a.rename("new") })
	}
	require.NoError(t, group.Wait())
	assert.Zero(t, a.Overlaps())
}

func TestWriteHoldsUpOnlyWritesToItsService(t *testing.T) {
	a := newAccount(t, emulator.Options{})
	defer a.startBlockedWrite()()
	assert.NoError(t, a.read())
	assert.NoError(t, a.client.UpdateService(t.Context(), a.addService("other"), "new", ""))

	a.ResetRequests()
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	err := a.client.Delete(ctx, Request{Path: "/rate-limiters/id", Service: a.v1.Service})
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	assert.Empty(t, a.Requests())
}

// waitingContext calls onWait when its Done channel is asked for, which happens just before a caller blocks.
type waitingContext struct {
	context.Context
	onWait func()
}

func (w waitingContext) Done() <-chan struct{} {
	w.onWait()
	return w.Context.Done()
}

func TestActivationKeepsAHotfixMadeWhileItQueued(t *testing.T) {
	a := newAccount(t, emulator.Options{})
	finish := a.startBlockedWrite()
	ctx := waitingContext{t.Context(), sync.OnceFunc(func() {
		a.activateHotfix()
		finish()
	})}
	a.requireActiveVersionChanged(a.client.Activate(ctx, a.v1, 0))
}

func TestReadsAreParallelAndBounded(t *testing.T) {
	a := newAccount(t, emulator.Options{})
	var arrivals atomic.Int64
	full, proceed := make(chan struct{}), make(chan struct{})
	a.Inject(func(emulator.Request) *emulator.Fault {
		if arrivals.Add(1) == maxParallelRequests {
			close(full)
		}
		<-proceed
		return nil
	})
	var group errgroup.Group
	for range maxParallelRequests {
		group.Go(a.read)
	}
	<-full

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	file := new(trackedFile)
	err := a.client.Do(ctx, Request{Method: http.MethodPut, Path: a.v1.Path("package"), Upload: file.upload("")}, nil)
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	assert.EqualValues(t, maxParallelRequests, arrivals.Load())
	assert.Zero(t, file.open.Load(), "the unsent upload's file is still open")

	close(proceed)
	assert.NoError(t, group.Wait())
}
