package service

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/emulator"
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
	onPort := func(port string) string { return site + strings.Replace(port80, "80", port, 1) }
	hotfixPort(a, 1, 81)
	r.Plan(onPort("82")).Refused(wouldUndo)
	a.Writes()
	r.Apply(onPort("81")).OK().Warns("changed_outside")
	assert.Empty(t, a.Writes())
	assert.False(t, r.Plan(onPort("81")).Changes)
	r.Converges(onPort("82"))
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
