package fastly

import (
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
	"terraform-provider-fastly/fastly/internal/shim"
)

func TestEveryTypeHasAListOrAReason(t *testing.T) {
	server := sdkServer(t)
	listings := map[string]crud.Listing{}
	for _, area := range allTypes() {
		for _, resource := range area.Resources {
			listings[resource.Name] = resource.Build().Listing
		}
		for name := range area.Unlisted {
			assert.Contains(t, listings, name)
		}
	}
	for _, described := range server.Inventory() {
		assert.NotEmpty(t, described.Area, "%s needs an Area in its package's Types", described.Name)
		if described.Unlisted != "" {
			continue
		}
		listing := listings[described.Name]
		assert.NotNil(t, listing.List, "%s needs a crud.Listing, or a reason in its package's Types.Unlisted", described.Name)
		assert.Equal(t, len(listing.Parents) > 0, described.Parent != "", "the parent of %s needs a row in its package's Types.Parents", described.Name)
	}
}

func accountWithAllTypes(t *testing.T) *resourcetest.Account {
	all := shim.Types{Unlisted: map[string]string{}, Parents: map[string]string{}}
	for _, area := range allTypes() {
		all.Resources = append(all.Resources, area.Resources...)
		maps.Copy(all.Parents, area.Parents)
		maps.Copy(all.Unlisted, area.Unlisted)
	}
	return resourcetest.New(t, all)
}

// recorded turns the state of imported contents into what their first apply leaves. A generated configuration never owns its container.
var recorded = strings.NewReplacer(`"imported":true`, `"imported":false`, `"manage_items":true`, `"manage_items":false`, `"manage_entries":true`, `"manage_entries":false`)

// listedNames also checks that what the query generates for each object validates, and plans no change.
func listedNames(t *testing.T, a *resourcetest.Account, typeName string, arguments map[string]string) (names []string) {
	t.Helper()
	all, result := a.List(typeName, arguments)
	result.OK()
	for _, listed := range all {
		imported, generated := listed.Import()
		// The first apply of contents records what the configuration declares, and changes nothing else.
		if state := imported.Get(""); strings.Contains(state, `"imported":true`) && a.Plan(generated).Changes {
			a.Writes()
			a.Apply(generated).OK()
			assert.Empty(t, a.Writes(), typeName)
			assert.Equal(t, recorded.Replace(state), imported.Get(""))
		}
		planned := a.Plan(generated).OK()
		assert.False(t, planned.Changes, "%s %s\nstate:   %s\nplanned: %s", typeName, listed.Name, imported.Get(""), planned.Planned.Get(""))
		names = append(names, listed.Name)
	}
	return names
}

func withWorkspaces(t *testing.T) *resourcetest.Account {
	a := accountWithAllTypes(t)
	for _, name := range []string{"shop", "blog"} {
		a.Vars[name] = a.Create("fastly_ngwaf_workspace", `name = "`+name+`", description = "d", mode = "block", attack_signal_thresholds = [{}]`).Get("id")
		a.Create("fastly_ngwaf_workspace_list", `workspace_id = `+name+`, name = "office", type = "ip", entries = ["192.0.2.1"]`)
	}
	return a
}

func TestChildrenAreListedForOneParentOrForAll(t *testing.T) {
	a := withWorkspaces(t)
	const lists = "fastly_ngwaf_workspace_list"
	a.Create("fastly_ngwaf_account_list", `name = "partners", type = "ip", entries = ["192.0.2.2"]`)
	assert.Equal(t, []string{"blog", "shop"}, listedNames(t, a, "fastly_ngwaf_workspace", nil))
	assert.Equal(t, []string{"blog office", "shop office"}, listedNames(t, a, lists, nil))
	assert.Equal(t, []string{"office"}, listedNames(t, a, lists, map[string]string{"workspace_id": "${shop}"}))
	assert.Equal(t, []string{"partners"}, listedNames(t, a, "fastly_ngwaf_account_list", nil))

	_, result := a.List(lists, map[string]string{"workspace_id": ""})
	result.Fails("workspace_id is empty")
	a.Fail(http.MethodGet, "${blog}/lists", emulator.Fault{Status: http.StatusForbidden})
	_, result = a.List(lists, nil)
	result.Fails("in " + a.Vars["blog"])
}

func TestAListHasOnlyTheFirewallObjectsOfItsType(t *testing.T) {
	a := withWorkspaces(t)
	a.Create("fastly_ngwaf_alert_mailing_list_integration", `workspace_id = shop, description = "mail", address = "ops@example.com"`)
	a.Create("fastly_ngwaf_alert_slack_integration", `workspace_id = shop, description = "chat", webhook = "https://hooks.slack.com/services/s3cret"`)
	a.Create("fastly_ngwaf_virtual_patches", `workspace_id = blog, virtual_patch_id = "CVE-2017-5638", action = "block", enabled = true`)
	assert.Equal(t, []string{"shop mail"}, listedNames(t, a, "fastly_ngwaf_alert_mailing_list_integration", nil))
	assert.Equal(t, []string{"blog CVE-2017-5638"}, listedNames(t, a, "fastly_ngwaf_virtual_patches", nil))

	slack, _ := a.List("fastly_ngwaf_alert_slack_integration", nil)
	require.Len(t, slack, 1)
	slack[0].Generate().Warns("Fill in webhook.").Hides("s3cret")
}

func TestAServiceListsItsContentsAndPinnedObjects(t *testing.T) {
	a := accountWithAllTypes(t)
	a.MakeService("www")
	a.Make("app", "POST /service name=app&type=wasm")
	const version = "POST /service/${www}/version/1/"
	for _, name := range []string{"redirects", "Edge_Security"} {
		a.Make(name, version+"dictionary name="+name)
		a.Send("POST /service/${www}/dictionary/${" + name + "}/item item_key=a&item_value=b")
	}
	a.Send(version + "dictionary name=empty")
	a.Make("private", version+"dictionary name=private&write_only=true")
	a.Send("POST /service/${www}/dictionary/${private}/item item_key=a&item_value=b")
	a.Make("acl", version+"acl name=office")
	a.Send("POST /service/${www}/acl/${acl}/entry ip=192.0.2.0&subnet=24")
	a.Send(version + "snippet name=live&type=recv&dynamic=1&content=%23 https://kim:pw@example.com")
	a.Send(version + "snippet name=unused&type=recv&dynamic=1")
	a.Create("fastly_service_backend", `service_id = www, version = 1, name = "origin", address = "example.net", condition = "req.url ~ \"^/a\""`)
	a.Send("PUT /service/${www}/version/1/activate")
	a.Send("PUT /service/${www}/version/1/clone")
	a.Send("POST /service/${www}/version/2/backend name=draft&address=example.org")

	for typeName, want := range map[string][]string{
		"fastly_service_dictionary_items":        {"www redirects"},
		"fastly_service_acl_entries":             {"www office"},
		"fastly_service_dynamic_snippet_content": {"www live"},
		"fastly_service_dictionary":              {"www empty", "www private", "www redirects"},
		"fastly_service_backend":                 {"www origin"},
		"fastly_service_settings":                {"www"},
		"fastly_service_condition":               nil,
		"fastly_service_package":                 nil,
	} {
		assert.Equal(t, want, listedNames(t, a, typeName, nil), typeName)
	}
}

func TestEachServiceTypeListsItsOwnServices(t *testing.T) {
	a := accountWithAllTypes(t)
	a.MakeService("www")
	a.Send("PUT /service/${www}/version/1/activate")
	a.Make("app", "POST /service name=app&type=wasm")
	assert.Equal(t, []string{"app", "www"}, listedNames(t, a, "fastly_service", nil))
	assert.Equal(t, []string{"www"}, listedNames(t, a, "fastly_service_vcl", nil))
	assert.Equal(t, []string{"app"}, listedNames(t, a, "fastly_service_compute", nil))
}

func TestStoresAndTheirContentsAreListed(t *testing.T) {
	a := accountWithAllTypes(t)
	for _, row := range []struct{ store, contents, config string }{
		{"fastly_configstore", "fastly_configstore_entries", `store_id = full, entries = { a = "b" }`},
		{"fastly_kvstore", "fastly_kvstore_items", `store_id = full, items = { a = "b" }`},
		{"fastly_compute_acl", "fastly_compute_acl_entries", `compute_acl_id = full, entries = { "192.0.2.0/24" = "BLOCK" }`},
	} {
		a.Create(row.store, `name = "empty"`)
		a.Vars["full"] = a.Create(row.store, `name = "full"`).Get("id")
		a.Create(row.contents, row.config)
		assert.Equal(t, []string{"empty", "full"}, listedNames(t, a, row.store, nil))
		assert.Equal(t, []string{"full"}, listedNames(t, a, row.contents, nil))
	}

	a.Vars["vault"] = a.Create("fastly_secretstore", `name = "vault"`).Get("id")
	a.Send(`POST /resources/stores/secret/${vault}/secrets {"name": "token", "secret": "czNjcmV0"}`)
	secrets, _ := a.List("fastly_secretstore_secret", nil)
	require.Len(t, secrets, 1)
	assert.Equal(t, "vault token", secrets[0].Name)
	secrets[0].Generate().Warns("Fill in value_wo.")
}

func TestEditsToGeneratedEntriesAreWritten(t *testing.T) {
	a := accountWithAllTypes(t)
	a.Vars["store"] = a.Create("fastly_configstore", `name = "settings"`).Get("id")
	a.Create("fastly_configstore_entries", `store_id = store, entries = { a = "b" }`)
	found, _ := a.List("fastly_configstore_entries", nil)
	require.Len(t, found, 1)
	assert.NotEqual(t, "false", found[0].Generate().OK().Planned.Get("manage_entries"), "with false, only a create writes")
}

func TestAPasswordInAnEntryIsNotGenerated(t *testing.T) {
	a := accountWithAllTypes(t)
	a.Vars["store"] = a.Create("fastly_configstore", `name = "settings"`).Get("id")
	generated := a.Create("fastly_configstore_entries", `store_id = store, entries = { db = "https://kim:s3cret@example.com", plain = "text" }`).Generate()
	generated.Warns("Fill in entries.").Hides("s3cret")
	assert.JSONEq(t, `{"db": "`+shim.FillThisIn+`", "plain": "text"}`, generated.Planned.Get("entries"))
}

func TestWhatBelongsToAnotherResourceIsNotListed(t *testing.T) {
	a := accountWithAllTypes(t)
	a.MakeService("www")
	a.Send("PUT /service/${www}/version/1/activate")
	a.Create("fastly_domain", `fqdn = "spare.example.com"`)
	a.Create("fastly_domain", `fqdn = "live.example.com", service_id = www`)
	a.Create("fastly_domain", `fqdn = "www.example.net"`)
	assert.Equal(t, []string{"live.example.com", "spare.example.com"}, listedNames(t, a, "fastly_domain", nil))
	assert.Equal(t, []string{"live.example.com"}, listedNames(t, a, "fastly_domain_service_link", nil))

	a.Vars["subscription"] = a.Create("fastly_tls_subscription", `certificate_authority = "lets-encrypt", domains = ["live.example.com"]`).Get("id")
	a.Create("fastly_tls_subscription_validation", `subscription_id = subscription`)
	require.Contains(t, a.Send("GET /tls/activations"), "live.example.com")
	assert.Equal(t, []string{"live.example.com"}, listedNames(t, a, "fastly_tls_subscription", nil))
	assert.Empty(t, listedNames(t, a, "fastly_tls_activation", nil))
	assert.Empty(t, listedNames(t, a, "fastly_tls_certificate", nil))
}
