package api

import (
	"context"
	"errors"
	"net/http"
	"time"
)

// A request that the client stops waiting for can still take effect at Fastly. A create would then leave an object that no
// state has, and an activation would leave state describing the wrong version. This file keeps track of such requests.

const (
	defaultLateEffectWait    = 30 * time.Second
	lookupTimeAfterInterrupt = 1500 * time.Millisecond
	// minLookups spreads the lookups over the wait for a late effect.
	minLookups = 15
)

var errNoReply = errors.New("no reply")

type finishKey struct{}

// mustFinish is true of creates and activations.
func (r Request) mustFinish() bool { return r.Method == http.MethodPost || r.activates }

// attemptContext returns the context of an attempt that is about to be sent. An interrupt does not end it if the request must
// finish.
func attemptContext(ctx context.Context) context.Context {
	if mustFinish, _ := ctx.Value(finishKey{}).(bool); mustFinish {
		return context.WithoutCancel(ctx)
	}
	return ctx
}

// recordTimeout starts the wait for a late effect if the client, or a gateway, stopped waiting for an attempt.
func (c *call) recordTimeout(response *http.Response, err error) {
	timedOut := errors.Is(err, errNoReply) || err == nil && response.StatusCode == http.StatusGatewayTimeout
	if timedOut && c.mustFinish() {
		c.lookUntil = time.Now().Add(c.client.config.LateEffectWait)
	}
}

// lookForEffect calls TookEffect once, or after a timeout until the wait for a late effect is over.
func (c *call) lookForEffect(ctx context.Context) (bool, error) {
	for attempt := 0; ; attempt++ {
		tookEffect, err := c.TookEffect(ctx)
		if tookEffect || err != nil || time.Now().After(c.lookUntil) {
			return tookEffect, err
		}
		if err := Sleep(ctx, backoff(c.client.config.RetryWait, c.client.config.LateEffectWait/minLookups, attempt, nil)); err != nil {
			return false, err
		}
	}
}

// tookEffectAfterAll looks once more before a write is reported as failed. It does so
// even after an interrupt, because state has to record what happened.
func (c *call) tookEffectAfterAll(ctx context.Context) bool {
	if !c.mayHaveTakenEffect || c.TookEffect == nil {
		return false
	}
	lookup, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(max(time.Until(c.lookUntil), 0)+lookupTimeAfterInterrupt, cancel) })()
	tookEffect, err := c.lookForEffect(lookup)
	return tookEffect && err == nil
}
