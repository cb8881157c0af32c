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

// firstReset is far from now, so that a client that went by its own clock would fail.
var firstReset = time.Date(2020, time.March, 1, 13, 0, 0, 0, time.UTC)

// clock is the emulator's clock. It stands one second before firstReset until it is advanced.
type clock struct{ elapsed atomic.Int64 }

func (c *clock) now() time.Time           { return firstReset.Add(time.Duration(c.elapsed.Load()) - time.Second) }
func (c *clock) advance(by time.Duration) { c.elapsed.Add(int64(by)) }

// rateLimitedAccount is an account with one write an hour, whose hour ends when the client logs a wait.
type rateLimitedAccount struct {
	*account
	clock *clock
	waits []time.Time
}

func newRateLimitedAccount(t *testing.T) *rateLimitedAccount {
	t.Parallel()
	l := &rateLimitedAccount{clock: new(clock)}
	l.account = newAccount(t, emulator.Options{WriteLimit: 1, Now: l.clock.now}, func(c *Config) {
		c.LogLimitWait = func(_ context.Context, reset time.Time) {
			l.waits = append(l.waits, reset)
			l.clock.advance(time.Second)
		}
	})
	return l
}

func TestSpentLimitHoldsBackWritesOnly(t *testing.T) {
	l := newRateLimitedAccount(t)
	require.NoError(t, l.rename("first"))
	require.NoError(t, l.read())
	assert.Empty(t, l.waits)

	require.NoError(t, l.rename("errorOf"))
	assert.Equal(t, []time.Time{firstReset}, l.waits)
	assert.Equal(t, 2, l.countSent(http.MethodPut, ""))
}

func TestWhichWritesASpentLimitHoldsBack(t *testing.T) {
	for path, held := range map[string]bool{
		"/resources/stores/config":           true,
		"/resources/stores/config/id/items":  true,
		"/service/id/version/1/header/purge": true,
		"/service/id/purge_all":              true,
		"/service/id/purge":                  false,
		"/resources/stores/kv":               false,
	} {
		assert.Equal(t, held, Request{Method: http.MethodPost, Path: path}.countsAgainstLimit(), path)
	}
}

func TestLimitSpentElsewhereIsWaitedOut(t *testing.T) {
	l := newRateLimitedAccount(t)
	require.NoError(t, newTestClient(t, l.Server).UpdateService(t.Context(), l.v1.Service, "first", ""))
	l.client.config.MaxRetries = 0
	require.NoError(t, l.rename("errorOf"))
	assert.Equal(t, []time.Time{firstReset}, l.waits)
	assert.Equal(t, "errorOf", l.service().Name)
}

func TestLimitWithoutHeadersResetsOnTheHour(t *testing.T) {
	l := newRateLimitedAccount(t)
	refusal := emulator.Fault{Status: http.StatusTooManyRequests, Body: `{"msg":"You have exceeded your hourly rate limit."}`}
	l.failFirst(http.MethodPut, slices.Repeat([]emulator.Fault{refusal}, 3)...)
	require.NoError(t, l.rename("new"))
	assert.Equal(t, []time.Time{firstReset}, l.waits)
}

func TestActivationKeepsAHotfixMadeDuringTheWait(t *testing.T) {
	l := newRateLimitedAccount(t)
	require.NoError(t, l.rename("first"))
	l.client.config.LogLimitWait = func(context.Context, time.Time) {
		l.activateHotfix()
		l.clock.advance(time.Second)
	}
	l.requireActiveVersionChanged(l.client.Activate(t.Context(), l.v1, 0))
}

func TestTooLongAWaitFailsAtOnce(t *testing.T) {
	for setting, bounds := range map[string]struct{ wait, timeout time.Duration }{
		"max_rate_limit_wait": {time.Minute, time.Hour},
		"timeouts":            {time.Hour, time.Minute},
	} {
		t.Run(setting, func(t *testing.T) {
			l := newRateLimitedAccount(t)
			l.clock.advance(-30 * time.Minute)
			l.client.config.MaxLimitWait = bounds.wait
			require.NoError(t, l.rename("first"))

			ctx, cancel := context.WithTimeout(t.Context(), bounds.timeout)
			defer cancel()
			err := l.client.UpdateService(ctx, l.v1.Service, "errorOf", "")
			assert.ErrorContains(t, err, "2020-03-01T13:00:00Z")
			assert.ErrorContains(t, err, setting)
			assert.Empty(t, l.waits)
			assert.Len(t, l.Requests(), 1)
		})
	}
}

func TestInterruptEndsTheWait(t *testing.T) {
	l := newRateLimitedAccount(t)
	l.clock.advance(-50 * time.Minute)
	require.NoError(t, l.rename("first"))
	ctx, cancel := context.WithCancel(t.Context())
	l.client.config.LogLimitWait = func(context.Context, time.Time) { cancel() }
	assert.ErrorIs(t, l.client.UpdateService(ctx, l.v1.Service, "errorOf", ""), context.Canceled)
}

func TestALaterReplyInTheSameHourMayLeaveMoreWrites(t *testing.T) {
	reset := time.Date(2030, 1, 1, 1, 0, 0, 0, time.UTC)
	spent, raised := WriteLimit{Reset: reset, Seen: reset.Add(-time.Hour)}, WriteLimit{Remaining: 500, Reset: reset, Seen: reset.Add(-time.Minute)}
	assert.Equal(t, []WriteLimit{raised, raised}, []WriteLimit{spent.Merge(raised), raised.Merge(spent)})
}
