//go:build record

package lifecycle

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// TestRecordRelease writes the fixtures that released_state_test.go reads. scripts/record-release.sh runs it.
func TestRecordRelease(t *testing.T) {
	for name, scenario := range scenariosToRecord {
		t.Run(name, func(t *testing.T) {
			w := newFixtureWorkspace(t)
			w.UseBinary()
			// One request at a time, so that a replay in order gives the same account.
			w.Env = []string{"TF_CLI_ARGS_apply=-parallelism=1"}
			recorded := w.Record()
			scenario(t, w)
			requests, err := json.MarshalIndent(recorded(), "", " ")
			require.NoError(t, err)

			dir := filepath.Join(releasedDir, os.Getenv("RELEASE"), name)
			require.NoError(t, os.MkdirAll(dir, 0o755))
			w.Must("fmt")
			for file, content := range map[string]string{"main.tf": w.Read("main.tf"), "terraform.tfstate": w.Read("terraform.tfstate"), "requests.json": string(requests) + "\n"} {
				require.NoError(t, os.WriteFile(filepath.Join(dir, file), []byte(content), 0o644))
			}
		})
	}
}

var scenariosToRecord = map[string]func(*testing.T, *acctest.Workspace){
	"service-delivery": everyKind("fastly_service", "", catalog.Delivery),
	"service-compute":  everyKind("fastly_service", `type = "compute"`, catalog.Compute),
	"official-vcl":     everyKind("fastly_service_vcl", "", catalog.Delivery),
	"official-compute": everyKind("fastly_service_compute", "", catalog.Compute),
	"pinned-delivery":  everyKindPinned(catalog.Delivery),
	"pinned-compute":   everyKindPinned(catalog.Compute),

	"draft": func(_ *testing.T, w *acctest.Workspace) {
		w.ApplyOnly(site.Config(site.Origin))
		w.ApplyOnly(site.Config(site.Production + "activate = false\nstage = true\nignore_objects = [\"snippet/ngwaf_*\"]"))
	},
	// The plan is empty only if private state still says what the import found and the configuration leaves out.
	"import": func(_ *testing.T, w *acctest.Workspace) {
		body := strings.ReplaceAll(site.Production, "ordered_header", "header")
		body = strings.NewReplacer(`"http.B"`, `"http.B"`+"\npriority = 1000", `"http.A"`, `"http.A"`+"\npriority = 1001").Replace(body)
		w.ApplyOnly(site.Config(body + "product_enablement { websockets = true }"))
		id := w.IDOf(site.WWW)
		w.Must("state", "rm", site.WWW)
		w.Config(strings.Replace(site.Config(body), "force_destroy = true", "", 1))
		w.Must("import", site.WWW, id)
	},
	"other-resources": func(t *testing.T, w *acctest.Workspace) {
		key := fixture.NewKey(t)
		certificates := strings.NewReplacer(
			`file("key.pem")`, acctest.Quote(key.PEM),
			`file("certificate.pem")`, acctest.Quote(key.Sign(1, "*.example.com")),
			`file("authority.pem")`, acctest.Quote(fixture.NewKey(t).Sign(9, "ca.example.com")),
		).Replace(fixture.OwnCertificates)
		config := site.Config(site.Block("dictionary", "d", "")+site.Block("acl", "a", "")+site.Block("dynamicsnippet", "s", `type = "recv"`)) +
			certificates + fixture.Subscribed(`["shop.example.com"]`, "") + fixture.Validated + fixture.Stores("first", "") + "\n" + fixture.User("Kim", "engineer") + otherResources
		w.ApplyOnly(config)
		// The second run stores what the first changed by the way, such as the subscription's state.
		w.ApplyOnly(config)
	},
}

// sampleBlocks has every kind of block, and creates the stores that they link to.
func sampleBlocks(w *acctest.Workspace, serviceType catalog.ServiceType) model.Blocks {
	blocks := acctest.Samples(serviceType, acctest.Set)
	for _, link := range blocks[catalog.ResourceLink] {
		link["resource_id"] = catalog.Value{Text: w.Do("POST", "/resources/stores/config", "name", link.Name()).Text("id")}
	}
	if serviceType == catalog.Compute {
		blocks[catalog.Package] = []catalog.Object{{"filename": {Text: "app.tar.gz"}}}
	}
	return blocks
}

func everyKind(resourceType, arguments string, serviceType catalog.ServiceType) func(*testing.T, *acctest.Workspace) {
	return func(_ *testing.T, w *acctest.Workspace) {
		w.ApplyOnly(fmt.Sprintf("resource %q \"www\" {\nname = \"www\"\n%s\n%s}\n", resourceType, arguments, acctest.HCL(sampleBlocks(w, serviceType))))
	}
}

func everyKindPinned(serviceType catalog.ServiceType) func(*testing.T, *acctest.Workspace) {
	return func(_ *testing.T, w *acctest.Workspace) {
		blocks := sampleBlocks(w, serviceType)
		delete(blocks, catalog.OrderedHeader)
		site.ApplyPinnedShields(w, serviceType, blocks)
		own := fmt.Sprintf("type = %q\n%s", serviceType, acctest.HCL(model.Blocks{catalog.Products: blocks[catalog.Products]}))
		w.ApplyOnly(strings.Replace(site.Bare, "force_destroy = true", own, 1) + site.AsResources(serviceType, blocks, 1, ""))
	}
}

const otherResources = `
resource "fastly_service_dictionary_items" "x" {
  service_id    = fastly_service.www.id
  dictionary_id = one(fastly_service.www.dictionary).dictionary_id
  ownership     = "declared"
  items         = { "/old" = "/new" }
}
resource "fastly_service_acl_entries" "x" {
  service_id     = fastly_service.www.id
  acl_id         = one(fastly_service.www.acl).acl_id
  manage_entries = true
  entry {
    ip      = "192.0.2.0"
    subnet  = "24"
    negated = true
    comment = "office"
  }
  entry { ip = "2001:DB8::1" }
}
resource "fastly_service_dynamic_snippet_content" "x" {
  service_id      = fastly_service.www.id
  snippet_id      = one(fastly_service.www.dynamicsnippet).snippet_id
  manage_snippets = true
  content         = "# live"
}
resource "fastly_configstore_entries" "x" {
  store_id = fastly_configstore.x.id
  entries  = { flag = "on" }
}
resource "fastly_compute_acl_entries" "x" {
  compute_acl_id = fastly_compute_acl.x.id
  manage_entries = true
  entries        = { "192.0.2.0/24" = "BLOCK" }
}
resource "fastly_secretstore_secret" "x" {
  store_id = fastly_secretstore.x.id
  name     = "token"
  value_wo = "not a real secret"
}
resource "fastly_purge" "x" {
  service_id = fastly_service.www.id
  keys       = ["pages"]
  triggers   = { version = fastly_service.www.active_version }
}
resource "fastly_service_authorization" "x" {
  service_id = fastly_service.www.id
  user_id    = fastly_user.x.id
  permission = "read_only"
}
resource "fastly_domain" "x" {
  fqdn        = "a.example.org"
  description = "first"
}
resource "fastly_domain_service_link" "x" {
  domain_id  = fastly_domain.x.id
  service_id = fastly_service.www.id
}
resource "fastly_domain_v1" "x" { fqdn = "b.example.org" }
resource "fastly_domain_v1_service_link" "x" {
  domain_id  = fastly_domain_v1.x.id
  service_id = fastly_service.www.id
}
`
