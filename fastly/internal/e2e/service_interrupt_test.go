//go:build unix

package e2e

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/emulator"
)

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
	stopAt(3, "PUT /activate", emulator.Fault{Hang: true, AfterEffect: true}, syscall.SIGINT)
	assert.Equal(t, []string{"3", "3"}, stateAndLive())

	stopAt(4, "GET /validate", emulator.Fault{Hang: true}, syscall.SIGKILL)
	assert.Equal(t, []string{"3", "3"}, stateAndLive())
	w.Apply(site(onPort(4)))
	assert.Equal(t, []string{"4", "4"}, stateAndLive())
}
