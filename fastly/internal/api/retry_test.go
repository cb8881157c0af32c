package api

import (
	"context"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/emulator"
)

var lostReply = emulator.Fault{Drop: true, AfterEffect: true}

// withEachFault runs test on a fresh account whose first request with this method fails, in every transient way.
func withEachFault(t *testing.T, method string, test func(*testing.T, *account, emulator.Fault)) {
	for name, fault := range map[string]emulator.Fault{
		"429":              {Status: http.StatusTooManyRequests},
		"503":              {Status: http.StatusServiceUnavailable, Body: "<html>"},
		"500 after effect": {Status: http.StatusInternalServerError, AfterEffect: true},
		"dropped":          {Drop: true},
		"lost reply":       lostReply,
	} {
		t.Run(name, func(t *testing.T) {
			a := newAccount(t, emulator.Options{})
			a.failFirst(method, fault)
			test(t, a, fault)
		})
	}
}

// expectedAttempts is how often a write is sent if it is looked up before it is repeated.
func expectedAttempts(fault emulator.Fault) int {
	if fault.AfterEffect {
		return 1
	}
	return 2
}

func TestReadIsRepeated(t *testing.T) {
	withEachFault(t, http.MethodGet, func(t *testing.T, a *account, _ emulator.Fault) {
		require.NoError(t, a.read())
		assert.Len(t, a.Requests(), 2)
	})
}

func TestReadThatBreaksMidwayIsRepeated(t *testing.T) {
	var requests atomic.Int64
	client := newTestClient(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 1 {
			w.Header().Set("Content-Length", "100")
		}
		replyWith(http.StatusOK, "12")(w, r)
	}))
	require.NoError(t, client.Get(t.Context(), "/x", new(Int)))
	assert.EqualValues(t, 2, requests.Load())
}

func TestRetriesAreBounded(t *testing.T) {
	for status, want := range map[int]int{400: 1, 401: 1, 404: 1, 409: 1, 501: 1, 429: 1 + testRetries, 503: 1 + testRetries} {
		a := newAccount(t, emulator.Options{})
		a.failAll(emulator.Fault{Status: status})
		err := a.rename("new")
		reason, _ := Refusal(err, status)
		assert.Contains(t, reason, "Injected fault", status)
		assert.Equal(t, status >= 500, MayHaveTakenEffect(err), status)
		assert.Len(t, a.Requests(), want, status)
	}
}

func TestUnsafeWriteIsRepeatedOnlyAfter429(t *testing.T) {
	withEachFault(t, http.MethodPost, func(t *testing.T, a *account, fault emulator.Fault) {
		err := a.client.Do(t.Context(), Request{Method: http.MethodPost, Path: Path("service", a.v1.Service, "version")}, nil)
		if fault.Status == http.StatusTooManyRequests {
			assert.NoError(t, err)
			return
		}
		assert.True(t, MayHaveTakenEffect(err), err)
		assert.Len(t, a.Requests(), 1)
	})
}

func TestRepeatedCreateCanBeToldFromANameConflict(t *testing.T) {
	a := newAccount(t, emulator.Options{})
	a.failFirst(http.MethodPost, lostReply)
	create := Request{Method: http.MethodPost, Path: a.v1.Path("acl"), Form: Record{"name": "office"}, Idempotent: true}
	for _, repeated := range []bool{true, false} {
		err := a.client.Do(t.Context(), create, nil)
		assert.True(t, IsConflict(err), err)
		assert.Equal(t, repeated, MayHaveTakenEffect(err))
	}
}

func TestDeleteTakes404AsDoneOnlyOnARepeat(t *testing.T) {
	withEachFault(t, http.MethodDelete, func(t *testing.T, a *account, _ emulator.Fault) {
		remove := Request{Path: a.v1.Path("domain", "www.example.com"), RetryNotFound: true}
		require.NoError(t, a.client.Delete(t.Context(), remove))
		assert.Len(t, a.Requests(), 2)
		assert.True(t, IsNotFound(a.client.Delete(t.Context(), remove)))
	})
}

func TestRetryNotFoundGivesUpSoon(t *testing.T) {
	for misses, found := range map[int]bool{notFoundRetries: true, notFoundRetries + 1: false} {
		a := newAccount(t, emulator.Options{})
		a.failFirst(http.MethodGet, slices.Repeat([]emulator.Fault{{Status: http.StatusNotFound}}, misses)...)
		err := a.client.Do(t.Context(), Request{Path: a.v1.Path(), RetryNotFound: true}, nil)
		assert.Equal(t, found, err == nil, err)
	}
}

func TestFailedLookupStopsTheWriteAndSaysWhy(t *testing.T) {
	a := newAccount(t, emulator.Options{})
	a.Inject(func(r emulator.Request) *emulator.Fault {
		if r.IsWrite() {
			return &lostReply
		}
		return &emulator.Fault{Status: http.StatusNotFound, Body: `{"msg":"Lookup refused"}`}
	})
	_, err := a.client.CreateService(t.Context(), "shop", "", "vcl")
	assert.ErrorContains(t, err, "Lookup refused")
	assert.True(t, MayHaveTakenEffect(err))
	assert.False(t, IsNotFound(err))
	assert.Equal(t, 1, a.countSent(http.MethodPost, ""))
}

func TestEveryAttemptHasADeadline(t *testing.T) {
	var logged []int
	a := newAccount(t, emulator.Options{}, func(c *Config) {
		c.RequestTimeout, c.MaxRetries = 20*time.Millisecond, 1
		c.LogRequest = func(_ context.Context, _, _ string, status int, _ time.Duration) { logged = append(logged, status) }
	})
	a.failAll(emulator.Fault{Hang: true})
	assert.ErrorContains(t, a.read(), "request_timeout")
	assert.Equal(t, []int{0, 0}, logged)
}

func TestCallersDeadlineNamesItsSetting(t *testing.T) {
	a := newAccount(t, emulator.Options{})
	a.failAll(emulator.Fault{Hang: true})
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	err := a.client.Get(ctx, "/service", nil)
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	assert.ErrorContains(t, err, "the resource's timeouts")
}

func TestInterruptedActivationSaysWhatHappened(t *testing.T) {
	for name, test := range map[string]struct{ tookEffect, lookupHangs bool }{
		"before the effect": {},
		"after the effect":  {tookEffect: true},
		"with no answer":    {tookEffect: true, lookupHangs: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newAccount(t, emulator.Options{}, func(c *Config) { c.RequestTimeout, c.LateEffectWait = 250*time.Millisecond, time.Millisecond })
			ctx, cancel := context.WithCancel(t.Context())
			a.Inject(func(r emulator.Request) *emulator.Fault {
				if r.IsWrite() && test.tookEffect {
					a.Do(r.Method, r.Path, nil)
				}
				cancel()
				return &emulator.Fault{Hang: r.IsWrite() || test.lookupHangs}
			})
			err := a.client.Activate(ctx, a.v1, 0)
			if test.tookEffect && !test.lookupHangs {
				assert.NoError(t, err)
				return
			}
			assert.ErrorIs(t, err, context.Canceled)
			assert.ErrorContains(t, err, "interrupted")
			assert.True(t, MayHaveTakenEffect(err))
		})
	}
}

func TestNothingIsSentAfterAnInterrupt(t *testing.T) {
	a := newAccount(t, emulator.Options{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := a.client.Activate(ctx, a.v1, 0)
	assert.ErrorIs(t, err, context.Canceled)
	assert.False(t, MayHaveTakenEffect(err))
	assert.Empty(t, a.Requests())
}

func TestBackoff(t *testing.T) {
	waits := map[time.Duration]bool{}
	for range 20 {
		wait := backoff(time.Second, time.Minute, 2, nil)
		assert.InDelta(t, 3*time.Second, wait, float64(time.Second))
		waits[wait] = true
	}
	assert.Greater(t, len(waits), 1, "no jitter")
	assert.InDelta(t, 45*time.Second, backoff(time.Second, time.Minute, 1000, nil), float64(15*time.Second))
	for asked, want := range map[string]time.Duration{"7": 7 * time.Second, "3600": time.Minute} {
		assert.Equal(t, want, backoff(time.Second, time.Minute, 0, &http.Response{Header: http.Header{"Retry-After": {asked}}}))
	}
}
