//go:build !race

package subcommands

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

// verdict is one plan, and what summary --fail-on default has to make of it.
type verdict struct {
	name string
	// stops has the kinds of danger, in alphabetical order and without those that stop nothing by default. It is passes for an ordinary plan.
	stops string
	// The plan is of the applied configuration with old replaced by new, or with new added if there is no old.
	old, new string
	// shows is in the report.
	shows string
}

const passes = ""

// later is not known until the apply.
const later = "terraform_data.later.output"

// judge plans each row against one state, and applies none.
func (a cliAccount) judge(t *testing.T, applied string, rows []verdict) {
	for _, row := range rows {
		config := applied + "\n" + row.new
		if row.old != "" {
			require.Equal(t, 1, strings.Count(applied, row.old), row.name)
			config = strings.Replace(applied, row.old, row.new, 1)
		}
		if strings.Contains(config, later) {
			config += "\n" + `resource "terraform_data" "later" { input = "x" }`
		}
		a.Config(fixture.OnLines(config))
		// A plan that fails may save no file, and must not be shown the last row's.
		require.NoError(t, os.RemoveAll(filepath.Join(a.Dir, "tfplan")))
		a.Write("plan.log", a.Run("plan", "-json", "-out=tfplan").Output)
		a.Write("plan.json", a.Run("show", "-json", "tfplan").Output)
		judged := a.shell("terraform-provider-fastly summary --fail-on default --json --plan-log plan.log plan.json")
		status := 2
		if row.stops == passes {
			status = 0
		}
		if !assert.Equal(t, status, judged.Status, "%s:\n%s", row.name, judged.Output) {
			continue
		}
		var kinds []string
		for _, kind := range slices.Compact(a.Parse([]byte(judged.Output)).At("dangers").Each("type")) {
			if kind != "immediate" && kind != "vcl_unchecked" {
				kinds = append(kinds, kind)
			}
		}
		assert.Equal(t, row.stops, strings.Join(kinds, " "), "%s:\n%s", row.name, judged.Output)
		assert.Contains(t, judged.Output, row.shows, row.name)
		assert.Equal(t, row.shows == "vcl_unchecked", strings.Contains(judged.Output, "vcl_unchecked"), "%s:\n%s", row.name, judged.Output)
		assert.NotContains(t, judged.Output, "hunter", row.name)
	}
}

const judgedService = `
locals { made = strrev(sensitive("retnuh")) }
resource "fastly_service" "www" {
  name = "www"
  domain { name = "www.example.com" }
  domain { name = "old.example.com" }
  backend { name = "origin"; address = "origin.example.com"; port = 443; use_ssl = true; ssl_check_cert = true; ssl_cert_hostname = "origin.example.com" }
  snippet { name = "tag"; type = "recv"; content = "set req.http.Tag = req.url;" }
  dictionary { name = "redirects" }
  dictionary { name = "flags"; force_destroy = true }
}
resource "fastly_service_dictionary_items" "redirects" {
  service_id    = fastly_service.www.id
  dictionary_id = one([for d in fastly_service.www.dictionary : d.dictionary_id if d.name == "redirects"])
  ownership     = "declared"
  items         = { "/a" = "/first", "/b" = "/second" }
}`

func TestVerdictsOnAService(t *testing.T) {
	a := newCLIAccount(t)
	a.ApplyOnly(fixture.OnLines(judgedService))
	store := a.DoJSON("POST", "/resources/stores/kv", map[string]string{"name": "sessions"}).Text("id")
	a.judge(t, judgedService, []verdict{
		{"no change", passes, "", "", ""},
		{"one more redirect", passes, `"/a" =`, `"/c" = "/third", "/a" =`, "/third"},
		{"an edited redirect, which is marked", passes, `"/first"`, `sensitive("/hunter")`, "/a"},
		{"a new domain", passes, `name = "www"`, `name = "www"; domain { name = "new.example.com" }`, "new.example.com"},
		{"edited VCL, and blocks that leave theirs out", passes, `req.url;" }`, `req.url.path;" }
  dynamicsnippet { name = "d"; type = "recv" }
  header { name = "h"; type = "request"; action = "delete"; destination = "http.A" }`, "req.url.path"},
		{"an import", passes, "", `import { to = fastly_kvstore.k; id = "` + store + "\" }\n" + `resource "fastly_kvstore" "k" { name = "sessions" }`, "fastly_kvstore.k"},
		{"a missing semicolon", "plan_failed", "req.url;", "req.url", "no semicolon"},
		{"a deleted item", "data_loss", `, "/b" = "/second"`, "", "/b"},
		{"a deleted dictionary", "data_loss", `dictionary { name = "flags"; force_destroy = true }`, "", "flags"},
		{"a removed domain", "domain_removed", `domain { name = "old.example.com" }`, "", "old.example.com"},
		{"a domain that becomes unknown", "domain_removed", `"old.example.com"`, later, "old.example.com"},
		{"no TLS to the origin", "weaker_protection", "use_ssl = true", "use_ssl = false", "use_ssl"},
		{"no check of the origin's certificate, marked", "weaker_protection", "ssl_check_cert = true", "ssl_check_cert = sensitive(false)", ""},
		{"TLS to the origin becomes unknown", "weaker_protection", "use_ssl = true", "use_ssl = " + later + ` == "x"`, "use_ssl"},
		{"VCL that becomes unknown", passes, `"set req.http.Tag = req.url;"`, later, "vcl_unchecked"},
		{"a logger whose name and host are made from a secret", passes, `dictionary { name = "redirects" }`, `dictionary { name = "redirects" }
  logging_syslog { name = local.made; address = "${local.made}.example.com"; token = "t" }`, "logging_syslog (name hidden)"},
		{"a dynamic logger that an output proves unmarked", passes, `dictionary { name = "flags"; force_destroy = true }`, `dictionary { name = "flags"; force_destroy = true }
  dynamic "logging_syslog" { for_each = local.logs; content { name = logging_syslog.key; address = logging_syslog.value } }
}
output "logs" { value = local.logs }
locals { logs = { archive = "logs.example.net" }`, "logs.example.net"},
		{"a plan that the provider refuses", "plan_failed", "port = 443", `port = 443; request_condition = "missing"`, "missing"},
		{"a configuration that Terraform refuses", "plan_failed", "port = 443", "port = var.nowhere", "undeclared input variable"},
	})

	a.Provider(`vcl_check = "off"`)
	a.judge(t, judgedService, []verdict{
		{"a missing semicolon that the plan lets by", "vcl_error", "req.url;", "req.url", "no semicolon"},
		{"a missing semicolon in marked VCL", "vcl_error", `"set req.http.Tag = req.url;"`, `sensitive("set req.http.hunter = req.url")`, ""},
	})
	a.Provider("")

	r := site.At(a.Workspace, site.WWW)
	r.Hotfix(func(version string) { a.Do("PUT", version+"/backend/origin", "port", "8443") })
	a.judge(t, judgedService, []verdict{
		{"an undone hotfix", "undoes_outside_change", "", "", "8443"},
		{"a hotfix that the configuration has caught up with", passes, "port = 443", "port = 8443; weight = 50", "weight"},
	})
	a.Do("PUT", "/service/"+r.ID+"/dictionary/"+r.Live("dictionary/redirects").Text("id")+"/item/%2Fa", "item_value", "/mended")
	a.judge(t, judgedService, []verdict{{"an undone edit of an item", "undoes_outside_change", "port = 443", "port = 8443", "/a"}})
	a.Provider(`outside_changes = "refuse"`)
	caughtUp := strings.Replace(judgedService, "port = 443", "port = 8443", 1)
	items := regexp.MustCompile(`(?s)resource "fastly_service_dictionary_items".*`).FindString(caughtUp)
	a.judge(t, caughtUp, []verdict{{"the edited item's resource removed", "data_loss undoes_outside_change", items, "", "/a"}})
}

func TestVerdictsOnAPromotion(t *testing.T) {
	a := newCLIAccount(t)
	a.ApplyOnly(fixture.OnLines(judgedService))
	staged := strings.NewReplacer(`name = "www"`, `name = "www"; activate = false; stage = true`, "port = 443", "port = 8443").Replace(judgedService)
	a.ApplyOnly(fixture.OnLines(staged))
	a.judge(t, staged, []verdict{{"a promotion", passes, "activate = false", "activate = true", "8443"}})

	staged = strings.Replace(staged, "use_ssl = true", "use_ssl = false", 1)
	a.ApplyOnly(fixture.OnLines(staged))
	a.judge(t, staged, []verdict{{"a promotion that ends TLS to the origin", "weaker_protection", "activate = false", "activate = true", "use_ssl"}})
}

func TestVerdictsOnTheFirewall(t *testing.T) {
	const rule = `resource "fastly_ngwaf_workspace_rule" "login" { workspace_id = fastly_ngwaf_workspace.w.id; ` +
		`type = "request"; description = "Login"; enabled = true; action { type = "block" }; ` + fixture.OnLoginPath + " }\n"
	const applied = rule + `resource "fastly_ngwaf_workspace" "w" { name = "shop"; description = "Shop"; mode = "block"; attack_signal_thresholds {} }`
	a := newCLIAccount(t)
	a.ApplyOnly(fixture.OnLines(applied))
	a.judge(t, applied, []verdict{
		{"a rule's description", passes, `"Login"`, `"Sign-in"`, "Sign-in"},
		{"one more blocking rule", passes, "", strings.ReplaceAll(rule, "login", "admin"), "/admin"},
		{"the firewall off", "weaker_protection", `mode = "block"`, `mode = "off"`, "off"},
		{"the firewall only logs, marked", "weaker_protection", `mode = "block"`, `mode = sensitive("log")`, "mode"},
		{"the firewall's mode becomes unknown", "weaker_protection", `mode = "block"`, "mode = " + later, "mode"},
		{"a blocking rule disabled", "weaker_protection", "enabled = true", "enabled = false", "enabled"},
		{"a blocking rule that allows", "weaker_protection", `type = "block"`, `type = "allow"`, "allow"},
		{"a blocking rule destroyed", "weaker_protection", rule, "", "login"},
	})
}

func TestVerdictsOnAccessCertificatesAndStores(t *testing.T) {
	const (
		store   = `resource "fastly_kvstore" "k" { name = "sessions"; force_destroy = true }`
		applied = store + `
resource "fastly_user" "kim" { login = "kim@example.com"; name = "Kim"; role = "engineer" }
resource "fastly_tls_subscription" "x" { certificate_authority = "lets-encrypt"; domains = ["a.example.com", "b.example.com"]; force_update = true }
resource "fastly_tls_private_key" "x" { name = "key"; key_pem = file("key.pem") }
resource "fastly_tls_certificate" "x" { certificate_body = file("both.pem"); depends_on = [fastly_tls_private_key.x] }`
	)
	a, key := newCLIAccount(t), fixture.NewKey(t)
	a.Write("key.pem", key.PEM)
	a.Write("both.pem", key.Sign(1, "c.example.com", "d.example.com"))
	a.Write("renewed.pem", key.Sign(2, "c.example.com", "d.example.com"))
	a.Write("one.pem", key.Sign(3, "c.example.com"))
	a.ApplyOnly(fixture.OnLines(applied))
	a.judge(t, applied, []verdict{
		{"a user's role narrowed", passes, `"engineer"`, `"user"`, "engineer"},
		{"one more name in a subscription", passes, `"b.example.com"`, `"b.example.com", "e.example.com"`, "e.example.com"},
		{"a renewed certificate", passes, "both.pem", "renewed.pem", "certificate_body"},
		{"a user made superuser", "wider_access", `"engineer"`, `"superuser"`, "superuser"},
		{"a user made superuser, marked", "wider_access", `"engineer"`, `sensitive("superuser")`, "role"},
		{"a user's role becomes unknown", "wider_access", `"engineer"`, later, "role"},
		{"a new superuser", "wider_access", "", `resource "fastly_user" "sam" { login = "sam@example.com"; name = "Sam"; role = "superuser" }`, "superuser"},
		{"a name dropped from a subscription", "domain_removed", `, "b.example.com"`, "", "b.example.com"},
		{"a name dropped from a certificate", "domain_removed", "both.pem", "one.pem", "d.example.com"},
		{"a certificate that becomes unknown", "domain_removed", `file("both.pem")`, later, ""},
		{"a destroyed store", "data_loss", store, "", "sessions"},
	})
}
