//go:build unix

package acctest

import (
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/emulator"
)

// InterruptDuring sends Ctrl-C while a request is in flight, and lets the request take effect only afterwards.
func InterruptDuring(t *testing.T, w *Workspace, config, request string) {
	w.Config(config)
	reached, interrupted := make(chan struct{}), make(chan struct{})
	FaultOn(w, request, func() *emulator.Fault { close(reached); <-interrupted; return nil })
	process, wait := w.Start(&syscall.SysProcAttr{Setpgid: true}, "apply", "-auto-approve")
	<-reached
	// A provider that waits gives no sign of having heard the interrupt, so it is given a moment.
	time.AfterFunc(400*time.Millisecond, func() { close(interrupted) })
	require.NoError(t, syscall.Kill(-process.Pid, syscall.SIGINT))
	require.NotZero(t, wait().Status, "an interrupt is never a success")
	<-interrupted
}
