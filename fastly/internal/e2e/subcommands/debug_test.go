package subcommands

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

var reattachLine = regexp.MustCompile(`^\s*TF_REATTACH_PROVIDERS='(.+)'$`)

// startForDebugger starts the built binary with a debug flag, and returns the setting of TF_REATTACH_PROVIDERS that it prints.
// The function that it returns interrupts the binary, requires a clean exit, and returns the binary's log.
func startForDebugger(t *testing.T, w *acctest.Workspace, flag string) (reattach string, interrupt func() string) {
	binary := w.Sibling().UseBinary() // UseBinary on w itself would let its Terraform start a provider of its own.

	// The deadline only turns a provider that never prints, or never stops, into a failure instead of a hang.
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	provider := exec.CommandContext(ctx, binary, flag)
	t.Cleanup(func() {
		cancel()
		_ = provider.Wait()
	})
	var log strings.Builder
	provider.Env, provider.Stderr = []string{api.URLVariable + "=" + w.URL, "FASTLY_API_KEY=" + acctest.Token}, &log
	stdout, err := provider.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, provider.Start())

	interrupt = func() string {
		require.NoError(t, provider.Process.Signal(os.Interrupt))
		require.NoError(t, provider.Wait())
		return log.String()
	}
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if match := reattachLine.FindStringSubmatch(lines.Text()); match != nil {
			return "TF_REATTACH_PROVIDERS=" + match[1], interrupt
		}
	}
	err = provider.Wait()
	require.FailNow(t, "the provider printed no TF_REATTACH_PROVIDERS", "%v\n%s", err, log.String())
	return "", nil
}

func TestTerraformAttachesToAProviderStartedWithDebug(t *testing.T) {
	for _, flag := range []string{"-debug", "--debug", "-debug=true"} {
		t.Run(flag, func(t *testing.T) {
			w := acctest.New(t)
			w.Emulator()
			reattach, interrupt := startForDebugger(t, w, flag)
			w.Env = []string{reattach}
			// The configuration has neither the emulator's address nor a token, so only the process above can apply it.
			w.Write("provider.tf", fmt.Sprintf(`
terraform {
  required_providers {
    fastly = { source = %q }
  }
}

locals {
  domain = %q
}
`, crud.ProviderAddress, w.Domain))

			w.ApplyOnly(site.Config(""))
			service := site.At(w, site.WWW)
			assert.Equal(t, []string{"www.example.com"}, service.Live("domain").Each("name"))

			// Unlike a provider that Terraform starts, this one lives on and serves the next command too.
			w.ApplyOnly(site.Config(site.Origin))
			assert.Equal(t, "2", service.Active())
			assert.Equal(t, []string{"origin.example.net"}, service.Live("backend").Each("address"))

			log := interrupt()
			assert.Contains(t, log, "/activate", "the provider should log its requests to the terminal")
			assert.NotContains(t, log, acctest.Token)
			assert.Equal(t, 1, w.Run("plan").Status, "Terraform should have no provider once it has been interrupted")
		})
	}
}

func TestDebugIsNotAFlagOfTheSubcommands(t *testing.T) {
	w := acctest.New(t)
	_, err := w.Subcommand(nil, "-debug", "affected", "plan.json")
	assert.ErrorContains(t, err, "unknown flag: --debug")

	w.Write("-debug", `{"format_version": "1.2", "planned_values": {}}`)
	output, err := w.Subcommand(nil, "affected", "--json", "--", "-debug")
	require.NoError(t, err, "a file that is named -debug should keep its name")
	assert.JSONEq(t, `{"pins": []}`, output)
}
