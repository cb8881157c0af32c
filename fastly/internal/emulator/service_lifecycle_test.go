package emulator

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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
	for _, k := range mapSlice(loggingTypes, loggingType.kind) {
		form := url.Values{"name": {k.path}}
		for _, f := range k.fields {
			if !form.Has(f.name) && isAlwaysSent(f) {
				form.Set(f.name, f.defaultValue)
			}
		}
		blocks = append(blocks, officialCreate{k.path, form.Encode(), true})
	}
	return blocks
}

// asJSON gives a form's members the types that a JSON client would.
func asJSON(t *testing.T, form string) jsonObject {
	sent, err := parseForm(form)
	require.NoError(t, err)
	body := jsonObject{}
	for name, member := range sent {
		body[name] = member.text
		if json.Valid([]byte(member.text)) && name != "http_version" {
			body[name] = json.RawMessage(member.text)
		}
	}
	return body
}

func TestOfficialProviderLifecycle(t *testing.T) {
	for _, serviceType := range []string{vclService, computeService} {
		t.Run(serviceType, func(t *testing.T) {
			byForm := officialLifecycle(t, serviceType, func(c client, method, path, form string) reply {
				return c.send(method, path, formType, []byte(form))
			})
			byJSON := officialLifecycle(t, serviceType, func(c client, method, path, form string) reply {
				return c.json(method, path, asJSON(t, form))
			})
			assert.Equal(t, byForm, byJSON)
		})
	}
}

// officialLifecycle creates, imports and destroys a service, and returns the objects that it read.
func officialLifecycle(t *testing.T, serviceType string, send func(c client, method, path, form string) reply) map[string]jsonObject {
	c, compute := newClient(t, Options{}), serviceType == computeService
	service := "/service/" + send(c, http.MethodPost, "/service", "name=site&comment=Managed by Terraform&type="+serviceType).id()
	draft := service + "/version/1"
	if !compute {
		send(c, http.MethodPut, draft+"/settings", "general.default_host=&general.default_ttl=0&general.stale_if_error=false&general.stale_if_error_ttl=0").ok()
		c.delete(draft + "/http3").ok()
	}
	written := 0
	for _, b := range append(officialLogging(), officialCreates...) {
		if b.onCompute || !compute {
			send(c, http.MethodPost, draft+"/"+b.path, b.form).ok()
			written++
		}
	}
	send(c, http.MethodPut, productPath("ddos_protection", service), "mode=block").ok()
	if compute {
		c.upload(draft+"/package", packageWith(t, `name = "app"`)).ok()
		send(c, http.MethodPost, draft+"/resource", "name=store&resource_id="+c.newStore("store")).ok()
		written++
	} else {
		send(c, http.MethodPost, draft+"/director/pool/backend/origin", "").ok()
	}
	c.get(draft + "/validate").has(jsonObject{"status": "ok"})
	c.put(draft + "/activate").has(jsonObject{"active": true})

	read := officialImport(c, service, compute)
	assert.Len(t, read, written)

	c.put(draft + "/deactivate").ok()
	c.delete(service).ok()
	c.get("/service/search?name=site").refused(404, "Record not found")
	return read
}

func officialImport(c client, service string, compute bool) map[string]jsonObject {
	active := service + "/version/1"
	assert.Equal(c.t, 1.0, c.get(service + "/details").ok()["active_version"].(jsonObject)["number"])
	if compute {
		c.get(active + "/package").ok()
	} else {
		c.get(active + "/settings").has(jsonObject{"general.default_ttl": 0})
		c.get(active+"/http3").refused(404, "Not found")
	}
	c.get(active+"/image_optimizer_default_settings").refused(404, "")
	c.get(productPath("websockets", service)).refused(400, "no product on service")
	c.get(productPath("ddos_protection", service) + "/configuration").has(jsonObject{"configuration": jsonObject{"mode": "block"}})

	read := map[string]jsonObject{}
	for _, k := range kinds {
		for _, o := range c.get(active + "/" + k.path).list() {
			for _, varying := range strings.Fields("id service_id resource_id created_at updated_at") {
				delete(o, varying)
			}
			read[k.path+"/"+o["name"].(string)] = o
		}
	}
	return read
}

// isAlwaysSent reports whether a create of a logging endpoint sends the field even when it is not set.
func isAlwaysSent(f field) bool {
	return !f.isReadOnly && f.name != "placement" && f.name != "response_condition"
}
