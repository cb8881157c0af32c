package e2e

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/emulator"
)

// The emulator shuffles every list in every reply, so each empty plan in any test also shows that its order does not matter.
func TestOrder(t *testing.T) {
	w := acctest.New(t)
	var names, backends []string
	for i := range 40 {
		names = append(names, fmt.Sprint("h", i*7%40))
		backends = append(backends, block("backend", fmt.Sprint("b", i), `address = "a.example.net"`))
	}
	config := func() string {
		body := strings.Join(backends[:5], "")
		for _, name := range names {
			body += block("ordered_header", name, deleteHeader)
		}
		return site(body)
	}
	w.Apply(config())
	slices.Reverse(backends[:5])
	w.Config(config())
	w.RequireEmptyPlan()

	names = slices.Insert(names, 20, "inserted")
	w.Apply(config())
	r := remoteOf(w, www)
	inOrder := func() {
		headers, state := r.live("header"), w.State(www)
		for position, name := range names {
			assert.Equal(t, fmt.Sprint(1000+position), headers.Text(name, "priority"))
			assert.Equal(t, name, state.Text("ordered_header", fmt.Sprint(position), "name"))
		}
	}
	inOrder()

	r.hotfix(func(version string) {
		w.Do("DELETE", version+"/header/"+names[3])
		w.Do("PUT", version+"/header/"+names[5], "priority", "7")
	})
	w.Must("apply", "-refresh-only", "-auto-approve")
	assert.Equal(t, names[4], w.State(www).Text("ordered_header", "4", "name"), "a placeholder keeps the others in their places")
	assert.Contains(t, w.Apply(config()).Text(), `Service "www": 2 changes`)
	inOrder()
}

func TestASensitiveOrderedHeaderStaysHiddenAfterARollback(t *testing.T) {
	w := acctest.New(t)
	secret := block("ordered_header", "auth", `type = "request"; action = "set"; destination = "http.Auth"; source = sensitive("\"hunter2\"")`)
	w.ApplyOnly(site(secret))
	config := site(block("ordered_header", "first", deleteHeader) + secret)
	w.ApplyOnly(config)
	r := remoteOf(w, www)
	w.Do("PUT", r.path("1")+"/activate")
	mended := w.Apply(config).Text()
	assert.Contains(t, mended, `~ header "auth": priority 1000 -> 1001`)
	assert.NotContains(t, mended, "hunter2")
}

func TestChangesMadeOutsideAreMended(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(site(origin))
	w.ApplyOnly(site(production))
	r := remoteOf(w, www)
	inline := "/condition/" + url.PathEscape("tf-inline:backend:static:request_condition")
	r.hotfix(func(version string) {
		w.Do("PUT", version+"/backend/origin", "port", "1")
		w.Do("PUT", version+"/logging/s3/archive", "period", "1")
		w.Do("PUT", version+inline, "priority", "1")
		w.Do("PUT", version+"/gzip/text", "extensions", "css")
		w.Do("DELETE", version+"/snippet/tag")
		w.Do("DELETE", version+"/http3")
		w.Do("POST", version+"/rate-limiters", "name", "login", "action", "log_only", "client_key[]", "req.url", "http_methods[]", "GET",
			"rps_limit", "20", "window_size", "1", "penalty_box_duration", "1")
		w.Do("POST", version+"/logging/syslog", "name", "stray", "address", "logs.example.net")
		w.Do("POST", version+"/condition", "name", "tf-inline:backend:gone:request_condition", "type", "REQUEST", "statement", "true")
	})
	mended := w.Apply(site(production)).Text()
	for _, line := range []string{`~ backend "origin": port 1 -> 443`, `period 1 -> 3600`, `+ snippet "tag"`, `http3 false -> true`, `- logging_syslog "stray"`, `-/+ gzip "text": extensions`} {
		assert.Contains(t, mended, line)
	}
	assert.Equal(t, "443", r.live("backend").Text("origin", "port"))
	assert.Equal(t, "10", w.Get(r.path(r.active())+inline).Text("priority"))
	assert.NotEqual(t, "css", r.live("gzip").Text("text", "extensions"))
	assert.NotContains(t, r.live("condition").Each("name"), "tf-inline:backend:gone:request_condition")
	assert.Empty(t, r.live("logging/syslog").Items())
	assert.Equal(t, []string{"10"}, r.live("rate-limiters").Each("rps_limit"), "Fastly lets rate limiters share a name")

	w.Do("PUT", r.path("1")+"/activate")
	w.Apply(site(production))
	assert.Equal(t, "5", r.active(), "a rollback is mended in a new version")
	assert.Equal(t, []string{"archive"}, r.live("logging/s3").Each("name"))

	w.Do("PUT", r.path("5")+"/deactivate")
	assert.Contains(t, w.Apply(site(production)).Text(), "version 5 will be activated")
	assert.Equal(t, "5", r.active())
}

func TestImport(t *testing.T) {
	w := acctest.New(t)
	plainHeaders := block("header", "a", deleteHeader+"; priority = 1000") + block("header", "c", deleteHeader+"; priority = 1002")
	config := func(body string) string { return strings.Replace(site(body), "force_destroy = true", "", 1) }
	products := "product_enablement {\nwebsockets = true\nbrotli_compression = false\n}\n"
	w.ApplyOnly(site(origin))
	w.ApplyOnly(site(plainHeaders + products))
	r := remoteOf(w, www)
	importing := func(id string) string { return fmt.Sprintf("import {\nto = %s\nid = %q\n}\n", www, id) }

	byBlock := w.Sibling()
	assert.Contains(t, byBlock.Apply(config(plainHeaders+products)+importing(r.id)).Text(), "1 imported, 0 added, 0 changed")
	assert.Equal(t, []string{"a"}, byBlock.State(www).At("ordered_header").Each("name"), "only the unbroken run")
	byBlock.Config(config(plainHeaders))
	byBlock.RequireEmptyPlan()
	brotli := "/enabled-products/v1/brotli_compression/services/" + r.id
	w.Do("PUT", brotli)
	assert.Contains(t, byBlock.Apply(config(plainHeaders+products)).Text(), "brotli_compression off")

	old := w.Sibling()
	old.Config(config(origin + "activate = false"))
	assert.Contains(t, old.Run("import", www, r.id+"@two").Text(), "give the ID, or ID@version")
	old.Must("import", www, r.id+"@1")
	old.RequireEmptyPlan()
	old.Apply(config(origin + "activate = false\ndefault_ttl = 1"))
	assert.Equal(t, []string{"origin"}, w.Get(r.path("3")+"/backend").Each("name"), "the imported version is the base")
	assert.Equal(t, "2", r.active())
	on, _ := r.product("websockets")
	assert.True(t, on, "a product that the configuration never named is left alone")

	wrong := w.Sibling()
	wrong.PlanFails(siteOf("fastly_service_compute", "")+strings.Replace(importing(r.id), www, "fastly_service_compute.www", 1), "is a delivery service, not a compute one")
}

func TestReferencesChangeInOneApply(t *testing.T) {
	w := acctest.New(t)
	config := func(suffix, conditionType, slot string) string {
		return site(block("healthcheck", "up"+suffix, `host = "h"; path = "/"`) +
			block("condition", "api"+suffix, `type = "REQUEST"; statement = "true"`) +
			block("condition", "phase", fmt.Sprintf(`type = %q; statement = "true"`, conditionType)) +
			block("header", "h", fmt.Sprintf(`%s; %s = "phase"`, deleteHeader, slot)) +
			block("backend", "origin", fmt.Sprintf(`address = "a"; healthcheck = "up%s"; request_condition = "api%[1]s"`, suffix)))
	}
	w.ApplyOnly(site(origin))
	r := remoteOf(w, www)
	w.ApplyOnly(config("", "REQUEST", "request_condition"))
	r.hotfix(func(version string) {
		w.Do("PUT", version+"/backend/origin", "comment", "written in the UI")
		w.Do("POST", version+"/director", "name", "theirs")
		w.Do("POST", version+"/director/theirs/backend/origin")
	})
	ignoring := func(config string) string {
		return strings.Replace(config, "force_destroy", `ignore_objects = ["director/theirs"]`+"\nforce_destroy", 1)
	}

	w.Apply(ignoring(config("2", "CACHE", "cache_condition")))
	assert.Equal(t, "up2", r.live("backend").Text("origin", "healthcheck"))
	assert.Equal(t, []string{"api2", "phase"}, r.live("condition").Each("name"))
	assert.Equal(t, "CACHE", r.live("condition").Text("phase", "type"))

	assert.Contains(t, w.Apply(ignoring(site(origin))).Text(), "(must be recreated)")
	assert.Empty(t, r.live("healthcheck").Items())
	assert.Empty(t, r.live("condition").Items())
	assert.Equal(t, "written in the UI", r.live("backend").Text("origin", "comment"), "a field that we do not declare")
	assert.Equal(t, []string{"origin"}, r.live("director").At("theirs", "backends").Each())
	w.ApplyFails(ignoring(site("")), `backend "origin": the director "theirs", which ignore_objects matches, still uses it`)
	assert.Equal(t, 5, r.versions())
}

func TestIgnoreChangesAndStableIDs(t *testing.T) {
	w := acctest.New(t)
	config := func(dictionary, more string) string {
		return site(block("dictionary", "d", dictionary)+more+"lifecycle { ignore_changes = [acl] }") + `
resource "terraform_data" "items" {
  for_each         = { for d in fastly_service.www.dictionary : d.name => d }
  triggers_replace = each.value.dictionary_id
}`
	}
	w.Apply(config("", ""))
	r, holder := remoteOf(w, www), w.State("terraform_data.items").Text("id")
	r.hotfix(func(version string) { w.Do("POST", version+"/acl", "name", "theirs") })

	w.Apply(config("force_destroy = true", origin+block("dictionary", "e", "")))
	assert.Equal(t, []string{"theirs"}, r.live("acl").Each("name"))
	assert.Equal(t, holder, w.State("terraform_data.items").Text("id"), "the ID stayed known")

	w.Apply(config("force_destroy = true; write_only = true", origin))
	assert.NotEqual(t, holder, w.State("terraform_data.items").Text("id"), "a recreated dictionary has a new ID")
	assert.Equal(t, r.live("dictionary").Text("d", "id"), w.State(www).Text("dictionary", "d", "dictionary_id"))

	r.hotfix(func(version string) {
		w.Do("PUT", version+"/domain/www."+w.Domain, "comment", "theirs")
		w.Do("PUT", version+"/backend/origin", "port", "1")
	})
	w.Config(strings.Replace(config("", ""), "[acl]", "all", 1))
	assert.NotContains(t, w.RequireEmptyPlan().Text(), "Warning")
}

const clientKey = "-----BEGIN PRIVATE KEY-----\nc2VjcmV0LWtleQ\n-----END PRIVATE KEY-----"

func TestInputAsPeopleWriteIt(t *testing.T) {
	w := acctest.New(t)
	names := []string{"two words", "a/b", "it's", "#1", "why?", "100%", "%2F", "a+b", "café", "é́ ü"}
	config := func(port int, pem string) string {
		body := "domain { name = \"Shop.${upper(local.domain)}\" }\ncomment = \"\"\ndefault_ttl = 0\ndefault_host = null\n" +
			block("vcl", "main", `main = true; content = "sub vcl_recv {\r\n}\r\n"`) +
			block("backend", "tls", fmt.Sprintf(`address = "a"; ssl_ca_cert = %q; ssl_client_key = %[1]q; ssl_check_cert = false; weight = null; shield = ""; max_conn = 0`, pem))
		for _, name := range names {
			body += block("backend", name, fmt.Sprintf(`address = "a"; port = %d; condition = "req.url ~ \"%[1]d\"\n"`, port)) +
				block("director", name, fmt.Sprintf(`backends = [%q]`, name))
		}
		return site(body)
	}
	w.Apply(config(80, clientKey+"\n"))
	r := remoteOf(w, www)
	for _, pem := range []string{clientKey, strings.ReplaceAll(clientKey+"\n", "\n", "\r\n")} {
		w.Config(config(80, pem))
		w.RequireEmptyPlan()
	}
	w.Config(strings.ReplaceAll(config(80, clientKey), `{\r\n}\r\n`, `{\n}\n`))
	w.RequireEmptyPlan()
	w.Apply(config(81, clientKey))
	backends := r.live("backend")
	for _, name := range names {
		assert.Equal(t, "81", backends.Text(name, "port"), name)
	}
	assert.Equal(t, "0", backends.Text("tls", "max_conn"))
	assert.Equal(t, "false", backends.Text("tls", "ssl_check_cert"))
	assert.Equal(t, "100", backends.Text("tls", "weight"))
	assert.Equal(t, "sub vcl_recv {\r\n}\r\n", r.live("vcl").Text("main", "content"))
	assert.Equal(t, "0", r.live("settings").Text("general.default_ttl"))
	assert.Empty(t, r.details().Text("comment"))
	assert.Contains(t, r.live("domain").Each("name"), "shop."+w.Domain)

	w.Apply(site(""))
	assert.Empty(t, r.live("backend").Items())
	assert.Len(t, r.live("domain").Items(), 1)
}

func TestClientKeysStayOutOfStateAndPlans(t *testing.T) {
	for _, withheld := range []bool{false, true} {
		t.Run(fmt.Sprint("withheld ", withheld), func(t *testing.T) {
			t.Parallel()
			w := acctest.On(t, emulator.New(emulator.Options{WithholdClientKeys: withheld, SparseDetails: withheld}))
			config := func(key, more string) string {
				return site(block("dictionary", "d", "") + block("backend", "origin", fmt.Sprintf(`address = "a"; ssl_client_key = %q; %s`, key, more)))
			}
			applied := w.Apply(config(clientKey, `condition = "true"`))
			r := remoteOf(w, www)
			assert.NotContains(t, applied.Output+w.Read("terraform.tfstate"), "c2VjcmV0LWtleQ")
			fingerprint := w.State(www).Text("backend", "origin", "ssl_client_key")
			require.Equal(t, catalog.Fingerprint(clientKey), fingerprint)

			w.Apply(config(fingerprint, `condition = "true"; port = 1`))
			assert.Equal(t, clientKey, r.live("backend").Text("origin", "ssl_client_key"), "a fingerprint is never sent")
			if withheld {
				w.ApplyFails(config(fingerprint, ""), `backend "origin": ssl_client_key has to be sent`)
				assert.Equal(t, 2, r.versions(), "it fails before cloning")
				return
			}
			w.Apply(config(fingerprint, ""))
			assert.Equal(t, clientKey, r.live("backend").Text("origin", "ssl_client_key"), "a recreation takes the base's key")
		})
	}
}
