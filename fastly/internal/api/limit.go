package api

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// writeLimit is what the last reply said of the hourly write limit.
type writeLimit struct {
	mutex sync.Mutex
	reset time.Time // by Fastly's clock, for messages
	due   time.Time // the same moment by ours, which may differ
	spent bool
}

// countsAgainstLimit leaves out products, stores, TLS and purges of keys, which have budgets of their own.
func (r Request) countsAgainstLimit() bool {
	classic := strings.HasPrefix(r.Path, "/service") || strings.HasPrefix(r.Path, "/rate-limiters") || strings.HasPrefix(r.Path, "/user")
	return r.isWrite() && classic && !strings.HasSuffix(r.Path, "/purge")
}

// noteLimit records a reply's rate-limit headers, and says whether the reply is a refusal to be waited out.
func (c *call) noteLimit(response *http.Response) bool {
	limit := &c.client.limit
	limit.mutex.Lock()
	defer limit.mutex.Unlock()

	now, err := http.ParseTime(response.Header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	refused := response.StatusCode == http.StatusTooManyRequests
	if seconds, err := strconv.ParseInt(response.Header.Get("Fastly-RateLimit-Reset"), 10, 64); err == nil {
		remaining := response.Header.Get("Fastly-RateLimit-Remaining")
		limit.reset, limit.spent = time.Unix(seconds, 0).UTC(), remaining == "0" || refused && remaining == ""
	} else if refused && c.isWrite() && c.attempts > 2 && bytes.Contains(bodyOf(response), []byte("hourly")) {
		// No recording shows that a 429 carries the headers, but every recorded reset is on the hour.
		limit.reset, limit.spent = now.UTC().Truncate(time.Hour).Add(time.Hour), true
	} else {
		return false
	}
	limit.due = time.Now().Add(limit.reset.Sub(now))
	return refused && limit.spent && time.Now().Before(limit.due)
}

// awaitLimit sleeps until the limit resets if it is spent, and fails at once if the wait would be too long.
func (c *call) awaitLimit(ctx context.Context, giveUp time.Time) (waited bool, err error) {
	limit := &c.client.limit
	limit.mutex.Lock()
	reset, due, spent := limit.reset, limit.due, limit.spent
	limit.mutex.Unlock()
	if !c.limited && (!spent || !c.countsAgainstLimit()) || !time.Now().Before(due) {
		return false, nil
	}

	tooLong := func(setting string) error {
		return fmt.Errorf("the hourly write limit is spent until %s: apply again then, or raise %s to wait for it", reset.Format(time.RFC3339), setting)
	}
	if due.After(giveUp) {
		return false, tooLong("the provider's max_rate_limit_wait")
	}
	if deadline, bounded := ctx.Deadline(); bounded && due.After(deadline) {
		return false, tooLong("the resource's timeouts")
	}
	if c.client.config.LogLimitWait != nil {
		c.client.config.LogLimitWait(ctx, reset)
	}
	select {
	case <-time.After(time.Until(due) + rand.N(c.client.config.RetryWait)):
		return true, nil
	case <-ctx.Done():
		return false, ctx.Err()
	}
}
