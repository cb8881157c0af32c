package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/emulator"
)

const deleteHeader = `type = "request"; action = "delete"; destination = "http.X"`

func TestPlanChecksComeTogether(t *testing.T) {
	w := acctest.New(t)
	w.PlanFails(site(`
		reuse          = true
		ignore_objects = ["snippet/ngwaf_*"]
		domain { name = "WWW.${local.domain}" }
		package { filename = "app.tar.gz" }
		product_enablement { fanout = true }
		`+
		block("backend", "origin", `address = "a"; healthcheck = "helth"`)+
		block("backend", "origin", `address = "b"; request_condition = "hit"`)+
		block("backend", "both", `address = "c"; request_condition = "api"; condition = "true"`)+
		block("healthcheck", "health", `host = "h"; path = "/"`)+block("healthcheck", "other", `host = "h"; path = "/"`)+
		block("condition", "hit", `type = "CACHE"; statement = "true"`)+block("condition", "api", `type = "REQUEST"; statement = "true"`)+
		block("director", "pool", `backends = ["origin1"]`)+
		block("header", "h", deleteHeader)+block("ordered_header", "h", deleteHeader)+
		block("snippet", "s", `type = "recv"; content = "#"`)+block("dynamicsnippet", "s", `type = "recv"`)+
		block("dynamicsnippet", "ngwaf_init", `type = "init"`)+
		block("logging_datadog", "logs", `token = "t"; response_condition = "apj"`)+
		block("rate_limiter", "r", `action = "log_only"; client_key = "k"; http_methods = "GET"; rps_limit = 10; window_size = 1; penalty_box_duration = 1; uri_dictionary_name = "paths"`)+
		block("vcl", "a", `content = "#"`)),
		`backend "origin": another backend block has the same name: rename one`,
		`another domain block has the same name`,
		`ordered_header "h": another header block has the same name`,
		`dynamicsnippet "s": another snippet block has the same name`,
		`refers to the healthcheck "helth", which is not declared: did you mean "health"?`,
		`director "pool": backends refers to the backend "origin1", which is not declared: did you mean "origin"?`,
		`logging_datadog "logs": response_condition refers to the condition "apj", which is not declared: did you mean "api"?`,
		`rate_limiter "r": uri_dictionary_name refers to the dictionary "paths", which is not declared: declare it`,
		`request_condition needs a REQUEST condition, and "hit" is a CACHE one`,
		`backend "both": has both condition and request_condition: keep one`,
		`vcl "a": no vcl is the main one`,
		`package: a delivery service does not support this block`,
		`product_enablement: a delivery service has no fanout`,
		`dynamicsnippet "ngwaf_init": it matches ignore_objects`,
		`force_destroy and reuse`)

	w.PlanFails(site(block("vcl", "a", `content = "#"; main = true`)+block("vcl", "b", `content = "#"; main = true`)), `vcl "a" and vcl "b": only one vcl`)
	w.PlanFails(site(`type = "compute"`+"\ndefault_ttl = 1\n"+block("gzip", "g", "")+block("backend", "b", `address = "a"; condition = "true"`)),
		`gzip "g": a compute service does not support this block`, `settings: a compute service does not support this block`, `backend "b": a compute service has no condition`)
	assert.Empty(t, w.Emulator().Requests())
}

func TestBadValuesAreRefusedByName(t *testing.T) {
	w := acctest.New(t)
	w.Write("big.vcl", strings.Repeat("#", 1<<20+1))
	refused := w.PlanFails(site(`ignore_objects = ["ngwaf_*", "snipet/x"]`+"\n"+
		block("header", "h", `type = "hunter2"; action = "delete"; destination = null`)+
		block("condition", "tf-inline:mine", `type = "CACHE"; statement = "true"`)+
		block("snippet", "big", `type = "recv"; content = file("big.vcl")`)+
		block("dictionary", "1st", "")+block("backend", "..", `address = "a"`)+
		block("logging_s3", "s3", `bucket_name = "b"; gzip_level = 5; compression_codec = "zstd"; format = format("%12289s", "")`)+
		block("logging_splunk", "splunk", `url = "https://splunk.example.net"`)),
		`header "h": type must be one of request, fetch, cache, response`, `header "h": destination is required`,
		`condition "tf-inline:mine": names that start with "tf-inline:" are kept`,
		`snippet "big": content has 1048577 bytes, but Fastly allows at most 1048576`,
		`dictionary "1st": name must start with a letter`, `backend "..": name may not be`,
		`logging_s3 "s3": format has 12289 characters`, `logging_s3 "s3": compression_codec and gzip_level are both set`,
		`logging_splunk "splunk": token is required: set it, or FASTLY_SPLUNK_TOKEN`,
		`an element of ignore_objects is not of the form kind/name`, `an element of ignore_objects does not start with the type of a block`)
	assert.NotContains(t, refused.Text(), "hunter2")
	w.PlanFails(site(block("backend", "half", `address = "a"; port = 80.5`)), `backend "half": port must be a whole number`)
}

func TestTypeAndManageVersions(t *testing.T) {
	w := acctest.New(t)
	w.Apply(site(origin + block("condition", "unused", `type = "CACHE"; statement = "true"`)))
	r := remoteOf(w, www)
	with := func(body string) string { return strings.Replace(bareService, "}", body+"\n}", 1) }

	w.PlanFails(site(`type = "compute"`), "cannot turn a delivery service into a compute one")
	w.PlanFails(bareService, "set manage_versions = true to delete them all", "or manage_versions = false to leave them")
	w.PlanFails(site("manage_versions = false"), `domain "www.`, "this resource does not manage versions")

	w.Apply(with("manage_versions = false"))
	r.hotfix(func(version string) { w.Do("PUT", version+"/backend/origin", "port", "81") })
	w.Apply(with(`comment = "still unmanaged"`))
	assert.Equal(t, "false", w.State(www).Text("manage_versions"), "only writing it changes it")
	assert.Equal(t, "2", w.State(www).Text("active_version"))
	assert.Equal(t, 2, r.versions())
	w.PlanFails(site(""), "set manage_versions = true")

	// The plan could not show the condition, so the apply leaves it for the next one.
	w.ApplyOnly(site("manage_versions = true\n" + origin))
	assert.Equal(t, "80", r.live("backend").Text("origin", "port"))
	assert.Equal(t, []string{"unused"}, r.live("condition").Each("name"))
	assert.Contains(t, w.Apply(site(origin)).Text(), `- condition "unused"`)
	assert.Empty(t, r.live("condition").Items())
}

func TestTheTokenIsExplained(t *testing.T) {
	w := acctest.New(t)
	w.Emulator().Inject(func(emulator.Request) *emulator.Fault { return &emulator.Fault{Status: http.StatusUnauthorized} })
	w.ApplyFails(site(""), "status 401", "set the provider's api_key, or FASTLY_API_KEY or FASTLY_API_TOKEN")
	w.Emulator().Inject(nil)

	w.UseBinary()
	provider := w.Read("provider.tf")
	w.Write("provider.tf", strings.Replace(provider, w.URL, "http://api.example.net", 1))
	w.PlanFails(site(""), "plain HTTP would expose the API token")

	w.Write("provider.tf", strings.Replace(provider, `"`+acctest.Token+`"`, "null", 1))
	w.Env = []string{"FASTLY_API_KEY="}
	w.PlanFails(site(""), "no API token: set the provider's api_key")
	w.Env = []string{"FASTLY_API_KEY=", "FASTLY_API_TOKEN=from-the-other-variable\n"}
	w.Emulator().ResetRequests()
	w.ApplyOnly(site(""))
	assert.Equal(t, "from-the-other-variable", w.Emulator().Requests()[0].Token)
}
