package acctest

import (
	"net/http"
	"strings"
	"sync/atomic"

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
