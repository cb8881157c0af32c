package emulator

import (
	"net/http"
	"strconv"
	"sync"
	"time"
)

// unlimitedRemaining is reported when there is no limit, since clients expect the header regardless.
const unlimitedRemaining = 10000

// writeBudget is the hourly limit on classic writes. Failed writes spend it too.
type writeBudget struct {
	limit int

	mu    sync.Mutex
	reset time.Time
	spent int
}

func (b *writeBudget) spend(now time.Time, header http.Header) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !now.Before(b.reset) {
		b.reset, b.spent = now.Truncate(time.Hour).Add(time.Hour), 0
	}
	b.spent++
	remaining := unlimitedRemaining
	if b.limit > 0 {
		remaining = b.limit - b.spent
	}
	header.Set("Fastly-RateLimit-Remaining", strconv.Itoa(max(remaining, 0)))
	header.Set("Fastly-RateLimit-Reset", strconv.FormatInt(b.reset.Unix(), 10))
	if remaining < 0 {
		return classicError(http.StatusTooManyRequests, "You have exceeded your hourly rate limit.", "")
	}
	return nil
}
