package contents

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

func storesKVConfig(name, body string) string {
	return fmt.Sprintf("resource \"fastly_kvstore\" \"x\" {\n name = %s\n%s\n}\n", name, body)
}

const storesWithEntries = `
	resource "fastly_configstore" "x" {
	  name          = "settings"
	  force_destroy = true
	}
	resource "fastly_compute_acl" "x" {
	  name          = "ranges"
	  force_destroy = true
	}
	resource "fastly_configstore_entries" "x" {
	  store_id = fastly_configstore.x.id
	  entries  = { a = 1 }
	}
	resource "fastly_compute_acl_entries" "x" {
	  compute_acl_id = fastly_compute_acl.x.id
	  entries        = { "10.0.0.0/8" = "BLOCK" }
	}
`

func TestALinkedStoreIsReplacedInOneApplyWithCreateBeforeDestroy(t *testing.T) {
	w := acctest.New(t)
	const lifecycle = "lifecycle { create_before_destroy = true }"
	code := w.Package("code.tar.gz", "code")
	service := func(links string) string {
		return site.ConfigOf("fastly_service_compute", fmt.Sprintf("package { filename = %q }\n", code)+links)
	}
	config := storesKVConfig(`"data"`, "force_destroy = true\n"+lifecycle) + strings.Replace(storesWithEntries, "force_destroy", lifecycle+"\nforce_destroy", 1) +
		service(site.Block("resource_link", "data", "resource_id = fastly_kvstore.x.id")+site.Block("resource_link", "settings", "resource_id = fastly_configstore.x.id"))
	w.ApplyOnly(config)

	w.Apply(strings.Replace(config, `"settings"`, `"renamed"`, 1))
	assert.Equal(t, []string{"renamed"}, w.Get("/resources/stores/config").Each("name"))
	assert.Len(t, w.Get(fixture.Containers{Store: w.IDOf("fastly_configstore.x")}.StorePath()).Items(), 1)

	w.Do("PUT", "/resources/stores/kv/"+w.IDOf("fastly_kvstore.x")+"/keys/live")
	w.Destroy()
	fixture.RequireStoresNamed(t, w)
}

func TestReplacingAConfigStoreCarriesItsEntriesOver(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(storesWithEntries)
	w.Must("taint", "fastly_configstore.x")
	old := w.IDOf("fastly_configstore.x")
	w.Must("apply", "-auto-approve", "-replace=fastly_compute_acl.x")
	c := containers{fixture.Containers{Workspace: w, Store: w.IDOf("fastly_configstore.x"), ComputeACL: w.IDOf("fastly_compute_acl.x")}}
	assert.NotEqual(t, old, c.Store)
	assert.Len(t, w.Get(c.StorePath()).Items(), 1)
	assert.Len(t, w.Get(c.ComputeACLPath()).At("entries").Items(), 1)
}
