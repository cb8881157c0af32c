package service

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/catalog"
)

func TestASensitiveOrderedHeaderStaysHiddenAfterARollback(t *testing.T) {
	w := acctest.New(t)
	secret := site.Block("ordered_header", "auth", `type = "request"; action = "set"; destination = "http.Auth"; source = sensitive("\"hunter2\"")`)
	w.ApplyOnly(site.Config(secret))
	config := site.Config(site.Block("ordered_header", "first", deleteHeader) + secret)
	w.ApplyOnly(config)
	r := site.At(w, site.WWW)
	w.Do("PUT", r.Path("1")+"/activate")
	mended := w.Apply(config).Text()
	assert.Contains(t, mended, `Service "www": 1 change`)
	assert.Equal(t, "1001", r.Live("header").Text("auth", "priority"))
	assert.NotContains(t, mended, "hunter2")
}

func TestChangesMadeOutsideAreMended(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(site.Config(site.Production))
	r := site.At(w, site.WWW)
	inline := "/condition/" + url.PathEscape("tf-inline:backend:static:request_condition")
	r.Hotfix(func(version string) {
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
	mended := w.Apply(site.Config(site.Production)).Text()
	for _, line := range []string{`~ backend "origin": port 1 -> 443`, `period 1 -> 3600`, `+ snippet "tag"`, `http3 false -> true`, `- logging_syslog "stray"`, `-/+ gzip "text": extensions`} {
		assert.Contains(t, mended, line)
	}
	assert.Equal(t, "443", r.Live("backend").Text("origin", "port"))
	assert.Equal(t, "10", w.Get(r.Path(r.Active())+inline).Text("priority"))
	assert.NotEqual(t, "css", r.Live("gzip").Text("text", "extensions"))
	assert.NotContains(t, r.Live("condition").Each("name"), "tf-inline:backend:gone:request_condition")
	assert.Empty(t, r.Live("logging/syslog").Items())
	assert.Equal(t, []string{"10"}, r.Live("rate-limiters").Each("rps_limit"), "Fastly lets rate limiters share a name")
}

func TestIgnoreChangesAndStableIDs(t *testing.T) {
	w := acctest.New(t)
	config := func(dictionary, more string) string {
		return site.Config(site.Block("dictionary", "d", dictionary)+more+"lifecycle { ignore_changes = [acl] }") + `
resource "terraform_data" "items" {
  for_each         = { for d in fastly_service.www.dictionary : d.name => d }
  triggers_replace = each.value.dictionary_id
}`
	}
	w.ApplyOnly(config("", ""))
	r, holder := site.At(w, site.WWW), w.State("terraform_data.items").Text("id")
	r.Hotfix(func(version string) { w.Do("POST", version+"/acl", "name", "theirs") })

	w.Apply(config("force_destroy = true", site.Origin+site.Block("dictionary", "e", "")))
	assert.Equal(t, []string{"theirs"}, r.Live("acl").Each("name"))
	assert.Equal(t, holder, w.State("terraform_data.items").Text("id"), "the ID stayed known")

	w.Apply(config("force_destroy = true; write_only = true", site.Origin))
	assert.NotEqual(t, holder, w.State("terraform_data.items").Text("id"), "a recreated dictionary has a new ID")
	assert.Equal(t, r.Live("dictionary").Text("d", "id"), w.State(site.WWW).Text("dictionary", "d", "dictionary_id"))

	r.Hotfix(func(version string) {
		w.Do("PUT", version+"/domain/www."+w.Domain, "comment", "theirs")
		w.Do("PUT", version+"/backend/origin", "port", "1")
	})
	w.Config(strings.Replace(config("", ""), "[acl]", "all", 1))
	assert.NotContains(t, w.RequireEmptyPlan().Text(), "Warning")
}

func TestInputAsPeopleWriteIt(t *testing.T) {
	w := acctest.New(t)
	names := []string{"two words", "a/b", "it's", "#1", "why?", "100%", "%2F", "a+b", "café", "é́ ü"}
	config := func(port int, pem string) string {
		body := "domain { name = \"Shop.${upper(local.domain)}\" }\ncomment = \"\"\ndefault_ttl = 0\ndefault_host = null\n" +
			site.Block("vcl", "main", `main = true; content = "sub vcl_recv {\r\n}\r\n"`) +
			site.Block("backend", "tls", fmt.Sprintf(`address = "a"; ssl_ca_cert = %q; ssl_client_key = %[1]q; ssl_check_cert = false; weight = null; shield = ""; max_conn = 0`, pem))
		for _, name := range names {
			body += site.Block("backend", name, fmt.Sprintf(`address = "a"; port = %d; condition = "req.url ~ \"%[1]d\"\n"`, port)) +
				site.Block("director", name, fmt.Sprintf(`backends = [%q]`, name))
		}
		return site.Config(body)
	}
	w.ApplyOnly(config(80, site.ClientKey+"\n"))
	r := site.At(w, site.WWW)
	// Other line ends in the keys, and then in the VCL, are no change. Nor is the lack of a last newline.
	w.Config(config(80, strings.ReplaceAll(site.ClientKey+"\n", "\n", "\r\n")))
	w.RequireEmptyPlan()
	w.Config(strings.ReplaceAll(config(80, site.ClientKey), `{\r\n}\r\n`, `{\n}\n`))
	w.RequireEmptyPlan()
	w.Apply(config(81, site.ClientKey))
	backends := r.Live("backend")
	for _, name := range names {
		assert.Equal(t, "81", backends.Text(name, "port"), name)
	}
	assert.Equal(t, "0", backends.Text("tls", "max_conn"))
	assert.Equal(t, "false", backends.Text("tls", "ssl_check_cert"))
	assert.Equal(t, "100", backends.Text("tls", "weight"))
	assert.Equal(t, "sub vcl_recv {\r\n}\r\n", r.Live("vcl").Text("main", "content"))
	assert.Equal(t, "0", r.Live("settings").Text("general.default_ttl"))
	assert.Empty(t, r.Details().Text("comment"))
	assert.Contains(t, r.Live("domain").Each("name"), "shop."+w.Domain)

	w.Apply(site.Config(""))
	assert.Empty(t, r.Live("backend").Items())
	assert.Len(t, r.Live("domain").Items(), 1)
}

func TestClientKeysStayOutOfStateAndPlans(t *testing.T) {
	w := acctest.New(t)
	applied := w.Apply(site.Config(site.Block("backend", "origin", fmt.Sprintf(`address = "a"; ssl_client_key = %q`, site.ClientKey))))
	assert.NotContains(t, applied.Output+w.Read("terraform.tfstate"), "c2VjcmV0LWtleQ")
	assert.Equal(t, catalog.Fingerprint(site.ClientKey), w.State(site.WWW).Text("backend", "origin", "ssl_client_key"))
}
