package service_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/emulator/apitest"
	"terraform-provider-fastly/fastly/internal/emulator/rest"
	"terraform-provider-fastly/fastly/internal/emulator/service"
)

// officialCreate is a request that creates a block's object as the official provider does, which sends most
// fields even when they are empty or zero.
type officialCreate struct {
	path, form string
	onCompute  bool
}

// officialCreates are in the order in which the official provider sends them.
var officialCreates = []officialCreate{
	{"condition", "name=when&type=REQUEST&statement=true&priority=10", false},
	{"domain", "name=example.com&comment=", true},
	{"healthcheck", `name=probe&host=example.com&path=/&method=HEAD&http_version=1.1&check_interval=5000&expected_response=200` +
		`&initial=3&threshold=3&timeout=5000&window=5&headers=["A:b"]`, true},
	{"backend", "name=origin&address=example.org&port=80&auto_loadbalance=0&between_bytes_timeout=10000&connect_timeout=1000&error_threshold=0" +
		"&first_byte_timeout=15000&healthcheck=&max_conn=200&prefer_ipv6=0&request_condition=&shield=&ssl_check_cert=1&use_ssl=0&weight=100", true},
	{"director", "name=pool&comment=&quorum=75&retries=5&shield=&type=1", false},
	{"header", "name=h&action=set&type=request&dst=http.A&src=&regex=&substitution=&ignore_if_set=0&priority=100" +
		"&request_condition=when&cache_condition=&response_condition=", false},
	{"gzip", "name=g&content_types=&extensions=&cache_condition=", false},
	{"dictionary", "name=d&write_only=0", true},
	{"response_object", "name=r&status=200&response=OK&content=&content_type=&request_condition=&cache_condition=", false},
	{"rate-limiters", "name=l&action=response&client_key[]=req.http.Host&http_methods[]=GET&http_methods[]=PUT&feature_revision=1" +
		"&penalty_box_duration=30&rps_limit=100&window_size=60&response[status]=429&response[content]=no&response[content_type]=text/plain", false},
	{"request_settings", "name=r&bypass_busy_wait=0&default_host=&force_miss=0&force_ssl=1&hash_keys=&max_stale_age=0&timer_support=0", false},
	{"vcl", "name=main&main=1&content=sub vcl_recv {}", false},
	{"snippet", "name=s&type=recv&priority=100&dynamic=0&content=# fixed", false},
	{"snippet", "name=dynamic&type=recv&priority=100&dynamic=1&content=", false},
	{"cache_settings", "name=c&ttl=0&stale_ttl=0&cache_condition=", false},
	{"acl", "name=a", false},
}

// officialLogging returns a create for each type of logging endpoint. Each field is sent with its default,
// or empty if it has none.
func officialLogging() (blocks []officialCreate) {
	for _, k := range service.LoggingKinds() {
		form := url.Values{"name": {k.Path}}
		for _, f := range k.Fields {
			if !form.Has(f.Name) && isAlwaysSent(f) {
				form.Set(f.Name, rest.Schema{f}.Defaults()[f.Name])
			}
		}
		blocks = append(blocks, officialCreate{k.Path, form.Encode(), true})
	}
	return blocks
}

// asJSON gives a form's members the types that a JSON client would.
func asJSON(t *testing.T, form string) rest.JSON {
	c := rest.NewRouter().NewCall(http.MethodPost, &url.URL{}, http.Header{})
	c.ReadBody(strings.NewReader(form))
	require.Equal(t, form == "", len(c.Params) == 0, form)
	body := rest.JSON{}
	for name, member := range c.Params {
		body[name] = member.Text
		if json.Valid([]byte(member.Text)) && name != "http_version" {
			body[name] = json.RawMessage(member.Text)
		}
	}
	return body
}

func TestOfficialProviderLifecycle(t *testing.T) {
	for _, serviceType := range []string{"vcl", "wasm"} {
		t.Run(serviceType, func(t *testing.T) {
			byForm := officialLifecycle(t, serviceType, func(c apitest.Client, method, path, form string) apitest.Reply {
				return c.Send(method, path, rest.FormType, []byte(form))
			})
			byJSON := officialLifecycle(t, serviceType, func(c apitest.Client, method, path, form string) apitest.Reply {
				return c.JSON(method, path, asJSON(t, form))
			})
			assert.Equal(t, byForm, byJSON)
		})
	}
}

// officialLifecycle creates, imports and destroys a service, and returns the objects that it read.
func officialLifecycle(t *testing.T, serviceType string, send func(c apitest.Client, method, path, form string) apitest.Reply) map[string]rest.JSON {
	c, compute := apitest.NewClient(t, emulator.Options{}), serviceType == "wasm"
	service := "/service/" + send(c, http.MethodPost, "/service", "name=site&comment=Managed by Terraform&type="+serviceType).ID()
	draft := service + "/version/1"
	if !compute {
		send(c, http.MethodPut, draft+"/settings", "general.default_host=&general.default_ttl=0&general.stale_if_error=false&general.stale_if_error_ttl=0").OK()
		c.Delete(draft + "/http3").OK()
	}
	written := 0
	for _, b := range append(officialLogging(), officialCreates...) {
		if b.onCompute || !compute {
			send(c, http.MethodPost, draft+"/"+b.path, b.form).OK()
			written++
		}
	}
	send(c, http.MethodPut, apitest.ProductPath("ddos_protection", service), "mode=block").OK()
	if compute {
		c.Upload(draft+"/package", apitest.PackageWith(t, `name = "app"`)).OK()
		send(c, http.MethodPost, draft+"/resource", "name=store&resource_id="+c.NewStore("store")).OK()
		written++
	} else {
		send(c, http.MethodPost, draft+"/director/pool/backend/origin", "").OK()
	}
	c.Get(draft + "/validate").Has(rest.JSON{"status": "ok"})
	c.Put(draft + "/activate").Has(rest.JSON{"active": true})

	read := officialImport(c, service, compute)
	assert.Len(t, read, written)

	c.Put(draft + "/deactivate").OK()
	c.Delete(service).OK()
	c.Get("/service/search?name=site").Refused(404, "Record not found")
	return read
}

func officialImport(c apitest.Client, servicePath string, compute bool) map[string]rest.JSON {
	active := servicePath + "/version/1"
	assert.Equal(c.T, 1.0, c.Get(servicePath + "/details").OK()["active_version"].(rest.JSON)["number"])
	if compute {
		c.Get(active + "/package").OK()
	} else {
		c.Get(active + "/settings").Has(rest.JSON{"general.default_ttl": 0})
		c.Get(active+"/http3").Refused(404, "Not found")
	}
	c.Get(active+"/image_optimizer_default_settings").Refused(404, "")
	c.Get(apitest.ProductPath("websockets", servicePath)).Refused(400, "no product on service")
	c.Get(apitest.ProductPath("ddos_protection", servicePath) + "/configuration").Has(rest.JSON{"configuration": rest.JSON{"mode": "block"}})

	read := map[string]rest.JSON{}
	for _, k := range service.Kinds() {
		for _, o := range c.Get(active + "/" + k.Path).List() {
			for _, varying := range strings.Fields("id service_id resource_id created_at updated_at") {
				delete(o, varying)
			}
			read[k.Path+"/"+o["name"].(string)] = o
		}
	}
	return read
}

// isAlwaysSent reports whether a create of a logging endpoint sends the field even when it is not set.
func isAlwaysSent(f rest.Field) bool {
	written, err := rest.Schema{f}.Merge(nil, rest.Params{f.Name: {Text: "1"}})
	isReadOnly := err == nil && written[f.Name] != "1"
	return !isReadOnly && f.Name != "placement" && f.Name != "response_condition"
}
