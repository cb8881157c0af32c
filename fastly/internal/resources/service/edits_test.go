package service

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/emulator"
)

const deleteHeader = `type = "request", action = "delete", destination = "http.X"`

// The emulator shuffles every list in every reply, so each empty plan in any test also shows that its order does not matter.
func TestOrderedHeadersKeepTheirOrder(t *testing.T) {
	s := newStory(t, "fastly_service")
	var names []string
	for i := range 40 {
		names = append(names, fmt.Sprint("h", i*7%40))
	}
	config := func() string {
		return www + fmt.Sprintf(`ordered_header = [for name in ["%s"] : { name = name, %s }]`, strings.Join(names, `", "`), deleteHeader)
	}
	inOrder := func() {
		for position, name := range names {
			assert.Equal(t, fmt.Sprint(1000+position), s.live("header/"+name, "priority"))
			assert.Equal(t, name, s.state.Get(fmt.Sprintf("ordered_header.%d.name", position)))
		}
	}
	s.apply(config())
	names = slices.Insert(names, 20, "inserted")
	s.apply(config())
	inOrder()

	s.hotfix("DELETE /header/"+names[3], "PUT /header/"+names[5]+"?priority=7")
	s.state.Refresh().OK()
	assert.Equal(t, names[4], s.state.Get("ordered_header.4.name"), "a placeholder keeps the others in their places")
	assert.Contains(t, s.apply(config()), `Service "www": 2 changes`)
	inOrder()
}

func TestReferencesChangeInOneApply(t *testing.T) {
	s := newStory(t, "fastly_service")
	config := func(suffix, conditionType, slot string) string {
		return www + fmt.Sprintf(`
			healthcheck = [{ name = "up%[1]s", host = "h", path = "/" }]
			condition   = [{ name = "api%[1]s", type = "REQUEST", statement = "true" }, { name = "phase", type = %[2]q, statement = "true" }]
			header      = [{ name = "h", %[3]s = "phase", %[4]s }]
			backend     = [{ name = "origin", address = "a", healthcheck = "up%[1]s", request_condition = "api%[1]s" }],`, suffix, conditionType, slot, deleteHeader)
	}
	s.applyOnly(www + onPort(80))
	s.applyOnly(config("", "REQUEST", "request_condition"))
	s.hotfix("PUT /backend/origin?comment=written in the UI", "POST /director?name=theirs", "POST /director/theirs/backend/origin")
	const ignoring = `ignore_objects = ["director/theirs"]`

	s.apply(config("2", "CACHE", "cache_condition") + ignoring)
	assert.Equal(t, "up2", s.live("backend/origin", "healthcheck"))
	assert.Equal(t, []string{"api2", "phase"}, s.liveNames("condition"))
	assert.Equal(t, "CACHE", s.live("condition/phase", "type"))

	assert.Contains(t, s.apply(www+onPort(80)+ignoring), "(must be recreated)")
	assert.Empty(t, s.liveNames("healthcheck"))
	assert.Empty(t, s.liveNames("condition"))
	assert.Equal(t, "written in the UI", s.live("backend/origin", "comment"), "a field that we do not declare")
	assert.Equal(t, "[origin]", s.live("director/theirs", "backends"))
	s.applyFails(www+ignoring, `backend "origin": the director "theirs", which ignore_objects matches, still uses it`)
	assert.Equal(t, 5, s.versionCount())
}

func TestValuesThatAnUpdateCannotClearAreClearedByARecreate(t *testing.T) {
	s := newStory(t, "fastly_service")
	config := func(account, extensions string) string {
		return www + onPort(80) + fmt.Sprintf(`
			gzip                 = [{ name = "text", content_types = ["text/css"], %[2]s }]
			logging_bigquery     = [{ name = "bigquery", dataset = "d", table = "t", email = "e", %[1]s }]
			logging_gcs          = [{ name = "gcs", bucket_name = "b", %[1]s }]
			logging_googlepubsub = [{ name = "pubsub", topic = "t", user = "u", %[1]s }]`, `project_id = "p", secret_key = "k", `+account, extensions)
	}
	s.applyOnly(config(`account_name = "logs"`, `extensions = ["css"]`))
	s.apply(config("", ""))
	for _, name := range []string{"bigquery", "gcs", "pubsub"} {
		assert.Equal(t, []string{""}, s.list("version/2/logging/"+name, "account_name"), name)
	}
	assert.Equal(t, "css js html eot ico otf ttf json", s.live("gzip/text", "extensions"))
	assert.Equal(t, "text/css", s.live("gzip/text", "content_types"))
}

func TestValuesReachFastlyAsTheyAreWritten(t *testing.T) {
	s := newStory(t, "fastly_service")
	config := func(condition string) string {
		return www + onPort(80) + `
			logging_scalyr = [{ name = "scalyr", token = "t", project_id = "logplex" }]
			rate_limiter = [{
				name = "limit", action = "log_only", client_key = "req.http.Host", http_methods = "put, GET,POST"
				rps_limit = 10, window_size = 10, penalty_box_duration = 1
			}]
			header = [{ name = "drop", ` + deleteHeader + `, ` + condition + ` }]`
	}
	s.applyOnly(config(`condition = "true"`))
	assert.Equal(t, "logplex", s.live("logging/scalyr/scalyr", "project_id"))
	assert.Equal(t, []string{"[PUT GET POST]"}, s.list("version/1/rate-limiters", "http_methods"))

	// A header is updated in place where that is known to work, because the order of equal priorities may be that of creation.
	s.writes()
	s.apply(config(""))
	writes := s.writes()
	assert.Contains(t, writes, "PUT version/2/header/drop")
	assert.NotContains(t, writes, "DELETE version/2/header/drop")
	assert.Equal(t, []string{""}, s.list("version/2/header", "request_condition"))
	assert.Empty(t, s.liveNames("condition"))
}

func TestAnInlinePriorityIsWrittenSummarizedAndImported(t *testing.T) {
	s := newStory(t, "fastly_service")
	config := func(priority string) string {
		return site + `backend = [{ name = "api", address = "api.example.net", condition = "req.is_ssl", condition_priority = ` + priority + " }]"
	}
	s.applyOnly(config("null"))
	assert.Contains(t, s.apply(config("20")), `backend "api": condition_priority 10 -> 20`)
	assert.Equal(t, "20", s.live("condition/tf-inline:backend:api:request_condition", "priority"))
	s.imported("/domains").requireEmptyPlan(config("20"))
}

func TestAFingerprintStandsForTheClientKeyThatFastlyHas(t *testing.T) {
	const key = "-----BEGIN PRIVATE KEY-----\nc2VjcmV0LWtleQ\n-----END PRIVATE KEY-----"
	config := func(key, more string) string {
		return www + dictionaryD + fmt.Sprintf(`backend = [{ name = "origin", address = "a", ssl_client_key = %q, %s }]`, key, more)
	}
	for _, withheld := range []bool{false, true} {
		t.Run(fmt.Sprint("withheld ", withheld), func(t *testing.T) {
			s := newStoryWith(t, "fastly_service", emulator.Options{WithholdClientKeys: withheld, SparseDetails: withheld})
			applied := s.apply(config(key, `condition = "true"`))
			assert.NotContains(t, applied+s.state.Get(""), "c2VjcmV0LWtleQ")
			fingerprint := s.state.Get("backend.0.ssl_client_key")
			require.Equal(t, catalog.Fingerprint(key), fingerprint)

			s.apply(config(fingerprint, `condition = "true", port = 1`))
			assert.Equal(t, key, s.live("backend/origin", "ssl_client_key"), "a fingerprint is never sent")
			if withheld {
				s.applyFails(config(fingerprint, ""), `backend "origin": ssl_client_key has to be sent`)
				assert.Equal(t, 2, s.versionCount(), "it fails before cloning")
				return
			}
			s.apply(config(fingerprint, ""))
			assert.Equal(t, key, s.live("backend/origin", "ssl_client_key"), "a recreation takes the base's key")
		})
	}
}

func TestWhatAnImportTakesOver(t *testing.T) {
	s := newStory(t, "fastly_service")
	const plain = `name = "www", domain = [{ name = "www.example.com" }], `
	const headers = `header = [{ name = "a", priority = 1000, ` + deleteHeader + ` }, { name = "c", priority = 1002, ` + deleteHeader + ` }], `
	withProducts := plain + headers + products("websockets = true, brotli_compression = false")
	s.applyOnly(plain + onPort(80))
	s.applyOnly(withProducts)

	active := s.imported("")
	active.requireEmptyPlan(withProducts)
	assert.Equal(t, "a", active.state.Get("ordered_header.0.name"))
	assert.NotContains(t, active.state.Get("ordered_header"), `"name":"c"`, "only the unbroken run")
	active.requireEmptyPlan(plain + headers)
	s.send("PUT " + productPath("brotli_compression"))
	assert.Contains(t, active.apply(withProducts), "brotli_compression off")

	old := s.imported("@1")
	old.requireEmptyPlan(plain + onPort(80) + asDraft)
	old.apply(plain + onPort(80) + asDraft + "default_ttl = 1")
	assert.Equal(t, []string{"origin"}, s.list("version/3/backend", "name"), "the imported version is the base")
	assert.Equal(t, "2", s.active())
	assert.True(t, s.hasProduct("websockets"), "a product that the configuration never named is left alone")

	s.fails(s.Resource("fastly_service").Import(s.id()+"@two"), "give the ID, or ID@version")
	s.fails(s.Resource("fastly_service").Import("abc/domain"), "is not a service's ID", "end it with /domains")
	s.fails(s.Resource("fastly_service_compute").Import(s.id()), "is a delivery service, not a compute one")
}

func TestThePlanRefusesNamesAndAddressesThatFastlyWould(t *testing.T) {
	s := newStory(t, "fastly_service")
	const rule = ": name must start with a letter, and may contain only letters, digits, underscores, hyphens, periods and spaces"
	s.planFails(www+`backend = [{ name = "origin", address = "origin.example.net." }]`, `backend "origin": address ends with a dot`)
	refused := s.planFails(www+`
		snippet        = [for name in ["a/b", "Good 1_b-c.d"] : { name = name, type = "recv", content = "#" }]
		dynamicsnippet = [{ name = "a (b)", type = "recv", content = "#" }]`,
		`snippet "a/b"`+rule, `dynamicsnippet "a (b)"`+rule)
	assert.Equal(t, 2, strings.Count(refused, "must start with a letter"))
	assert.Empty(t, s.Requests())
}

func TestThePlanRefusesBlocksThatDoNotFitTheService(t *testing.T) {
	s := newStory(t, "fastly_service")
	s.planFails(www+`vcl = [for name in ["a", "b"] : { name = name, content = "#", main = true }]`, `vcl "a" and vcl "b": only one vcl`)
	s.planFails(compute+`default_ttl = 1, gzip = [{ name = "g" }], backend = [{ name = "b", address = "a", condition = "true" }]`,
		`gzip "g": a compute service does not support this block`, `settings: a compute service does not support this block`, `backend "b": a compute service has no condition`)
	assert.Empty(t, s.Requests())
}
