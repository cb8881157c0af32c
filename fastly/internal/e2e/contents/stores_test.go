package contents

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/emulator"
)

func TestStores(t *testing.T) {
	w := acctest.New(t)
	w.FailEachOnce(true)
	w.Apply(fixture.Stores("first", ""))
	fixture.RequireStoresNamed(t, w, "first")
	w.ImportsCleanly(fixture.Stores("first", ""), "fastly_configstore.x", "fastly_kvstore.x", "fastly_secretstore.x", "fastly_compute_acl.x")

	// An existing store of the same name is not taken for the result of a create whose reply was lost.
	other := w.Sibling()
	w.FailEachOnce(false)
	other.ApplyFails(fixture.Stores("first", ""), "import it as a fastly_kvstore")

	w.Emulator().Inject(nil)
	for address, path := range fixture.StorePaths {
		w.Do("DELETE", path+"/"+w.IDOf(address))
	}
	assert.Contains(t, w.ApplyOnly(fixture.Stores("first", "")).Output, "4 added, 0 changed, 0 destroyed")

	config := fixture.Stores("second", "") + "\nresource \"fastly_configstore_entries\" \"x\" {\n store_id = fastly_configstore.x.id\n entries = { a = 1 }\n}"
	w.ApplyOnly(config)
	fixture.RequireStoresNamed(t, w, "second")
	configStore, kvStore := "/resources/stores/config/"+w.IDOf("fastly_configstore.x"), "/resources/stores/kv/"+w.IDOf("fastly_kvstore.x")
	assert.Equal(t, []string{"a"}, w.Get(configStore+"/items").Each("item_key"))

	w.Do("POST", configStore+"/item", "item_key", "theirs")
	for i := range 1001 {
		w.Do("PUT", kvStore+"/keys/a%2F%25"+strconv.Itoa(i))
	}
	assert.Contains(t, w.Run("destroy", "-auto-approve").Text(), "set force_destroy = true and apply before you destroy")
	w.ApplyOnly(fixture.Stores("second", "force_destroy = true"))
	w.Destroy()
	fixture.RequireStoresNamed(t, w)
}

func TestCreatingManyStoresDoesNotListThemAllEachTime(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	var config string
	for address := range fixture.StorePaths {
		config += fmt.Sprintf("resource %q \"x\" {\n count = 12\n name = \"store-${count.index}\"\n}\n", strings.TrimSuffix(address, ".x"))
	}
	assert.Contains(t, w.ApplyOnly(config).Output, "48 added")
	unfilteredLists := map[string]int{}
	for _, request := range w.Emulator().Requests() {
		if !request.IsWrite() && !strings.Contains(request.Query, "name=") {
			unfilteredLists[request.Path]++
		}
	}
	// Only the list of Compute ACLs cannot be filtered by name, and they have no created_at by which creates could share one list.
	for address, want := range map[string]int{"fastly_configstore.x": 0, "fastly_kvstore.x": 0, "fastly_secretstore.x": 0, "fastly_compute_acl.x": 13} {
		assert.Equal(t, want, unfilteredLists[fixture.StorePaths[address]], address)
	}
}

func TestKVStoreLocationAndEveryPageOfStores(t *testing.T) {
	w := acctest.New(t)
	counts := map[string]int{"configstore": 3, "kvstore": 1001, "secretstore": 101, "compute_acl": 3}
	var lists string
	for kind, count := range counts {
		for i := range count {
			w.Do("POST", fixture.StorePaths["fastly_"+kind+".x"], "name", strconv.Itoa(i))
		}
		lists += fmt.Sprintf("data \"fastly_%ss\" \"all\" {}\n", kind)
	}
	w.ApplyOnly(lists + storesKVConfig(`"eu"`, `location = "EU"`))
	for kind, count := range counts {
		listed := w.State("data.fastly_" + kind + "s.all")
		assert.Len(t, append(listed.At("stores").Each("name"), listed.At("acls").Each("name")...), count, kind)
	}
	assert.Contains(t, w.Emulator().Requests(), emulator.Request{Method: "POST", Path: "/resources/stores/kv", Query: "location=EU", Body: `{"name":"eu"}`, Token: acctest.Token})
}

func TestSecretIsInNeitherPlanNorState(t *testing.T) {
	w := acctest.New(t)
	w.NeedsTerraform("1.11.0")
	store := w.Do("POST", "/resources/stores/secret", "name", "keys").Text("id")
	secrets := "/resources/stores/secret/" + store + "/secrets"
	const address = "fastly_secretstore_secret.x"
	config := func(value string, version int) string {
		w.Env = []string{"TF_VAR_value=" + value}
		return fmt.Sprintf(`
			variable "value" { ephemeral = true }
			resource "fastly_secretstore_secret" "x" {
			  store_id         = %q
			  name             = "token"
			  value_wo         = var.value
			  value_wo_version = %d
			}`, store, version)
	}
	requireSent := func(value string) {
		t.Helper()
		var last string
		for _, request := range w.Emulator().Requests() {
			if request.IsWrite() {
				last = request.Body
			}
		}
		encoded := base64.StdEncoding.EncodeToString([]byte(value))
		require.JSONEq(t, `{"name": "token", "secret": "`+encoded+`"}`, last)
		require.Equal(t, w.Get(secrets+"/token").Text("digest"), w.State(address).Text("digest"))
		require.NotContains(t, w.Read("terraform.tfstate"), value)
		require.NotContains(t, w.Read("terraform.tfstate"), encoded)
		w.Emulator().ResetRequests()
	}

	w.FailEachOnce(true)
	w.Config(config("first-value", 1))
	w.Must("plan", "-out=saved")
	assert.NotContains(t, w.Must("show", "-json", "saved").Output, "first-value")
	w.Must("apply", "saved")
	requireSent("first-value")

	w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		if r.IsWrite() {
			return &emulator.Fault{Status: http.StatusBadRequest, Body: fmt.Sprintf(`{"detail": %q}`, r.Body)}
		}
		return nil
	})
	w.ApplyFails(config("second-value", 2), `"secret":"[secret]"`)
	w.Emulator().Inject(nil)
	w.Apply(config("second-value", 2))
	requireSent("second-value")
	w.Destroy()
	assert.Empty(t, w.Get(secrets).At("data").Items())
}

func TestRecordedStoresAreUnderstood(t *testing.T) {
	w := acctest.New(t)
	w.AnswerAsRecorded(
		"compute_acls/list_acls", "compute_acls/describe_acl", "compute_acls/lookup_entries", "kv_store/list-store", "kv_store/get-store",
		"config_store/ListConfigStores.list", "config_store/GetConfigStore.get_store", "config_store_item/ListConfigStoreItems.list_items",
		"secret_store/ListSecretStores", "secret_store/GetSecretStore", "secret_store/GetSecret",
	)
	config := `
		data "fastly_compute_acls" "all" {}
		data "fastly_configstores" "all" {}
		data "fastly_kvstores" "all" {}
		data "fastly_secretstores" "all" {}
	`
	for kind, imported := range map[string][2]string{
		"compute_acl":         {"jJ7qWmGKbpeniWBQxW5V68", `name = "test-compute-acl"`},
		"kvstore":             {"iaa48y0oxw13s12xpfdkk9", `name = "kv-store-test-store"`},
		"configstore":         {"sHb8sMqnGJ44M5ifXQHPV3", `name = "TestClient_GetConfigStore"`},
		"secretstore":         {"WqSZY00l0dbJV4jrGbF2vQ", `name = "TestClient_GetSecretStore-00"`},
		"compute_acl_entries": {"jJ7qWmGKbpeniWBQxW5V68/entries", "compute_acl_id = \"jJ7qWmGKbpeniWBQxW5V68\"\nentries = {}\nlifecycle { ignore_changes = all }"},
		"configstore_entries": {"lV8kyCg7OmjQMjMpiX9dq2/entries", "store_id = \"lV8kyCg7OmjQMjMpiX9dq2\"\nentries = {}\nlifecycle { ignore_changes = all }"},
		"secretstore_secret":  {"UTXZNpePgJQgE1z5l3AZEf/TestClient_GetSecret", "store_id = \"UTXZNpePgJQgE1z5l3AZEf\"\nname = \"TestClient_GetSecret\"\nvalue_wo = \"x\""},
	} {
		config += fmt.Sprintf("import {\n to = fastly_%[1]s.x\n id = %[2]q\n}\nresource \"fastly_%[1]s\" \"x\" {\n%[3]s\n}\n", kind, imported[0], imported[1])
	}
	assert.Contains(t, w.ApplyOnly(config).Output, "7 imported, 0 added")
	assert.Equal(t, []string{"1.2.3.0/24", "1.2.3.4/32", "192.168.0.0/16", "23.23.23.23/32"}, w.State("fastly_compute_acl_entries.x").At("entries").Keys())
	assert.Equal(t, "value 04", w.State("fastly_configstore_entries.x").Text("entries", "TestClient_ListConfigStoreItems-key-04"))
	assert.Equal(t, []string{"my-compute-acl"}, w.State("data.fastly_compute_acls.all").At("acls").Each("name"))
	assert.Len(t, w.State("data.fastly_configstores.all").At("stores").Items(), 5)
	assert.Len(t, w.State("data.fastly_secretstores.all").At("stores").Items(), 5)
}

func TestAReplyOfAnotherShapeIsNotAnEmptyList(t *testing.T) {
	w := acctest.New(t)
	w.Emulator().Inject(func(emulator.Request) *emulator.Fault { return &emulator.Fault{Body: `{"status": "ok"}`} })
	refused := w.PlanFails(`
		data "fastly_kvstores" "x" {}
		data "fastly_tls_subscription_ids" "x" {}`)
	assert.Equal(t, 2, strings.Count(refused.Text(), "it is not a list"))
}

func TestAListThatEndsShortOfItsTotalFailsThePlan(t *testing.T) {
	w := acctest.New(t)
	w.Emulator().Inject(func(emulator.Request) *emulator.Fault {
		return &emulator.Fault{Body: `{"data": [{"id": "a", "name": "a"}], "meta": {"total": 250}}`}
	})
	w.PlanFails(`data "fastly_kvstores" "x" {}`, "the list ends after 1 of the 250 objects")
}
