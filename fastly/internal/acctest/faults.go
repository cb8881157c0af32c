package acctest

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"terraform-provider-fastly/fastly/internal/emulator"
)

// FaultOn calls strike for the first request that has a method and a path ending, such as "PUT /activate".
func FaultOn(w *Workspace, request string, strike func() *emulator.Fault) {
	method, ending, _ := strings.Cut(request, " ")
	var struck atomic.Bool
	w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		if r.Method == method && strings.HasSuffix(r.Path, ending) && struck.CompareAndSwap(false, true) {
			return strike()
		}
		return nil
	})
}

// Always has FaultOn answer with a fault.
func Always(fault emulator.Fault) func() *emulator.Fault {
	return func() *emulator.Fault { return &fault }
}

// Refusal is an error that no retry mends, with a reason that messages should pass on.
var Refusal = emulator.Fault{Status: http.StatusBadRequest, Body: `{"msg":"Bad request","detail":"Fastly's own reason"}`}

// overlapWindow is how long a write stays in flight for another to join it. No request or event marks a write that rightly
// waits its turn, so this is a time. It orders nothing, and no length of it can fail a correct provider.
const overlapWindow = 50 * time.Millisecond

// WatchForOverlaps keeps each write in flight for a moment, and returns a function that tells whether two ever were at once.
func (w *Workspace) WatchForOverlaps() (overlapped func() bool) {
	var inFlight atomic.Int32
	overlap, found := context.WithCancel(context.Background())
	w.t.Cleanup(found)
	w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		if !r.IsWrite() {
			return nil
		}
		defer inFlight.Add(-1)
		if inFlight.Add(1) > 1 {
			found()
		}
		select {
		case <-overlap.Done():
		case <-time.After(overlapWindow):
		}
		return nil
	})
	return func() bool { return overlap.Err() != nil }
}
