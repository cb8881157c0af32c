package acctest

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/stretchr/testify/assert"
)

// A provider that waits for a reply sends Fastly no sign of having heard an interrupt. So the test binary, as the provider,
// tells the test, and a hook can hold the reply until then.

// interruptVariable has the address at which a test listens for that.
const interruptVariable = "FASTLY_TEST_INTERRUPT_URL"

// serverThatReportsInterrupts calls a URL when a change that it is applying is interrupted.
type serverThatReportsInterrupts struct {
	wholeServer
	url string
}

func reportingInterrupts(server wholeServer) wholeServer {
	if url := os.Getenv(interruptVariable); url != "" {
		return serverThatReportsInterrupts{server, url}
	}
	return server
}

func (s serverThatReportsInterrupts) ApplyResourceChange(ctx context.Context, request *tfprotov5.ApplyResourceChangeRequest) (*tfprotov5.ApplyResourceChangeResponse, error) {
	defer context.AfterFunc(ctx, func() {
		// The test fails if the report does not arrive.
		if response, err := http.Get(s.url); err == nil { //nolint:noctx // The interrupt must not stop the report of it.
			_ = response.Body.Close()
		}
	})()
	return s.wholeServer.ApplyResourceChange(ctx, request)
}

// listenForInterrupt returns a function that waits until the provider has heard an interrupt.
// The workspace's commands use the test binary as their provider until stop is called.
func (w *Workspace) listenForInterrupt() (await, stop func()) {
	// The timeout only lets a broken test fail rather than hang.
	waiting, heard := context.WithTimeout(w.t.Context(), 2*time.Minute)
	listener := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { heard() }))
	env, providerDir := w.Env, w.providerDir
	w.Env, w.providerDir = append(slices.Clip(env), interruptVariable+"="+listener.URL), ""
	await = func() {
		<-waiting.Done()
		assert.NotErrorIs(w.t, waiting.Err(), context.DeadlineExceeded, "the provider never heard the interrupt")
	}
	return await, func() {
		heard()
		listener.Close()
		w.Env, w.providerDir = env, providerDir
	}
}
