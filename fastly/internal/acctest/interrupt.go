//go:build unix

package acctest

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/emulator"
)

// InterruptDuring sends Ctrl-C while a request is in flight, and lets the request take effect only once the provider has heard it.
func InterruptDuring(t *testing.T, w *Workspace, config, request string) {
	w.Config(config)
	awaitInterrupt, stop := w.listenForInterrupt()
	defer stop()
	reached := make(chan struct{})
	FaultOn(w, request, func() *emulator.Fault { close(reached); awaitInterrupt(); return nil })
	process, wait := w.Start(&syscall.SysProcAttr{Setpgid: true}, "apply", "-auto-approve")
	<-reached
	// A provider that gave up on the reply could otherwise learn the outcome from a read, now that the request follows so soon.
	w.Emulator().Inject(func(emulator.Request) *emulator.Fault { return &Refusal })
	defer w.Emulator().Inject(nil)
	require.NoError(t, syscall.Kill(-process.Pid, syscall.SIGINT))
	require.NotZero(t, wait().Status, "an interrupt is never a success")
}
