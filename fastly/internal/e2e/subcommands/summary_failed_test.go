package subcommands

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/emulator"
)

func TestSummaryOfStateWithPlaceholders(t *testing.T) {
	a := newCLIAccount(t)
	a.Provider(`max_rate_limit_wait = "0s"`)
	config := func(body string) string { return site.ConfigOf("fastly_service_vcl", body) }
	key := site.Block("backend", "mutual", `address = "mtls.example.net"; ssl_client_key = "client-key"`)
	before := key + site.Block("dictionary", "flags", "force_destroy = true") + site.Block("snippet", "s", `type = "recv"; content = sensitive("# hunter")`)
	after := site.Block("snippet", "s", `type = "recv"; content = "# public"`)
	a.ApplyOnly(config(before))
	a.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		if !r.IsWrite() || !strings.Contains(r.Path, "/snippet") {
			return nil
		}
		return &emulator.Fault{Status: http.StatusTooManyRequests, Header: http.Header{"Fastly-Ratelimit-Remaining": {"0"}, "Fastly-Ratelimit-Reset": {"4102444800"}}}
	})
	a.ApplyFails(config(after), "write limit")
	a.Emulator().Inject(nil)
	r := site.At(a.Workspace, "fastly_service_vcl.www")
	assert.Contains(t, a.State("fastly_service_vcl.www").Text("snippet"), "(hidden by the provider: ")

	a.SavePlan(config(before))
	assert.Empty(t, a.dangers(), "the old configuration removes nothing")
	assert.Contains(t, a.SummaryWithoutSecrets("--show-text"), "Nothing changes at Fastly")

	a.PlanFails(config(after+"lifecycle { ignore_changes = [snippet] }"), "A placeholder is in snippet", "ignore_changes")
	a.Write("state.json", a.Must("show", "-json").Output)
	_, err := a.Subcommand(nil, "check", "state.json")
	assert.ErrorContains(t, err, "check a plan instead")

	a.NeedsTerraform("1.8.0")
	moved := site.Config(after) + "moved {\nfrom = fastly_service_vcl.www\nto = fastly_service.www\n}\n"
	a.SavePlan(moved)
	assert.Contains(t, strings.Join(a.dangers(), "\n"), "data_loss fastly_service.www: Possibly, because a failed apply left placeholders in state: dictionary")
	assert.NotContains(t, a.Apply(moved).Output, "hunter")
	assert.Equal(t, "2", r.Active(), "the apply continues in its draft")
	assert.Equal(t, "# public", r.Live("snippet/s").Text("content"))
}
