package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
)

func TestValuesThatAnUpdateCannotClearAreClearedByARecreate(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	config := func(account, extensions string) string {
		google := `project_id = "p"; secret_key = "k"; ` + account
		return site(origin + block("gzip", "text", `content_types = ["text/css"]; `+extensions) +
			block("logging_bigquery", "bigquery", `dataset = "d"; table = "t"; email = "e"; `+google) +
			block("logging_gcs", "gcs", `bucket_name = "b"; `+google) +
			block("logging_googlepubsub", "pubsub", `topic = "t"; user = "u"; `+google))
	}
	w.ApplyOnly(config(`account_name = "logs"`, `extensions = ["css"]`))
	w.Apply(config("", ""))
	r := remoteOf(w, www)
	for _, name := range []string{"bigquery", "gcs", "pubsub"} {
		assert.Equal(t, []string{""}, r.live("logging/"+name).Each("account_name"), name)
	}
	assert.Equal(t, "css js html eot ico otf ttf json", r.live("gzip").Text("text", "extensions"))
	assert.Equal(t, "text/css", r.live("gzip").Text("text", "content_types"))
}

func TestValuesReachFastlyAsTheyAreWritten(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	config := func(condition string) string {
		return site(origin + block("logging_scalyr", "scalyr", `token = "t"; project_id = "logplex"`) +
			block("rate_limiter", "limit", `action = "log_only"; client_key = "req.http.Host"; http_methods = "put, GET,POST"; `+
				`rps_limit = 10; window_size = 10; penalty_box_duration = 1`) +
			block("header", "drop", `type = "request"; action = "delete"; destination = "http.A"; `+condition))
	}
	w.ApplyOnly(config(`condition = "true"`))
	r := remoteOf(w, www)
	assert.Equal(t, "logplex", r.live("logging/scalyr").Text("scalyr", "project_id"))
	assert.Equal(t, "[PUT GET POST]", r.live("rate-limiters").Text("limit", "http_methods"))

	// A header is updated in place where that is known to work, because the order of equal priorities may be that of creation.
	w.Emulator().ResetRequests()
	w.Apply(config(""))
	assert.NotContains(t, w.Writes(), "DELETE "+r.path("2")+"/header/drop")
	assert.Equal(t, []string{""}, r.live("header").Each("request_condition"))
	assert.Empty(t, r.live("condition").Items())
}

func TestThePlanRefusesNamesAndAddressesThatFastlyWould(t *testing.T) {
	w := acctest.New(t)
	const snippet = `type = "recv"; content = "#"`
	refusal := "%s: name must start with a letter, and may contain only letters, digits, underscores, hyphens, periods and spaces"
	w.PlanFails(site(block("backend", "origin", `address = "origin.example.net."`)), `backend "origin": address ends with a dot`)
	refused := w.PlanFails(site(block("snippet", "a/b", snippet)+block("dynamicsnippet", "a (b)", snippet)+block("snippet", "Good 1_b-c.d", snippet)),
		fmt.Sprintf(refusal, `snippet "a/b"`), fmt.Sprintf(refusal, `dynamicsnippet "a (b)"`))
	assert.Equal(t, 2, strings.Count(refused.Text(), "must start with a letter"))
	assert.Empty(t, w.Emulator().Requests())
}
