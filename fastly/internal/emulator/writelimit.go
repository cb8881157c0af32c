package emulator

import (
	"net/http"
	"strconv"
	"sync"
	"time"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

// unlimitedRemaining is reported as Fastly-RateLimit-Remaining when no limit is set, because clients expect
// the header either way. It is what the first write leaves of a limit of 10,000.
const unlimitedRemaining = 9999

// hourlyWriteLimit is Fastly's hourly limit on writes to the classic API. A write counts against it even if
// the write fails.
type hourlyWriteLimit struct {
	limit int

	mu    sync.Mutex
	reset time.Time
	used  int
}

func (b *hourlyWriteLimit) countWrite(now time.Time, header http.Header) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !now.Before(b.reset) {
		b.reset, b.used = now.Truncate(time.Hour).Add(time.Hour), 0
	}
	b.used++
	remaining := unlimitedRemaining
	if b.limit > 0 {
		remaining = b.limit - b.used
	}
	header.Set("Fastly-RateLimit-Remaining", strconv.Itoa(max(remaining, 0)))
	header.Set("Fastly-RateLimit-Reset", strconv.FormatInt(b.reset.Unix(), 10))
	if remaining < 0 {
		return rest.MessageError(http.StatusTooManyRequests, "You have exceeded your hourly rate limit.", "")
	}
	return nil
}
