package service

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/emulator"
)

func TestAFailedCreateOrphansNothing(t *testing.T) {
	w := acctest.New(t)
	config := strings.Replace(site.Config(site.Origin), "force_destroy", "reuse", 1)
	acctest.FaultOn(w, "POST /backend", acctest.Always(acctest.Refusal))
	w.ApplyFails(config, `creating backend "origin" in version 1`)
	assert.Equal(t, []string{w.State(site.WWW).Text("id")}, w.Get("/service").Each("id"))
	assert.Empty(t, w.State(site.WWW).At("backend").Items())

	acctest.FaultOn(w, "POST /service", acctest.Always(emulator.Fault{Drop: true, AfterEffect: true}))
	w.Apply(config)
	assert.Equal(t, []string{w.State(site.WWW).Text("id")}, w.Get("/service").Each("id"))
}

func TestTwoAppliesRace(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(site.Config(site.OnPort(1)))
	r, other := site.At(w, site.WWW), w.Sibling()
	other.Write("terraform.tfstate", w.Read("terraform.tfstate"))

	// Both have cloned before either goes on.
	var cloning sync.WaitGroup
	cloning.Add(2)
	w.Emulator().Inject(func(request emulator.Request) *emulator.Fault {
		if strings.HasSuffix(request.Path, "/clone") {
			cloning.Done()
			cloning.Wait()
		}
		return nil
	})
	var applies sync.WaitGroup
	results := make([]acctest.Result, 2)
	for i, racer := range []*acctest.Workspace{w, other} {
		racer.Config(site.Config(site.OnPort(10+i) + site.Block("acl", fmt.Sprint("acl", 10+i), "")))
		applies.Go(func() { results[i] = racer.Run("apply", "-auto-approve") })
	}
	applies.Wait()

	port := r.Live("backend").Text("origin", "port")
	require.Contains(t, []string{"10", "11"}, port)
	assert.Equal(t, []string{"acl" + port}, r.Live("acl").Each("name"))
	for _, result := range results {
		assert.True(t, result.Status == 0 || strings.Contains(result.Text(), "activated by someone else"), result.Output)
	}
}

func TestParallelCreatesWaitForTheWriteLimit(t *testing.T) {
	t.Parallel()
	// The clock stands a second before the hour, and goes on an hour with the first write beyond the limit, which is still refused.
	const limit = 20
	var (
		mutex  sync.Mutex
		now    = time.Date(2030, 1, 1, 0, 59, 59, 0, time.UTC)
		writes int
	)
	server := emulator.New(emulator.Options{WriteLimit: limit, Now: func() time.Time {
		mutex.Lock()
		defer mutex.Unlock()
		return now
	}})
	server.Inject(func(request emulator.Request) *emulator.Fault {
		mutex.Lock()
		defer mutex.Unlock()
		if request.IsWrite() {
			if writes++; writes > limit {
				now, writes = now.Add(time.Hour), 0
			}
		}
		return nil
	})
	w := acctest.On(t, server)
	w.Provider("max_retries = 0") // Only waiting for the reset can then get a refused write through.
	// There are more services than Terraform creates at once, so some start during a wait.
	w.Config(`resource "fastly_service" "many" {
		count = 12
		name  = "service ${count.index}"
		domain { name = "s${count.index}.example.com" }
		` + site.Origin + `
	}`)
	w.Must("apply", "-auto-approve", "-parallelism=10")
	w.RequireEmptyPlan()

	services := w.Get("/service?per_page=100").Items()
	require.Len(t, services, 12)
	for _, service := range services {
		assert.Equal(t, "1", site.ByID(w, service.Text("id")).Active())
	}
	assert.Zero(t, server.Overlaps())
	mutex.Lock()
	defer mutex.Unlock()
	assert.GreaterOrEqual(t, now.Hour(), 2, "48 writes need three hours")
}

func TestAWaitThatIsTooLongFailsAtOnce(t *testing.T) {
	t.Parallel()
	w := acctest.On(t, emulator.New(emulator.Options{WriteLimit: 2, Now: func() time.Time { return time.Date(2030, 1, 1, 0, 10, 0, 0, time.UTC) }}))
	w.ApplyFails(site.Config(site.Origin+`timeouts { create = "5m" }`), "the hourly write limit is spent until 2030-01-01T01:00:00Z", "raise the resource's timeouts")
	w.Provider(`max_rate_limit_wait = "1m"`)
	w.ApplyFails(site.Config(site.Origin), "raise the provider's max_rate_limit_wait")
}

func TestLogsAndErrorsHoldNoSecret(t *testing.T) {
	w := acctest.New(t)
	w.UseBinary()
	w.Provider(`plan_summary = "full"`)
	w.Env = []string{"TF_LOG=TRACE", "TF_LOG_PATH=" + w.Dir + "/trace.log"}
	config := func(round int) string {
		return site.Config(site.Block("backend", "origin", fmt.Sprintf(`address = "a"; ssl_client_key = "SECRET-key-%d"`, round)) +
			site.Block("snippet", "s", fmt.Sprintf(`type = "recv"; content = "# SECRET-snippet-%d"`, round)) +
			site.Block("logging_ftp", "ftp", fmt.Sprintf(`address = "a"; user = "u"; path = "/"; password = "SECRET-password-%d"`, round)))
	}
	w.ApplyOnly(config(1))
	acctest.FaultOn(w, "PUT /ftp/ftp", acctest.Always(emulator.Fault{Status: http.StatusBadRequest, Body: `{"msg":"bad password SECRET-password-2 with SECRET-key-2 for ` + acctest.Token + `"}`}))
	w.ApplyFails(config(2), "bad password [secret] with [secret] for [secret]")
	w.ApplyOnly(config(2))

	lines := regexp.MustCompile(`(?m)^.*provider\.terraform-provider-fastly.*(\n[ \t].*)*`).FindAllString(w.Read("trace.log"), -1)
	log := strings.Join(lines, "\n")
	assert.Regexp(t, `Fastly API request:.*path=/service/\w+/version/1/activate`, log)
	assert.NotContains(t, log, "SECRET")
	assert.NotContains(t, log, acctest.Token)
}
