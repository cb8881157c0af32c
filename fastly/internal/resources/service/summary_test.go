package service

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheSummaryShowsShieldsAndMembers(t *testing.T) {
	s := newStory(t, "fastly_service")
	config := func(shield, members string) string {
		return www + fmt.Sprintf(`
			backend  = [{ name = "a", address = "a.example.net", shield = %q }, { name = "b", address = "b.example.net" }]
			director = [{ name = "pool", backends = %s }]`, shield, members)
	}
	assert.Contains(t, s.applyOnly(config("london-uk", `["a"]`)), `+ backend "a": shield "london-uk" + backend "b" + director "pool": backends ["a"]`)
	assert.Contains(t, s.plan(config("amsterdam-nl", `["a", "b"]`)),
		`~ backend "a": shield "london-uk" -> "amsterdam-nl" ~ director "pool": backends ["a"] -> ["a", "b"]`)
}

func TestAPlanThatChangesStateAloneSaysSo(t *testing.T) {
	s := newStory(t, "fastly_service")
	s.applyOnly(www + onPort(80) + dictionaryD)
	s.planFails(www+`outside_changes = "keep"`, `expected outside_changes to be one of ["undo" "refuse"]`)
	s.writes()
	changed := strings.Replace(www, "force_destroy = true, ", "", 1) + onPort(80) + `dictionary = [{ name = "d", force_destroy = true }], ignore_objects = ["acl/*"], `
	applied := s.applyOnly(changed + refusing)
	assert.Contains(t, applied, `Nothing changes at Fastly for service "www"`)
	assert.Contains(t, applied, `these changes: force_destroy outside_changes ignore_objects force_destroy of dictionary "d"`)
	assert.Empty(t, s.writes())
	assert.Empty(t, s.requireEmptyPlan(changed+refusing))
	assert.NotContains(t, s.plan(changed+`comment = "new"`), "Nothing changes")
}

func TestOneNameOnTwoLoggingTypesIsWarnedOf(t *testing.T) {
	plan := newStory(t, "fastly_service").plan(www + `logging_datadog = [{ name = "logs", token = "t" }], logging_syslog = [{ name = "logs", address = "a.example.net" }]`)
	assert.Contains(t, plan, `logging_datadog "logs" and logging_syslog "logs" have the same name`)
}

func TestALongSummaryKeepsItsDeletions(t *testing.T) {
	s := newStory(t, "fastly_service")
	s.applyOnly(www + `logging_https = [{ name = "logs", url = "https://logs.example.net" }]`)
	var acls strings.Builder
	for i := range 100 {
		fmt.Fprintf(&acls, `{ name = "a%d" },`, i)
	}
	long := s.plan(www + "acl = [" + acls.String() + "]")
	assert.Contains(t, long, `- logging_https "logs"`)
	assert.Contains(t, long, "and 61 more: 61 to add")
}
