package service

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

func TestServiceLifecycle(t *testing.T) {
	w := acctest.New(t)
	w.Apply(site.Config(site.Production))
	r := site.At(w, site.WWW)
	assert.Equal(t, "1", r.Active())
	assert.Equal(t, "storefront", r.Details().Text("comment"))
	assert.Equal(t, "first", r.Details().Text("active_version", "comment"))
	assert.Equal(t, "60", r.Live("settings").Text("general.default_ttl"))
	assert.Equal(t, "[origin static]", fmt.Sprint(r.Live("director").At("pool", "backends").Each()))
	assert.Equal(t, "1001", r.Live("header").Text("first", "priority"))
	for name, conditionType := range map[string]string{
		"backend:static:request_condition": "REQUEST", "cache_setting:errors:cache_condition": "CACHE",
		"header:hsts:response_condition": "RESPONSE", "header:first:cache_condition": "CACHE",
		"response_object:gone:request_condition": "REQUEST", "response_object:gone:cache_condition": "CACHE",
		"logging_s3:archive:response_condition": "RESPONSE",
	} {
		assert.Equal(t, conditionType, r.Live("condition").Text("tf-inline:"+name, "type"), name)
	}
	state := w.State(site.WWW)
	assert.Equal(t, []string{"is api"}, state.At("condition").Each("name"))
	assert.Equal(t, "delivery", state.Text("type"))
	assert.Equal(t, "true", state.Text("manage_versions"))
	assert.Equal(t, r.Live("dictionary").Text("redirects", "id"), state.Text("dictionary", "redirects", "dictionary_id"))

	changed := strings.NewReplacer("port = 443", "port = 8443", `^/static`, `^/assets`, `"first"`+"\n  default", `"second"`+"\n  default", "# none", "# some").Replace(site.Production)
	w.Apply(site.Config(changed))
	assert.Equal(t, 2, r.Versions())
	assert.Equal(t, "8443", r.Live("backend").Text("origin", "port"))
	assert.Equal(t, `req.url ~ "^/assets"`, r.Live("condition").Text("tf-inline:backend:static:request_condition", "statement"))
	assert.Equal(t, "second", r.Details().Text("active_version", "comment"))
	assert.Equal(t, "# some", w.Get("/service/"+r.ID+"/snippet/"+state.Text("dynamicsnippet", "block", "snippet_id")).Text("content"))
	assert.Equal(t, r.Live("rate-limiters").Text("login", "id"), w.State(site.WWW).Text("rate_limiter", "login", "ratelimiter_id"))

	versionless := strings.NewReplacer("storefront", "shop", `"second"`+"\n  default", `"third"`+"\n  default", "# some", "# more").Replace(changed)
	w.Apply(site.Config(versionless))
	assert.Equal(t, 2, r.Versions(), "no versioned change, no version")
	assert.Equal(t, "shop", r.Details().Text("comment"))
	assert.Equal(t, "third", r.Details().Text("active_version", "comment"))

	other := w.Sibling()
	other.Config(strings.Replace(site.Config(versionless), "force_destroy = true", "", 1))
	other.Must("import", site.WWW, r.ID)
	other.RequireEmptyPlan()
	imported := other.State(site.WWW)
	assert.Equal(t, `req.url ~ "^/assets"`, imported.Text("backend", "static", "condition"))
	assert.Equal(t, "first", imported.Text("ordered_header", "1", "name"))
	assert.Contains(t, other.Run("destroy", "-auto-approve").Text(), "version 2 is active: set force_destroy = true")

	w.Destroy()
	require.NotEmpty(t, r.Details().Text("deleted_at"))
	assert.Contains(t, other.Run("plan").Text(), "1 to add", "a service deleted elsewhere is planned again")
	other.Must("destroy", "-auto-approve", "-refresh=false")
}
