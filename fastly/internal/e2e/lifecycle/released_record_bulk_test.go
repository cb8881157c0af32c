//go:build record && !race

package lifecycle

import (
	"testing"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

func init() {
	scenariosToRecord["lifecycle-rows"] = func(_ *testing.T, w *acctest.Workspace) {
		config := sharedServices(w)
		for _, area := range lifecycleAreas {
			config += expandHCL(area.Needs) + "\n"
			for _, row := range area.Rows {
				config += row.resource(row.name(), row.stage(0).body())
			}
		}
		w.ApplyOnly(config)
	}
	// Private state holds the comment of a listed domain, and a hotfix that the configuration has taken in.
	scenariosToRecord["contents-and-hotfix"] = func(_ *testing.T, w *acctest.Workspace) {
		config := func(ttl string) string {
			return site.Config(`domains = ["a.example.com", "b.example.com"]`+"\ndefault_ttl = "+ttl+"\n"+
				site.Block("dictionary", "d", "")+site.Block("dictionary", "private", "write_only = true")+site.Block("acl", "a", "")+site.Block("dynamicsnippet", "s", `type = "recv"`)) + moreContents
		}
		w.ApplyOnly(config("60"))
		site.At(w, site.WWW).Hotfix(func(version string) {
			w.Do("PUT", version+"/settings", "general.default_ttl", "5")
			w.Do("PUT", version+"/domain/a.example.com", "comment", "theirs")
		})
		w.ApplyOnly(config("5"))
	}
}

const moreContents = `
locals {
  dictionaries = { for d in fastly_service.www.dictionary : d.name => d.dictionary_id }
}
resource "fastly_service_dictionary_items" "x" {
  service_id    = fastly_service.www.id
  dictionary_id = local.dictionaries.d
  items         = { "/old" = "/new" }
}
resource "fastly_service_private_dictionary_item" "x" {
  service_id    = fastly_service.www.id
  dictionary_id = local.dictionaries.private
  key           = "token"
  value_wo      = "not a real secret"
}
resource "fastly_service_acl_entries" "x" {
  service_id = fastly_service.www.id
  acl_id     = one(fastly_service.www.acl).acl_id
  ownership  = "declared"
  entries    = { "!192.0.2.0/24" = "office", "2001:DB8::1" = "" }
}
resource "fastly_service_dynamic_snippet_content" "x" {
  service_id = fastly_service.www.id
  snippet_id = one(fastly_service.www.dynamicsnippet).snippet_id
  content    = "# live"
}
resource "fastly_kvstore" "x" {
  name     = "data"
  location = "EU"
}
resource "fastly_kvstore_items" "x" {
  store_id = fastly_kvstore.x.id
  items    = { count = "1" }
}
`
