package service

import (
	"fmt"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/service/servicetest"
)

// onEachType runs a test for each type of service resource. The base has all that its configuration needs but domains.
func onEachType(t *testing.T, test func(t *testing.T, s story, base string)) {
	for resourceType, base := range map[string]string{
		"fastly_service":         named,
		"fastly_service_vcl":     named,
		"fastly_service_compute": named + fmt.Sprintf("package = [{ content = %q }], ", servicetest.Package(t, "code")),
	} {
		t.Run(resourceType, func(t *testing.T) { test(t, newStory(t, resourceType), base) })
	}
}

func TestDomainsChangeFormWithoutAWriteAndKeepTheirComments(t *testing.T) {
	onEachType(t, func(t *testing.T, s story, base string) {
		s.PlanSummary = "full"
		blocks := base + `domain = [{ name = "www.example.com" }, { name = "shop.example.com", comment = "the shop" }]`
		s.applyOnly(blocks)
		s.writes()

		assert.Contains(t, s.applyOnly(base+`domains = ["www.example.com", "SHOP.example.com"]`),
			"Only state records these changes: which domains are blocks, and which are names in the domains list")
		assert.Equal(t, []string{`["www.example.com","SHOP.example.com"]`, "[]"}, []string{s.state.Get("domains"), s.state.Get("domain")})
		// Without a refresh, only private state knows the comment.
		assert.NotContains(t, oneLine(s.ApplyUnplanned(s.state.To(blocks)).OK()), "new version")
		assert.Empty(t, s.writes())

		s.apply(base + `domains = ["www.example.com", "shop.example.com", "new.example.com"]`)
		assert.Equal(t, "the shop", s.live("domain/shop.example.com", "comment"))
		// A block does have an opinion on the comment.
		assert.Contains(t, s.plan(base+`domains = ["www.example.com", "new.example.com"], domain = [{ name = "shop.example.com" }]`), `~ domain "shop.example.com": comment`)
	})
}

func TestBadDomainsFailThePlan(t *testing.T) {
	onEachType(t, func(_ *testing.T, s story, base string) {
		s.planFails(base+`domain = [{ name = "www.x.com" }], domains = ["a.x.com", "A.x.com", "WWW.x.com", "theirs.x.com"], ignore_objects = ["domain/theirs.*"]`,
			`(domains[1]): domains has this name twice`,
			`(domains[2]): this name is in domains and in a domain block`,
			`(domains[3]): it matches ignore_objects: remove it from domains`)
	})
	s := newStory(t, "fastly_service")
	s.planFails(www+`domains = ["..", "# comment", "https://x.com", "x.com y.com", "x.com\ry.com", "x..com", "*.x.com", "a_b.x.com", "dot.x.com.", "é.x.com"]`,
		"cannot be domain names: (domains[0]), (domains[1]), (domains[2]), (domains[3]), (domains[4]), (domains[5]). ", "as they are written: (domains[8]), (domains[9]). ")
	s.planFails(site+"manage_versions = false", "does not manage versions")
}

func TestListingADomainThatStateLacksKeepsItsComment(t *testing.T) {
	s := newStory(t, "fastly_service")
	s.applyOnly(www + `ignore_objects = ["domain/theirs.*"]`)
	s.hotfix("POST /domain?name=theirs.example.com&comment=by hand")
	s.apply(www + `domains = ["theirs.example.com"]`)
	assert.Equal(t, "by hand", s.live("domain/theirs.example.com", "comment"))
}

func TestListedDomainsAreRestoredAfterAHotfix(t *testing.T) {
	onEachType(t, func(t *testing.T, s story, base string) {
		s.PlanSummary = "full"
		const listed = `["d.x.com","c.x.com","a.x.com"]`
		config := base + `domain = [{ name = "www.x.com" }], domains = ` + listed + ", "
		s.applyOnly(config)
		s.hotfix("DELETE /domain/c.x.com", "POST /domain?name=added.x.com")
		s.state.Refresh().OK()
		assert.JSONEq(t, `["d.x.com","a.x.com","added.x.com"]`, s.state.Get("domains"))
		assert.JSONEq(t, `[{"name":"www.x.com","comment":""}]`, s.state.Get("domain"))

		s.planFails(config+refusing, `- domain "added.x.com"`, `+ domain "c.x.com"`)
		s.apply(config)
		assert.JSONEq(t, listed, s.state.Get("domains"))
		assert.Equal(t, []string{"a.x.com", "c.x.com", "d.x.com", "www.x.com"}, s.liveNames("domain"))
		assert.Equal(t, "3", s.active())
	})
}

func TestAnUpdateWithMoreDomainsThanTheLimitTakesSeveralApplies(t *testing.T) {
	var hour atomic.Int64
	s := newStoryWith(t, "fastly_service_vcl", emulator.Options{WriteLimit: 20, Now: func() time.Time {
		return time.Date(2030, 1, 1, int(hour.Load()), 10, 0, 0, time.UTC)
	}})
	const spent = "the hourly write limit is spent"
	config := func(count int) string {
		var names strings.Builder
		for i := range count {
			fmt.Fprintf(&names, `"d%d.example.com",`, i)
		}
		return www + onPort(80) + refusing + "domains = [" + names.String() + "]"
	}
	s.applyOnly(config(5))

	// 11 writes remain of this hour. The update needs a clone, 40 domains and an activation.
	s.applyFails(config(45), spent, "The apply needs about 42 writes", "The last apply left 11 writes until 01:00 UTC",
		"would have to wait about 50 min, which the provider's max_rate_limit_wait does not allow")
	hour.Add(1)
	s.applyFails(config(45), spent, "40 changes, in the unfinished version 2", "which leaves about 31 writes")
	assert.Equal(t, []any{"1", 6}, []any{s.active(), len(s.liveNames("domain"))})
	hour.Add(1)
	s.apply(config(45))
	assert.Equal(t, []any{"2", 2, 46}, []any{s.active(), s.versionCount(), len(s.liveNames("domain"))})

	var sent []string
	for _, request := range s.Requests() {
		if request.IsWrite() && strings.HasSuffix(request.Path, "/domain") {
			form, err := url.ParseQuery(request.Body)
			require.NoError(t, err)
			sent = append(sent, form.Get("name"))
		}
	}
	assert.ElementsMatch(t, s.liveNames("domain"), sent, "each domain is sent once")
}
