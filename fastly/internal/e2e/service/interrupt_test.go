//go:build unix

package service

import (
	"context"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/emulator"
)

func TestAnInterruptedCreateLeavesOneService(t *testing.T) {
	w := acctest.New(t)
	acctest.InterruptDuring(t, w, site.Config(site.Origin), "POST /service")
	require.NotEmpty(t, w.IDOf(site.WWW), "state records the service")
	w.ApplyOnly(site.Config(site.Origin))
	assert.Equal(t, []string{w.IDOf(site.WWW)}, w.Get("/service").Each("id"))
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
	w.ApplyOnly(site.Bare)
	assert.Equal(t, []string{w.IDOf(site.WWW)}, w.Get("/service").Each("id"))
}

func TestInterruptAndKill(t *testing.T) {
	w := acctest.New(t)
	w.UseBinary()
	w.ApplyOnly(site.Config(site.OnPort(1)))
	r := site.At(w, site.WWW)
	// The request hangs for longer than the test may run, so only a provider that gives up on it ends.
	w.Provider(`request_timeout = "1h"`)
	stopAt := func(port int, request string, fault emulator.Fault, signal syscall.Signal) string {
		w.Config(site.Config(site.OnPort(port)))
		reached := make(chan struct{})
		acctest.FaultOn(w, request, func() *emulator.Fault { close(reached); return &fault })
		// As in a terminal, the signal goes to Terraform and the provider alike.
		process, wait := w.Start(&syscall.SysProcAttr{Setpgid: true}, "apply", "-auto-approve")
		<-reached
		require.NoError(t, syscall.Kill(-process.Pid, signal))
		result := wait()
		require.NotZero(t, result.Status, "an interrupt is never a success")
		return result.Output
	}
	stateAndLive := func() []string {
		return []string{w.State(site.WWW).Text("backend", "origin", "port"), r.Live("backend").Text("origin", "port")}
	}

	assert.Contains(t, stopAt(2, "PUT /backend/origin", emulator.Fault{Hang: true}, syscall.SIGINT), "interrupted")
	assert.Equal(t, []string{"1", "1"}, stateAndLive())
	acctest.InterruptDuring(t, w, site.Config(site.OnPort(3)), "PUT /activate")
	assert.Equal(t, []string{"3", "3"}, stateAndLive())

	stopAt(4, "GET /validate", emulator.Fault{Hang: true}, syscall.SIGKILL)
	assert.Equal(t, []string{"3", "3"}, stateAndLive())
	w.Apply(site.Config(site.OnPort(4)))
	assert.Equal(t, []string{"4", "4"}, stateAndLive())
}
