package service

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/configured"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

const wouldUndo = "would undo changes made outside this resource"

// hotfixPort activates a clone of a version, which has to be the latest, with another port.
func hotfixPort(a *resourcetest.Account, from, port int) {
	a.Send(fmt.Sprintf("PUT /service/${service}/version/%d/clone", from))
	a.Send(fmt.Sprintf("PUT /service/${service}/version/%d/backend/origin port=%d", from+1, port))
	a.Send(fmt.Sprintf("PUT /service/${service}/version/%d/activate", from+1))
}

func TestAServiceFollowsTheProviderUnlessItSaysOtherwise(t *testing.T) {
	a, r := created(t, "fastly_service_vcl", site+port80)
	a.OutsideChanges = "refuse"
	assert.False(t, r.Plan(site+port80).OK().Changes)
	hotfixPort(a, 1, 81)
	r.Plan(site + port80).Refused(wouldUndo)
	r.Plan(site + port80 + `outside_changes = "undo"`).OK().Warns("This plan would undo them")
	r.Apply(site + port80 + `force_destroy = true, overwrite_outside_change = "2"`).OK()
	hotfixPort(a, 3, 81)
	r.Apply(resourcetest.Removed).OK()
}

func TestAServiceThatHasCaughtUpMayEditTheValueAgain(t *testing.T) {
	a, r := created(t, "fastly_service", site+port80)
	a.OutsideChanges = "refuse"
	withPort := func(port string) string { return site + strings.Replace(port80, "80", port, 1) }
	hotfixPort(a, 1, 81)
	r.Plan(withPort("82")).Refused(wouldUndo)
	a.Writes()
	r.Apply(withPort("81")).OK().Warns("changed_outside")
	assert.Empty(t, a.Writes())
	assert.False(t, r.Plan(withPort("81")).Changes)
	r.Converges(withPort("82"))
}

func TestNamingAVersionOverwritesItOnce(t *testing.T) {
	a, r := created(t, "fastly_service", site+port80)
	a.OutsideChanges = "refuse"
	naming := func(name string) string { return fmt.Sprintf("overwrite_outside_change = %q", name) }
	hotfixPort(a, 1, 81)
	r.Apply(site + port80 + naming("1")).Refused(naming("2"))
	a.Fail("PUT", "/clone", emulator.Fault{Status: 400})
	r.Apply(site + port80 + naming("2")).Fails("400")
	a.Inject(nil)
	r.Converges(site + port80 + naming("2"))

	a.Send("PUT /service/${service}/version/2/activate")
	r.Apply(site + port80 + naming("2")).Refused(naming("2#2"))
	r.Converges(site + port80 + naming("2#2"))
	hotfixPort(a, 4, 82)
	r.Apply(site + port80 + naming("2#2")).Refused(naming("5"))
	r.Converges(site + port80 + naming("5"))
	r.Converges(site + port80)
}

func TestAChangeWithNoVersionIsNamedByADigest(t *testing.T) {
	a, r := created(t, "fastly_service", site+port80)
	a.OutsideChanges = "refuse"
	refusedAfter := func(comment, config string) string {
		a.Send("PUT /service/${service} comment=" + comment)
		name := regexp.MustCompile(`overwrite_outside_change = "\w{12}"`).FindString(r.Plan(config).Refused(wouldUndo).Hides(comment).Errors)
		require.NotEmpty(t, name)
		return site + port80 + name
	}
	r.Converges(refusedAfter("s3cond", refusedAfter("f1rst", site+port80)))
}

func TestACommentChangedAfterThePlanStopsARename(t *testing.T) {
	a, r := created(t, "fastly_service", site+port80)
	a.OutsideChanges = "refuse"
	renamed := strings.Replace(site, `name = "`, `name = "new-`, 1) + port80
	r.Plan(renamed).OK()
	a.Send("PUT /service/${service} comment=theirs")
	a.Writes()
	a.ApplyUnplanned(r.To(renamed)).Fails("name or comment after the plan")
	assert.Empty(t, a.Writes())
	r.Converges(renamed + `comment = "theirs"`)
}

func TestOutsideChangesAreRememberedUntilTheyAreUndone(t *testing.T) {
	s := newStory(t, "fastly_service_vcl")
	const logs = `logging_datadog = [{ name = "logs", token = "first-secret" }], `
	s.applyOnly(www + refusing + onPort(1) + logs)
	s.hotfix("PUT ?comment=Incident%0A%1B[2J 7", "PUT /backend/origin?address=spare.example.net", "PUT /logging/datadog/logs?token=second-secret",
		"POST /snippet?name=block&type=recv&dynamic=0&content=# hotfix")
	// This refresh puts the hotfix in state, so the commands that follow have only the record of it.
	s.state.Refresh().OK()

	merged := www + onPort(2) + logs
	const undoing = `Changes made outside this resource came with version 2 (comment shown with plan_summary = "full", updated 20`
	refused := s.planFails(merged+refusing, "the plan "+wouldUndo, undoing, `~ backend "origin": address - snippet "block" ~ logging_datadog "logs": token`,
		"put them in the configuration", `overwrite_outside_change = "2"`)
	assert.NotRegexp(t, "spare|-secret|port 1|Incident", refused)
	s.PlanSummary = "full"
	withoutRefresh := s.ApplyUnplanned(s.state.To(merged + refusing))
	refused = s.fails(withoutRefresh, wouldUndo, `address "spare.example.net" -> "origin.example.net"`, `("Incident\n\x1b[2J 7", updated`)
	assert.NotContains(t, refused, "-secret")
	s.PlanSummary = configured.SummaryBrief

	s.failOnce("PUT .*/activate", refusal)
	s.applyFails(merged, "Fastly's own reason")
	s.planFails(merged+refusing, wouldUndo)
	summary := s.applyOnly(merged)
	assert.Contains(t, summary, undoing)
	assert.Contains(t, summary, `token Edits to the configuration: ~ backend "origin": port 1 -> 2`)
	assert.Empty(t, s.liveNames("snippet"))

	// The same edits are the configuration's own once the hotfix has been undone.
	s.applyOnly(www + refusing + onPort(2) + snippet("block", "recv", "#"))
	assert.NotContains(t, s.plan(merged+refusing), "outside this resource")
}

func TestAHotfixWithALowerNumberThanOurDraftIsSeen(t *testing.T) {
	s := newStory(t, "fastly_service")
	const base = www + `ignore_objects = ["snippet/theirs"], `
	s.applyOnly(base + onPort(1))
	s.send("PUT version/1/clone")
	s.applyOnly(base + onPort(2) + asDraft)
	require.Equal(t, "3", s.state.Get("cloned_version"))
	for _, name := range []string{"theirs", "hotfix"} {
		s.send("POST version/2/snippet?type=recv&dynamic=0&content=#&name=" + name)
	}
	s.send("PUT version/2/activate")
	withoutRefresh := s.ApplyUnplanned(s.state.To(base + onPort(2)))
	withoutRefresh.Warns("The active version has changed since the last refresh").Fails("version 2")
	s.state.Refresh().OK()

	assert.Contains(t, s.apply(base+onPort(2)), `- snippet "hotfix"`)
	assert.Equal(t, []string{"theirs"}, s.liveNames("snippet"))
	assert.Equal(t, "2", s.live("backend/origin", "port"))
}

func TestARollbackAndADeactivationAreMended(t *testing.T) {
	s := newStory(t, "fastly_service")
	s.applyOnly(www + onPort(80))
	config := www + dictionaryD + `
		healthcheck = [{ name = "up", host = "origin.example.net", path = "/up" }]
		backend     = [{ name = "origin", address = "origin.example.net", healthcheck = "up", condition = "req.is_ssl" }]
		logging_s3  = [{ name = "archive", bucket_name = "logs", s3_access_key = "AKIAEXAMPLE", s3_secret_key = "s3-secret" }]`
	s.applyOnly(config)

	s.send("PUT version/1/activate")
	s.apply(config)
	assert.Equal(t, "3", s.active(), "a rollback is mended in a new version")
	assert.Equal(t, []string{"archive"}, s.liveNames("logging/s3"))

	s.send("PUT version/3/deactivate")
	assert.Contains(t, s.apply(config), "version 3 will be activated")
	assert.Equal(t, "3", s.active())
}

func TestAPlanThatMayUndoAHotfixLeavesChangedOutsideUnknown(t *testing.T) {
	a, r := created(t, "fastly_service", site+port80)
	withPort := func(port string) string { return site + strings.Replace(port80, "80", port, 1) }
	marks := func(config string) bool { return r.Plan(config).OK().Planned.Get("changed_outside") == "unknown" }
	assert.False(t, marks(withPort("unknown")))
	hotfixPort(a, 1, 81)
	r.Refresh().OK()
	assert.True(t, marks(withPort("80")))
	assert.True(t, marks(withPort("unknown")), "the plan during the apply may find that it does")
	assert.False(t, marks(withPort("81")+`default_ttl = 5`))
	assert.False(t, r.Plan(withPort("81")).Changes)
	r.Converges(withPort("80"))
	assert.False(t, marks(withPort("82")))
}
