package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
)

func TestServiceLifecycle(t *testing.T) {
	w := acctest.New(t)
	w.Apply(site(production))
	r := remoteOf(w, www)
	assert.Equal(t, "1", r.active())
	assert.Equal(t, "storefront", r.details().Text("comment"))
	assert.Equal(t, "first", r.details().Text("active_version", "comment"))
	assert.Equal(t, "60", r.live("settings").Text("general.default_ttl"))
	assert.Equal(t, "[origin static]", fmt.Sprint(r.live("director").At("pool", "backends").Each()))
	assert.Equal(t, "1001", r.live("header").Text("first", "priority"))
	for name, conditionType := range map[string]string{
		"backend:static:request_condition": "REQUEST", "cache_setting:errors:cache_condition": "CACHE",
		"header:hsts:response_condition": "RESPONSE", "header:first:cache_condition": "CACHE",
		"response_object:gone:request_condition": "REQUEST", "response_object:gone:cache_condition": "CACHE",
		"logging_s3:archive:response_condition": "RESPONSE",
	} {
		assert.Equal(t, conditionType, r.live("condition").Text("tf-inline:"+name, "type"), name)
	}
	state := w.State(www)
	assert.Equal(t, []string{"is api"}, state.At("condition").Each("name"))
	assert.Equal(t, "delivery", state.Text("type"))
	assert.Equal(t, "true", state.Text("manage_versions"))
	assert.Equal(t, r.live("dictionary").Text("redirects", "id"), state.Text("dictionary", "redirects", "dictionary_id"))

	changed := strings.NewReplacer("port = 443", "port = 8443", `^/static`, `^/assets`, `"first"`+"\n  default", `"second"`+"\n  default", "# none", "# some").Replace(production)
	w.Apply(site(changed))
	assert.Equal(t, 2, r.versions())
	assert.Equal(t, "8443", r.live("backend").Text("origin", "port"))
	assert.Equal(t, `req.url ~ "^/assets"`, r.live("condition").Text("tf-inline:backend:static:request_condition", "statement"))
	assert.Equal(t, "second", r.details().Text("active_version", "comment"))
	assert.Equal(t, "# some", w.Get("/service/"+r.id+"/snippet/"+state.Text("dynamicsnippet", "block", "snippet_id")).Text("content"))
	assert.Equal(t, r.live("rate-limiters").Text("login", "id"), w.State(www).Text("rate_limiter", "login", "ratelimiter_id"))

	versionless := strings.NewReplacer("storefront", "shop", `"second"`+"\n  default", `"third"`+"\n  default", "# some", "# more").Replace(changed)
	w.Apply(site(versionless))
	assert.Equal(t, 2, r.versions(), "no versioned change, no version")
	assert.Equal(t, "shop", r.details().Text("comment"))
	assert.Equal(t, "third", r.details().Text("active_version", "comment"))

	other := w.Sibling()
	other.Config(strings.Replace(site(versionless), "force_destroy = true", "", 1))
	other.Must("import", www, r.id)
	other.RequireEmptyPlan()
	imported := other.State(www)
	assert.Equal(t, `req.url ~ "^/assets"`, imported.Text("backend", "static", "condition"))
	assert.Equal(t, "first", imported.Text("ordered_header", "1", "name"))
	assert.Contains(t, other.Run("destroy", "-auto-approve").Text(), "version 2 is active: set force_destroy = true")

	w.Destroy()
	require.NotEmpty(t, r.details().Text("deleted_at"))
	assert.Contains(t, other.Run("plan").Text(), "1 to add", "a service deleted elsewhere is planned again")
	other.Must("destroy", "-auto-approve", "-refresh=false")
}
