package service

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

func TestValuesThatAnUpdateCannotClearAreClearedByARecreate(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	config := func(account, extensions string) string {
		google := `project_id = "p"; secret_key = "k"; ` + account
		return site.Config(site.Origin + site.Block("gzip", "text", `content_types = ["text/css"]; `+extensions) +
			site.Block("logging_bigquery", "bigquery", `dataset = "d"; table = "t"; email = "e"; `+google) +
			site.Block("logging_gcs", "gcs", `bucket_name = "b"; `+google) +
			site.Block("logging_googlepubsub", "pubsub", `topic = "t"; user = "u"; `+google))
	}
	w.ApplyOnly(config(`account_name = "logs"`, `extensions = ["css"]`))
	w.Apply(config("", ""))
	r := site.At(w, site.WWW)
	for _, name := range []string{"bigquery", "gcs", "pubsub"} {
		assert.Equal(t, []string{""}, r.Live("logging/"+name).Each("account_name"), name)
	}
	assert.Equal(t, "css js html eot ico otf ttf json", r.Live("gzip").Text("text", "extensions"))
	assert.Equal(t, "text/css", r.Live("gzip").Text("text", "content_types"))
}

func TestValuesReachFastlyAsTheyAreWritten(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	config := func(condition string) string {
		return site.Config(site.Origin + site.Block("logging_scalyr", "scalyr", `token = "t"; project_id = "logplex"`) +
			site.Block("rate_limiter", "limit", `action = "log_only"; client_key = "req.http.Host"; http_methods = "put, GET,POST"; `+
				`rps_limit = 10; window_size = 10; penalty_box_duration = 1`) +
			site.Block("header", "drop", `type = "request"; action = "delete"; destination = "http.A"; `+condition))
	}
	w.ApplyOnly(config(`condition = "true"`))
	r := site.At(w, site.WWW)
	assert.Equal(t, "logplex", r.Live("logging/scalyr").Text("scalyr", "project_id"))
	assert.Equal(t, "[PUT GET POST]", r.Live("rate-limiters").Text("limit", "http_methods"))

	// A header is updated in place where that is known to work, because the order of equal priorities may be that of creation.
	w.Emulator().ResetRequests()
	w.Apply(config(""))
	assert.NotContains(t, w.Writes(), "DELETE "+r.Path("2")+"/header/drop")
	assert.Equal(t, []string{""}, r.Live("header").Each("request_condition"))
	assert.Empty(t, r.Live("condition").Items())
}

func TestThePlanRefusesNamesAndAddressesThatFastlyWould(t *testing.T) {
	w := acctest.New(t)
	const snippet = `type = "recv"; content = "#"`
	refusal := "%s: name must start with a letter, and may contain only letters, digits, underscores, hyphens, periods and spaces"
	w.PlanFails(site.Config(site.Block("backend", "origin", `address = "origin.example.net."`)), `backend "origin": address ends with a dot`)
	refused := w.PlanFails(site.Config(site.Block("snippet", "a/b", snippet)+site.Block("dynamicsnippet", "a (b)", snippet)+site.Block("snippet", "Good 1_b-c.d", snippet)),
		fmt.Sprintf(refusal, `snippet "a/b"`), fmt.Sprintf(refusal, `dynamicsnippet "a (b)"`))
	assert.Equal(t, 2, strings.Count(refused.Text(), "must start with a letter"))
	assert.Empty(t, w.Emulator().Requests())
}
