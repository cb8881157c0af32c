package service

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/emulator"
)

// limitedAccount returns a workspace whose applies stop at the write limit. Its clock stands at ten past the hour.
func limitedAccount(t *testing.T, limit int) (w *acctest.Workspace, nextHour func()) {
	t.Parallel()
	var hours atomic.Int64
	w = acctest.On(t, emulator.New(emulator.Options{WriteLimit: limit, Now: func() time.Time {
		return time.Date(2030, 1, 1, int(hours.Load()), 10, 0, 0, time.UTC)
	}}))
	w.Provider(`max_rate_limit_wait = "0s"`)
	return w, func() { hours.Add(1) }
}

func domainsUpTo(count int) string {
	return fmt.Sprintf("domains = [for i in range(%d) : \"d${i}.example.com\"]\n", count)
}

// domainsSent returns the name in each request to create a domain that reached the emulator.
func domainsSent(w *acctest.Workspace) (names []string) {
	for _, request := range w.Emulator().Requests() {
		if form, _ := url.ParseQuery(request.Body); request.IsWrite() && strings.HasSuffix(request.Path, "/domain") {
			names = append(names, form.Get("name"))
		}
	}
	return names
}

func TestMoreDomainsThanTheLimitTakeSeveralApplies(t *testing.T) {
	w, nextHour := limitedAccount(t, 20)
	const resource, spent = "fastly_service_vcl.www", "the hourly write limit is spent"
	config := func(domains int) string {
		return site.ConfigOf("fastly_service_vcl", site.Origin+`outside_changes = "refuse"`+"\n"+domainsUpTo(domains))
	}

	w.ApplyFails(config(45), spent, "terraform untaint 'ADDRESS'", "with "+resource)
	r := site.At(w, resource)
	assert.Contains(t, w.Plan(config(45)).Text(), "The create of service "+r.ID+" stopped partway, so Terraform marked it as tainted")
	w.Must("untaint", resource)
	nextHour()
	stopped := w.ApplyFails(config(45), spent, "in the unfinished version 1", "which leaves about 29 writes", "Version 1 keeps what has been written")
	assert.NotContains(t, stopped.Text(), "taint")
	assert.Empty(t, w.State(resource).At("domain").Items(), "state holds the domains in the list, which Terraform handles much faster")
	assert.Empty(t, r.Active())
	nextHour()
	w.Apply(config(45))
	assert.Equal(t, []string{r.ID}, w.Get("/service").Each("id"))
	assert.Equal(t, []any{"1", 1, 46}, []any{r.Active(), r.Versions(), len(r.Live("domain").Items())})
	assert.ElementsMatch(t, r.Live("domain").Each("name"), domainsSent(w), "each domain is sent once")
}

func TestServicesInOnePlanShareTheLimit(t *testing.T) {
	w := acctest.New(t)
	fleet := func(services int) string {
		return fmt.Sprintf(`resource "fastly_service" "many" {
			count   = %d
			name    = "service ${count.index}"
			domains = [for i in range(748) : "d${i}.s${count.index}.example.com"]
		}`, services)
	}
	assert.NotContains(t, w.Plan(fleet(1)).Text(), "write limit")
	plan := w.Plan(fleet(3)).Text()
	assert.Contains(t, plan, "need about 750 writes. The 3 services planned so far need about 2250 together")
	assert.Regexp(t, `will wait about (1 h \d+|2 h 0) min`, plan)
	assert.Empty(t, w.Writes())
}

func TestAnApplyThatTimesOutKeepsItsPackage(t *testing.T) {
	w := acctest.New(t)
	config := func(code string, domains int, timeout string) string {
		return site.ConfigOf("fastly_service_compute", domainsUpTo(domains)+
			fmt.Sprintf("package { filename = %q }\ntimeouts { update = %q }", w.Package(code+".tar.gz", code), timeout))
	}
	w.ApplyOnly(config("old", 0, "1m"))
	r := site.At(w, "fastly_service_compute.www")

	// The package arrives, and its reply does not.
	acctest.FaultOn(w, "PUT /package", acctest.Always(emulator.Fault{Hang: true, AfterEffect: true}))
	w.ApplyFails(config("new", 3, "4s"), "out of time", "Version 2 keeps what has been written")
	uploaded := w.Get(r.Path("2")+"/package").Text("metadata", "files_hash")
	require.NotEqual(t, r.Live("package").Text("metadata", "files_hash"), uploaded)

	w.Emulator().ResetRequests()
	w.Apply(config("new", 3, "1m"))
	assert.Equal(t, append(slices.Repeat([]string{"POST " + r.Path("2") + "/domain"}, 3), "PUT "+r.Path("2")+"/activate"), w.Writes())
	assert.Equal(t, uploaded, r.Live("package").Text("metadata", "files_hash"))
}
