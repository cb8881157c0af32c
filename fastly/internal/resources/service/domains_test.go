package service

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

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
