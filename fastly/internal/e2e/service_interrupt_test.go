//go:build unix

package e2e

import (
	"context"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/emulator"
)

// interruptDuring sends Ctrl-C while a request is in flight, and lets the request take effect only afterwards.
func interruptDuring(t *testing.T, w *acctest.Workspace, config, request string) {
	w.Config(config)
	reached, interrupted := make(chan struct{}), make(chan struct{})
	on(w, request, func() *emulator.Fault { close(reached); <-interrupted; return nil })
	process, wait := w.Start(&syscall.SysProcAttr{Setpgid: true}, "apply", "-auto-approve")
	<-reached
	// A provider that waits gives no sign of having heard the interrupt, so it is given a moment.
	time.AfterFunc(400*time.Millisecond, func() { close(interrupted) })
	require.NoError(t, syscall.Kill(-process.Pid, syscall.SIGINT))
	require.NotZero(t, wait().Status, "an interrupt is never a success")
	<-interrupted
}

func TestAnInterruptedCreateLeavesOneService(t *testing.T) {
	w := acctest.New(t)
	interruptDuring(t, w, site(origin), "POST /service")
	require.NotEmpty(t, w.IDOf(www), "state records the service")
	w.ApplyOnly(site(origin))
	assert.Equal(t, []string{w.IDOf(www)}, w.Get("/service").Each("id"))
}

func TestACreateThatOutlastsTheTimeoutLeavesOneService(t *testing.T) {
	w := acctest.New(t)
	w.Provider(`request_timeout = "500ms"`)
	// The first POST takes effect only once the provider has looked for the service three times in vain.
	var posts, lookups atomic.Int32
	late, land := context.WithCancel(t.Context())
	defer land()
	w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		switch {
		case r.Path != "/service":
		case r.IsWrite() && posts.Add(1) == 1:
			<-late.Done()
		case r.IsWrite() || r.Query == "per_page=1" && lookups.Add(1) > 3:
			land()
		}
		return nil
	})
	w.ApplyOnly(bareService)
	assert.Equal(t, []string{w.IDOf(www)}, w.Get("/service").Each("id"))
}

func TestInterruptAndKill(t *testing.T) {
	w := acctest.New(t)
	w.UseBinary()
	w.ApplyOnly(site(onPort(1)))
	r := remoteOf(w, www)
	// The request hangs for longer than the test may run, so only a provider that gives up on it ends.
	w.Provider(`request_timeout = "1h"`)
	stopAt := func(port int, request string, fault emulator.Fault, signal syscall.Signal) string {
		w.Config(site(onPort(port)))
		reached := make(chan struct{})
		on(w, request, func() *emulator.Fault { close(reached); return &fault })
		// As in a terminal, the signal goes to Terraform and the provider alike.
		process, wait := w.Start(&syscall.SysProcAttr{Setpgid: true}, "apply", "-auto-approve")
		<-reached
		require.NoError(t, syscall.Kill(-process.Pid, signal))
		result := wait()
		require.NotZero(t, result.Status, "an interrupt is never a success")
		return result.Output
	}
	stateAndLive := func() []string {
		return []string{w.State(www).Text("backend", "origin", "port"), r.live("backend").Text("origin", "port")}
	}

	assert.Contains(t, stopAt(2, "PUT /backend/origin", emulator.Fault{Hang: true}, syscall.SIGINT), "interrupted")
	assert.Equal(t, []string{"1", "1"}, stateAndLive())
	interruptDuring(t, w, site(onPort(3)), "PUT /activate")
	assert.Equal(t, []string{"3", "3"}, stateAndLive())

	stopAt(4, "GET /validate", emulator.Fault{Hang: true}, syscall.SIGKILL)
	assert.Equal(t, []string{"3", "3"}, stateAndLive())
	w.Apply(site(onPort(4)))
	assert.Equal(t, []string{"4", "4"}, stateAndLive())
}
