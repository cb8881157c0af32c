package lifecycle

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/crud"
)

// writeOfficialState stores a resource as the official provider does: at its own address, with none of our private state.
func writeOfficialState(t *testing.T, w *acctest.Workspace, resourceType string, schemaVersion int, attributes object) {
	t.Helper()
	w.Write("terraform.tfstate", officialState(t, officialResource(resourceType, schemaVersion, attributes)))
	replaceProvider(w, officialAddress, crud.ProviderAddress)
}

const officialAddress = "registry.terraform.io/fastly/fastly"

// officialResource is an entry of a state, for a resource named www.
func officialResource(resourceType string, schemaVersion int, attributes object) object {
	return object{
		"mode": "managed", "type": resourceType, "name": "www", "provider": fmt.Sprintf("provider[%q]", officialAddress),
		"instances": []object{{"schema_version": schemaVersion, "attributes": attributes, "private": "bnVsbA=="}},
	}
}

func officialState(t *testing.T, resources ...object) string {
	t.Helper()
	state, err := json.Marshal(object{"version": 4, "terraform_version": "1.5.0", "serial": 1, "lineage": "official", "resources": resources})
	require.NoError(t, err)
	return string(state)
}

func replaceProvider(w *acctest.Workspace, from, to string) {
	w.Must("state", "replace-provider", "-auto-approve", from, to)
}

// The states are written from the published list of each release's changes, not by the official provider.
func TestOfficialStateOpens(t *testing.T) {
	bot := []object{{"enabled": true, "contentguard": "off"}}
	releases := []struct {
		name          string
		schemaVersion int
		products      object
		more          object
	}{
		{"v5-0-0", 0, object{"name": "", "websockets": true, "origin_inspector": false}, object{"waf": []any{}}},
		{"v5-14-0", 0, object{"name": "products", "websockets": true, "ngwaf": false}, object{"waf": []any{}}},
		{"v8-0-0", 0, object{"name": "products", "websockets": true, "bot_management": true, "ngwaf": []any{}}, object{"stage": false, "staged_version": 0}},
		{"v9-0-0", 0, object{"name": "products", "websockets": true, "bot_management": bot, "ddos_protection": []any{}}, object{"stage": false}},
		{"v9-5-1", 1, object{"name": "products", "websockets": true, "bot_management": bot, "api_discovery": false}, object{"stage": false, "staged_version": nil}},
	}
	// Each release has a service of its name.
	config := func(more string) (all string) {
		for _, release := range releases {
			products := "product_enablement {\nwebsockets = true\n"
			if release.products["bot_management"] != nil {
				products += "bot_management {\nenabled = true\ncontentguard = \"off\"\n}\n"
			}
			all += strings.ReplaceAll(site.ConfigOf("fastly_service_vcl", products+"}\n"+
				site.Block("backend", "origin", fmt.Sprintf(`address = "a"; ssl_client_key = %q`, site.ClientKey+"\n"))+
				site.Block("request_setting", "r", `xff = "append"`)+site.Block("gzip", "g", "")+
				site.Block("dynamicsnippet", "d", `type = "recv"; content = "# ours"`)+
				site.Block("logging_https", "l", `url = "https://logs.example.net"; format = "%h"`)+more), "www", release.name)
		}
		return all
	}
	made := acctest.New(t)
	made.ApplyOnly(config(""))

	var resources []object
	for _, release := range releases {
		r := site.At(made, "fastly_service_vcl."+release.name)
		attributes := object{
			"id": r.ID, "name": release.name, "comment": "Managed by Terraform", "version_comment": "", "activate": true, "force_destroy": true, "reuse": nil,
			"active_version": 1, "cloned_version": 1, "imported": false, "force_refresh": false,
			"default_host": "", "default_ttl": 3600, "http3": false, "stale_if_error": false, "stale_if_error_ttl": 43200,
			"acl": []any{}, "product_enablement": []object{release.products},
			"domain":          []object{{"name": release.name + "." + made.Domain, "comment": ""}},
			"backend":         []object{{"name": "origin", "address": "a", "port": 80, "ssl_client_key": site.ClientKey + "\n", "ssl_check_cert": true, "keepalive_time": nil}},
			"request_setting": []object{{"name": "r", "xff": "append", "geo_headers": false, "force_miss": nil}},
			"gzip":            []object{{"name": "g", "content_types": []any{}, "extensions": nil, "cache_condition": ""}},
			"dynamicsnippet":  []object{{"name": "d", "type": "recv", "priority": 100, "content": "", "snippet_id": r.Live("snippet").Text("d", "id")}},
			"logging_https":   []object{{"name": "l", "url": "https://logs.example.net", "format": "%h", "format_version": 2, "placement": ""}},
		}
		for name, value := range release.more {
			attributes[name] = value
		}
		resource := officialResource("fastly_service_vcl", release.schemaVersion, attributes)
		resource["name"] = release.name
		resources = append(resources, resource)
	}
	w := made.Sibling()
	w.Config(config(""))
	w.Write("terraform.tfstate", officialState(t, resources...))
	replaceProvider(w, officialAddress, crud.ProviderAddress)
	w.RequireEmptyPlan()

	w.Apply(config("default_ttl = 1"))
	assert.NotContains(t, w.Read("terraform.tfstate"), "c2VjcmV0LWtleQ")
	for _, release := range releases {
		address := "fastly_service_vcl." + release.name
		r := site.At(made, address)
		assert.Equal(t, catalog.Fingerprint(site.ClientKey), w.State(address).Text("backend", "origin", "ssl_client_key"), address)
		assert.Equal(t, site.ClientKey+"\n", r.Live("backend").Text("origin", "ssl_client_key"), address)
		assert.Equal(t, 2, r.Versions(), address)
	}
}

func TestOfficialStateWithIAMAndObjectStorageLogsOpens(t *testing.T) {
	made := acctest.New(t)
	config := site.ConfigOf("fastly_service_vcl", site.Block("backend", "origin", `address = "a"; iam_vendor = "aws"; iam_role = "reader"`)+
		site.Block("logging_fos", "f", `bucket_name = "b"; region = "us-east"; format = "%h"`))
	made.ApplyOnly(config)
	w := made.Sibling()
	w.Config(config)
	writeOfficialState(t, w, "fastly_service_vcl", 1, object{
		"id": site.At(made, "fastly_service_vcl.www").ID, "name": "www", "comment": "Managed by Terraform", "activate": true, "force_destroy": true,
		"active_version": 1, "cloned_version": 1, "default_ttl": 3600, "stale_if_error_ttl": 43200,
		"domain":  []object{{"name": "www." + made.Domain, "comment": ""}},
		"backend": []object{{"name": "origin", "address": "a", "port": 80, "iam_vendor": "aws", "iam_role": "reader", "iam_product": "", "iam_region": "", "iam_external_id": ""}},
		"logging_fos": []object{{
			"name": "f", "bucket_name": "b", "region": "us-east", "format": "%h", "format_version": 2, "period": 3600, "gzip_level": -1, "file_max_bytes": 0,
			"message_type": "classic", "timestamp_format": "%Y-%m-%dT%H:%M:%S.000", "path": "", "public_key": "", "compression_codec": "", "placement": "", "response_condition": "",
		}},
	})
	w.RequireEmptyPlan()
}

func TestOfficialComputeStateMoves(t *testing.T) {
	made := acctest.New(t)
	made.NeedsTerraform("1.8.0")
	file := made.Package("app.tar.gz", "code")
	body := site.Origin + fmt.Sprintf("package { filename = %q }", file)
	made.ApplyOnly(site.ConfigOf("fastly_service_compute", body))
	r := site.At(made, "fastly_service_compute.www")

	w := made.Sibling()
	w.Config(site.Config(body) + "moved {\nfrom = fastly_service_compute.www\nto = fastly_service.www\n}")
	writeOfficialState(t, w, "fastly_service_compute", 0, object{
		"id": r.ID, "name": "www", "comment": "Managed by Terraform", "activate": true, "force_destroy": true, "active_version": 1, "cloned_version": 1,
		"domain":  []object{{"name": "www." + made.Domain, "comment": ""}},
		"backend": []object{{"name": "origin", "address": "origin.example.net"}},
		"package": []object{{"filename": file, "content": "", "source_code_hash": r.Live("package").Text("metadata", "files_hash")}},
	})
	w.Emulator().ResetRequests()
	assert.Contains(t, w.Must("apply", "-auto-approve").Text(), "0 added, 0 changed, 0 destroyed")
	w.RequireEmptyPlan()
	assert.Empty(t, w.Writes())
	assert.Equal(t, "compute", w.State(site.WWW).Text("type"))
}
