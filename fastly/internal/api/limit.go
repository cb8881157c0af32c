package api

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strconv"
	"sync"
	"time"
)

// writeLimit is what the latest reply said about the hourly write limit.
type writeLimit struct {
	mutex           sync.Mutex
	reset           time.Time // This is by Fastly's clock, and is used in messages.
	resetByOurClock time.Time // This is the same moment by our clock, which may differ.
	exhausted       bool
	told            WriteLimit
	clockOffset     time.Duration // This is how far Fastly's clock is ahead of ours.
}

// DefaultWritesPerHour is the limit of a user for whom Fastly's support has not raised it.
const DefaultWritesPerHour = 1000

// WriteLimit is what replies have said about the hourly write limit. Private state holds it, so its JSON is a released format.
type WriteLimit struct {
	// Remaining is the number of writes that remained until Reset.
	Remaining int       `json:"remaining"`
	Reset     time.Time `json:"reset"`
	// PerHour is the least that the limit can be. No reply gives the limit itself.
	PerHour int `json:"per_hour"`
	// Seen is the time of the reply. What remains can grow within an hour, when the limit is raised or the token changes.
	Seen time.Time `json:"seen,omitzero"`
}

// Merge returns the later of two records, with the higher of their limits.
func (w WriteLimit) Merge(other WriteLimit) WriteLimit {
	if cmp.Or(other.Reset.Compare(w.Reset), other.Seen.Compare(w.Seen), w.Remaining-other.Remaining) > 0 {
		w.Remaining, w.Reset, w.Seen = other.Remaining, other.Reset, other.Seen
	}
	w.PerHour = max(w.PerHour, other.PerHour)
	return w
}

// WriteLimit returns what Fastly has told this client. It is empty until the first write, because no read is told.
func (c *Client) WriteLimit() WriteLimit {
	c.limit.mutex.Lock()
	defer c.limit.mutex.Unlock()
	return c.limit.told
}

// Now returns the time by Fastly's clock, or by ours until the first reply.
func (c *Client) Now() time.Time {
	c.limit.mutex.Lock()
	defer c.limit.mutex.Unlock()
	return time.Now().Add(c.limit.clockOffset)
}

// MaxLimitWait returns the longest that a write waits for the limit to reset.
func (c *Client) MaxLimitWait() time.Duration { return c.config.MaxLimitWait }

// ErrLimitSpent is the cause of a failure to wait for the hourly write limit.
var ErrLimitSpent = errors.New("the hourly write limit is spent")

// Spent returns ErrLimitSpent, with the time of the reset.
func (w WriteLimit) Spent() error {
	if w.Remaining > 0 {
		return fmt.Errorf("%w down to %d until %s", ErrLimitSpent, w.Remaining, w.Reset.Format(time.RFC3339))
	}
	return fmt.Errorf("%w until %s", ErrLimitSpent, w.Reset.Format(time.RFC3339))
}

// IsLimitOrTimeout reports whether a request failed because of a rate limit, or because no reply came in time.
func IsLimitOrTimeout(err error) bool {
	failure, _ := errors.AsType[*Error](err)
	return errors.Is(err, ErrLimitSpent) || errors.Is(err, errNoReply) ||
		failure != nil && (failure.Status == http.StatusTooManyRequests || failure.Status == http.StatusGatewayTimeout)
}

var (
	countedPath = regexp.MustCompile(`^/(service|rate-limiters|user|resources/stores/config)`)
	purgeByKey  = regexp.MustCompile(`^/service/[^/]+/purge(/|$)`)
)

// countsAgainstLimit is false for products, TLS, purges by key and all stores but config stores, because those have limits of
// their own.
func (r Request) countsAgainstLimit() bool {
	return r.isWrite() && countedPath.MatchString(r.Path) && !purgeByKey.MatchString(r.Path)
}

// recordLimit stores a reply's rate-limit headers. It reports whether the request was refused and has to wait for the reset.
func (c *call) recordLimit(response *http.Response) bool {
	limit := &c.client.limit
	limit.mutex.Lock()
	defer limit.mutex.Unlock()

	now, err := http.ParseTime(response.Header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	limit.clockOffset = time.Until(now)
	refused := response.StatusCode == http.StatusTooManyRequests
	if seconds, err := strconv.ParseInt(response.Header.Get("Fastly-RateLimit-Reset"), 10, 64); err == nil {
		remaining := response.Header.Get("Fastly-RateLimit-Remaining")
		limit.reset, limit.exhausted = time.Unix(seconds, 0).UTC(), remaining == "0" || refused && remaining == ""
	} else if refused && c.isWrite() && c.attempts > 2 && bytes.Contains(bodyOf(response), []byte("hourly")) {
		// No recording shows that a 429 carries the headers, but every recorded reset is on the hour.
		limit.reset, limit.exhausted = now.UTC().Truncate(time.Hour).Add(time.Hour), true
	} else {
		return false
	}
	if remaining, err := strconv.Atoi(response.Header.Get("Fastly-RateLimit-Remaining")); err == nil || limit.exhausted {
		limit.told = limit.told.Merge(WriteLimit{Remaining: remaining, Reset: limit.reset, PerHour: remaining + 1, Seen: now.UTC()})
	}
	limit.resetByOurClock = time.Now().Add(limit.reset.Sub(now))
	return refused && limit.exhausted && time.Now().Before(limit.resetByOurClock)
}

// waitForLimitReset sleeps until the limit resets, if it is used up. It fails at once if the wait would be too long.
func (c *call) waitForLimitReset(ctx context.Context, giveUpAt time.Time) (waited bool, err error) {
	limit := &c.client.limit
	limit.mutex.Lock()
	reset, resetByOurClock, exhausted := limit.reset, limit.resetByOurClock, limit.exhausted
	limit.mutex.Unlock()
	if !c.hitWriteLimit && (!exhausted || !c.countsAgainstLimit()) || !time.Now().Before(resetByOurClock) {
		return false, nil
	}
	err = c.client.sleepUntilReset(ctx, WriteLimit{Reset: reset}, resetByOurClock, giveUpAt)
	return err == nil, err
}

func (c *Client) sleepUntilReset(ctx context.Context, limit WriteLimit, resetByOurClock, giveUpAt time.Time) error {
	tooLong := func(setting string) error {
		return fmt.Errorf("%w: apply again then, or raise %s to wait for it", limit.Spent(), setting)
	}
	if resetByOurClock.After(giveUpAt) {
		return tooLong("the provider's max_rate_limit_wait")
	}
	if deadline, bounded := ctx.Deadline(); bounded && resetByOurClock.After(deadline) {
		return tooLong("the resource's timeouts")
	}
	if c.config.LogLimitWait != nil {
		c.config.LogLimitWait(ctx, limit.Reset)
	}
	return Sleep(ctx, time.Until(resetByOurClock)+rand.N(c.config.RetryWait))
}
