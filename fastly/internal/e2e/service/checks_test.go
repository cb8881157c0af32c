package service

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/emulator"
)

const deleteHeader = `type = "request"; action = "delete"; destination = "http.X"`

func TestPlanChecksComeTogether(t *testing.T) {
	w := acctest.New(t)
	w.PlanFails(site.Config(`
		reuse          = true
		ignore_objects = ["snippet/ngwaf_*"]
		domain { name = "WWW.${local.domain}" }
		package { filename = "app.tar.gz" }
		product_enablement { fanout = true }
		`+
		site.Block("backend", "origin", `address = "a"; healthcheck = "helth"`)+
		site.Block("backend", "origin", `address = "b"; request_condition = "hit"`)+
		site.Block("backend", "both", `address = "c"; request_condition = "api"; condition = "true"`)+
		site.Block("healthcheck", "health", `host = "h"; path = "/"`)+site.Block("healthcheck", "other", `host = "h"; path = "/"`)+
		site.Block("condition", "hit", `type = "CACHE"; statement = "true"`)+site.Block("condition", "api", `type = "REQUEST"; statement = "true"`)+
		site.Block("director", "pool", `backends = ["origin1"]`)+
		site.Block("header", "h", deleteHeader)+site.Block("ordered_header", "h", deleteHeader)+
		site.Block("snippet", "s", `type = "recv"; content = "#"`)+site.Block("dynamicsnippet", "s", `type = "recv"`)+
		site.Block("dynamicsnippet", "ngwaf_init", `type = "init"`)+
		site.Block("logging_datadog", "logs", `token = "t"; response_condition = "apj"`)+
		site.Block("rate_limiter", "r", `action = "log_only"; client_key = "k"; http_methods = "GET"; rps_limit = 10; window_size = 1; penalty_box_duration = 1; uri_dictionary_name = "paths"`)+
		site.Block("vcl", "a", `content = "#"`)),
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
	assert.Empty(t, w.Emulator().Requests())
}

func TestBadValuesAreRefusedByName(t *testing.T) {
	w := acctest.New(t)
	w.Write("big.vcl", strings.Repeat("#", 1<<20+1))
	refused := w.PlanFails(site.Config(`ignore_objects = ["ngwaf_*", "snipet/x"]`+"\n"+
		site.Block("header", "h", `type = "hunter2"; action = "delete"; destination = null`)+
		site.Block("condition", "tf-inline:mine", `type = "CACHE"; statement = "true"`)+
		site.Block("snippet", "big", `type = "recv"; content = file("big.vcl")`)+
		site.Block("dictionary", "1st", "")+site.Block("backend", "..", `address = "a"`)+
		site.Block("logging_s3", "s3", `bucket_name = "b"; gzip_level = 5; compression_codec = "zstd"; format = format("%12289s", "")`)+
		site.Block("logging_splunk", "splunk", `url = "https://splunk.example.net"`)),
		`header "h": type must be one of request, fetch, cache, response`, `header "h": destination is required`,
		`condition "tf-inline:mine": names that start with "tf-inline:" are kept`,
		`snippet "big": content has 1048577 bytes, but Fastly allows at most 1048576`,
		`dictionary "1st": name must start with a letter`, `backend "..": name may not be`,
		`logging_s3 "s3": format has 12289 characters`, `logging_s3 "s3": compression_codec and gzip_level are both set`,
		`logging_splunk "splunk": token is required: set it, or FASTLY_SPLUNK_TOKEN`,
		`an element of ignore_objects is not of the form kind/name`, `an element of ignore_objects does not start with the type of a block`)
	assert.NotContains(t, refused.Text(), "hunter2")
	w.PlanFails(site.Config(site.Block("backend", "half", `address = "a"; port = 80.5`)), `backend "half": port must be a whole number`)
}

func TestTheTokenIsExplained(t *testing.T) {
	w := acctest.New(t)
	w.Emulator().Inject(func(emulator.Request) *emulator.Fault { return &emulator.Fault{Status: http.StatusUnauthorized} })
	w.ApplyFails(site.Config(""), "status 401", "set the provider's api_key, or FASTLY_API_KEY or FASTLY_API_TOKEN")
	w.Emulator().Inject(nil)

	w.UseBinary()
	provider := w.Read("provider.tf")
	w.Write("provider.tf", strings.Replace(provider, w.URL, "http://api.example.net", 1))
	w.PlanFails(site.Config(""), "plain HTTP would expose the API token")

	w.Write("provider.tf", strings.Replace(provider, `"`+acctest.Token+`"`, "null", 1))
	w.Env = []string{"FASTLY_API_KEY="}
	w.PlanFails(site.Config(""), "no API token: set the provider's api_key")
	w.Env = []string{"FASTLY_API_KEY=", "FASTLY_API_TOKEN=from-the-other-variable\n"}
	w.Emulator().ResetRequests()
	w.ApplyOnly(site.Config(""))
	assert.Equal(t, "from-the-other-variable", w.Emulator().Requests()[0].Token)
}
