package service

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

func ignoringChangesTo(names string) string {
	return fmt.Sprintf("lifecycle { ignore_changes = %s }\n", names)
}

func TestIgnoringOneFormOfDomainsDeletesNone(t *testing.T) {
	w := acctest.New(t)
	shop := site.Block("domain", "shop.ZONE", "")
	w.ApplyOnly(onEachType(w, wwwBlock+shop+site.DomainList("a.ZONE")))
	listed, blocks := wwwBlock+site.DomainList("a.ZONE", "SHOP.ZONE"), wwwBlock+shop+site.Block("domain", "a.ZONE", "")
	const deletes = "the plan deletes it, although the configuration has it"

	w.Emulator().ResetRequests()
	w.ApplyFails(onEachType(w, listed+ignoringChangesTo("[domains]")), deletes, "domains[1]")
	w.ApplyFails(onEachType(w, blocks+ignoringChangesTo("[domain]")), deletes, `"a.s0.example.com"`)
	w.PlanFails(onEachType(w, listed+ignoringChangesTo("[domain]")), "in domains and in a domain block")
	assert.Empty(t, w.Writes())
	w.Config(onEachType(w, listed+ignoringChangesTo("[domain, domains]")))
	w.RequireEmptyPlan()
	// A domain that the configuration has in neither form is still removed.
	w.ApplyOnly(onEachType(w, wwwBlock+site.DomainList("other.ZONE")+ignoringChangesTo("[domains]")))
	requireOnEachType(t, w, domainForms{list: "a", blocks: "www", live: "a www", version: "2"})
}

func TestIgnoreChangesCannotFinishACreateAtTheWriteLimitHalfWritten(t *testing.T) {
	w, nextHour := limitedAccount(t, 6)
	config := func(ignored string) string {
		return site.Config(site.Origin + domainsUpTo(5) + ignoringChangesTo(ignored))
	}
	w.ApplyFails(config("[domains]"), "terraform untaint")
	w.Must("untaint", site.WWW)
	nextHour()
	w.ApplyFails(config("[domains]"), "the plan would leave the create of this service unfinished")
	w.PlanFails(config("all"), "would neither write nor activate anything")
	assert.Empty(t, site.At(w, site.WWW).Active())
	// The backend has been written, so ignoring it hides nothing. Nor does a value that is unknown.
	w.Apply(site.Config(site.Origin+domainsUpTo(5)+"comment = terraform_data.later.id\n"+ignoringChangesTo("[backend]")) + `resource "terraform_data" "later" {}`)
	assert.Len(t, site.At(w, site.WWW).Live("domain").Items(), 6)
}
