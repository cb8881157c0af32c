package emulator_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/emulator/apitest"
	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

// standInKey replaces the private keys that were redacted from the recordings.
var standInKey = sync.OnceValue(func() string {
	key, _ := rsa.GenerateKey(rand.Reader, 2048)
	return apitest.PEMOf("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(key))
})

// seedAccount creates the objects that the recorded account had before a run and that are not part of a
// service's versions.
func (r *replayer) seedAccount(run []step) {
	area, _, _ := strings.Cut(run[0].name, "/")
	held := r.Server.Account().Entities("tls_configuration").InCreationOrder()
	if strings.HasPrefix(area, "ngwaf_") {
		r.ids["Am2qjXkgamuYp3u54rQkLD"] = r.NewWorkspace()
	}
	switch area {
	case "api_security":
		r.seedAPISecurity(run)
	case "service_authorizations":
		r.ids["kKJb5bOFI47uHeBVluGfX1"] = r.Post("/service", "name=held").ID()
		r.ids["1pnpEMCscfjqgvH7Qofda6"] = r.Post("/user", "login=held@example.com", "name=Held").ID()
	case "alerts", "versionless_domains":
		r.ids["kKJb5bOFI47uHeBVluGfX1"] = r.Post("/service", "name=held").ID()
	case "dns_tsig_keys":
		r.Post("/dns/v1/tsig-keys", "name=test", "description=test desc", "algorithm=hmac-sha256", "secret=aGVsZA==")
	case "dns_zones":
		for name, description := range map[string]string{"mytestdomain.com": "Sample domain", "go-fastly-test.com": "go-fastly test zone", "abc.com": "test"} {
			r.Post("/dns/v1/zones", "name="+name, "description="+description, "type=secondary")
		}
	case "object_storage_keys":
		r.Post("/resources/object-storage/access-keys", "description=My access key", "permission=read-write-objects", "buckets[]=my-bucket")
	case "compute_acls":
		r.Post("/resources/acls", "name=my-compute-acl").OK()
	case "tls_configurations":
		r.ids["TLS_CONFIGURATION_ID"] = held[0].ID
	case "tls_domains":
		r.ids["6RltCYkOfFfzPVitOyLCnV"] = r.UploadCertificate("a-real-tld.example")
	case "tls_activations":
		r.ids["CERTIFICATE_ID"], r.ids["CONFIGURATION_ID"], r.ids["DOMAIN_NAME"] = r.UploadCertificate("example.com"), held[0].ID, "example.com"
		related := map[string]string{"tls_certificate": r.ids["CERTIFICATE_ID"], "tls_domain": "example.com"}
		r.ids["ACTIVATION_ID"] = r.PostJSONAPI("/tls/activations", nil, related).CreatedID()
	case "tls_platform_certificates":
		r.certificate = r.UploadKeyFor("example.com")
		r.ids["TLS_CONFIGURATION_ID"], r.ids["DOMAIN_NAME"] = held[1].ID, "example.com"
		for _, placeholder := range []string{"CERTIFICATE_ID", "BULK_CERTIFICATE_ID"} {
			if strings.Contains(string(rest.MustJSON(run)), "/"+placeholder) {
				blobs := rest.JSON{"cert_blob": r.certificate, "intermediates_blob": r.certificate}
				r.ids[placeholder] = r.PostJSONAPI("/tls/bulk/certificates", blobs, map[string]string{"tls_configurations": held[1].ID}).CreatedID()
			}
		}
	}
}

// seedAPISecurity creates the recorded service, with the discovered operation or the tags that it had before the run.
func (r *replayer) seedAPISecurity(run []step) {
	serviceID := r.NewServiceWithAPIDiscovery()
	r.ids["kKJb5bOFI47uHeBVluGfX1"] = serviceID
	if strings.Contains(run[0].name, "discovered") {
		r.ids["fDbbMJtKRtSBozjV1HCZUA"] = r.Server.DiscoverOperation(serviceID, emulator.DiscoveredOperation{Method: "GET", Domain: "example.com", Path: "/test"})
	}
	i := slices.IndexFunc(run, func(s step) bool { return strings.HasPrefix(s.name, "api_security/list_tags#") })
	if i < 0 {
		return
	}
	for _, listed := range run[i].body()["data"].([]any) {
		tag := listed.(rest.JSON)
		id, name := tag["id"].(string), tag["name"].(string)
		if description, _ := tag["description"].(string); !strings.HasPrefix(name, "test-tag") {
			r.recordedTags().Put(id, &rest.Object{ID: id, Values: rest.Values{"name": name, "description": description}})
		}
	}
}

func (r *replayer) recordedTags() *rest.PagedSet[*rest.Object] {
	return r.Server.Account().Objects(apitest.APISecurityPathOf(r.ids["kKJb5bOFI47uHeBVluGfX1"]) + "/tags")
}

// adoptTagID gives a new tag its recorded ID, because tags are listed in the order of their IDs.
func (r *replayer) adoptTagID(s step, got *apitest.Reply) {
	if strings.HasPrefix(s.name, "api_security/create_tag") {
		tag := r.recordedTags().Get(got.Created()["id"].(string))
		r.recordedTags().Remove(tag.ID)
		id := s.body()["id"].(string)
		r.recordedTags().Put(id, &rest.Object{ID: id, Values: tag.Values, Timestamps: tag.Timestamps})
		got.Body = []byte(strings.Replace(string(got.Body), tag.ID, id, 1))
	}
}

var redactedPEM = regexp.MustCompile(`"-----BEGIN [A-Z ]+-----\\nPLACEHOLDER[^"]*"`)

func (r *replayer) fillRedactedPEM(body string) string {
	return redactedPEM.ReplaceAllStringFunc(body, func(withheld string) string {
		if strings.Contains(withheld, "KEY") {
			return string(rest.MustJSON(standInKey()))
		}
		return string(rest.MustJSON(r.certificate))
	})
}

// adoptFingerprint gives the stand-in key the fingerprint of the recorded key, because the recorded
// certificates find their key by that fingerprint.
func (r *replayer) adoptFingerprint(s step) {
	if s.Request.Method == http.MethodPost && s.Request.Path == "/tls/private_keys" {
		recorded := s.body()["data"].(rest.JSON)["attributes"].(rest.JSON)["public_key_sha1"]
		r.Server.Account().Entities("tls_private_key").InCreationOrder()[0].Attributes["public_key_sha1"] = recorded
	}
}

// existingServiceTypes gives the type of each service that the recorded account already had, by its ID.
var existingServiceTypes = map[string]string{"kKJb5bOFI47uHeBVluGfX1": "vcl", "XsjdElScZGjmfCcTwsYRC1": "wasm"}

// seedServices creates what the recorded account had before the step: the service that the step names, and
// its earlier versions.
func (r *replayer) seedServices(s step) {
	for id, serviceType := range existingServiceTypes {
		if strings.Contains(s.Request.Path, id) && r.ids[id] == "" {
			r.ids[id] = r.Post("/service", "name=held", "type="+serviceType).ID()
			r.seedShield(s, r.ids[id])
		}
	}
	match := versionsOfService.FindStringSubmatch(s.Request.Path)
	if match == nil || existingServiceTypes[match[1]] == "" {
		return
	}
	held := rest.Atoi(match[2])
	if made, _ := s.body()["number"].(float64); s.Request.Method == http.MethodPost && match[2] == "" {
		held = int(made) - 1
	}
	versions := "/service/" + r.ids[match[1]] + "/version"
	for held > 0 {
		// Do is used because it has no delay, and a recorded service has many versions.
		if status, _ := r.Server.Do(http.MethodGet, versions+"/"+strconv.Itoa(held), nil); status == http.StatusOK {
			return
		}
		status, body := r.Server.Do(http.MethodPost, versions, nil)
		require.Equal(r.T, http.StatusOK, status, "%s", body)
	}
}

// seedShield activates a shielded backend for the runs that enable Image Optimizer. The recordings do not show the
// backends of the service that they used.
func (r *replayer) seedShield(s step, serviceID string) {
	if strings.HasPrefix(s.name, "image_optimizer_settings/") || strings.HasPrefix(s.name, "products_imageoptimizer/") {
		first := "/service/" + serviceID + "/version/1"
		r.Post(first+"/backend", "name=held", "address=example.net", "shield=amsterdam-nl").OK()
		r.Put(first + "/activate").OK()
	}
}

var versionsOfService = regexp.MustCompile(`^/service/(\w+)/version/?(\d*)`)

// embeddedKinds gives the path of each kind of object that /details embeds, and its member there. Conditions and
// health checks come first, because other objects refer to them.
var embeddedKinds = []struct{ path, key string }{
	{"condition", "conditions"}, {"healthcheck", "healthchecks"}, {"acl", "acls"}, {"backend", "backends"},
	{"cache_settings", "cache_settings"}, {"dictionary", "dictionaries"}, {"director", "directors"}, {"domain", "domains"},
	{"gzip", "gzips"}, {"header", "headers"}, {"request_settings", "request_settings"}, {"response_object", "response_objects"},
	{"snippet", "snippets"}, {"vcl", "vcls"}, {"logging/s3", "s3s"}, {"logging/syslog", "syslogs"},
}

// seedLifecycle rebuilds the service that existed before a 2018 run started. It takes the service's contents
// from the run's first read of its details.
func (r *replayer) seedLifecycle(run []step) {
	if !strings.HasPrefix(run[0].name, lifecycleArea) {
		return
	}
	r.ids["31RPDMBpiruA1yfGA2djLm"] = r.Server.Account().CustomerID
	if run[0].Response.Status != http.StatusOK {
		return
	}
	details := run[1].body()
	id := r.Post("/service", "name="+details["name"].(string)).ID()
	r.ids[details["id"].(string)] = id
	var draft string
	for i, summary := range details["versions"].([]any) {
		if i > 0 {
			r.Post("/service/" + id + "/version").OK()
		}
		draft = "/service/" + id + "/version/" + strconv.Itoa(i+1)
		if summary := summary.(rest.JSON); summary["locked"] == true && summary["active"] == false {
			r.Put(draft + "/lock").OK()
		}
	}
	for _, k := range embeddedKinds {
		embedded, _ := details["active_version"].(rest.JSON)[k.key].([]any)
		for _, o := range embedded {
			r.JSON(http.MethodPost, draft+"/"+k.path, o).OK()
			backends, _ := o.(rest.JSON)["backends"].([]any)
			for _, backend := range backends {
				r.Post(fmt.Sprintf("%s/director/%s/backend/%s", draft, o.(rest.JSON)["name"], backend)).OK()
			}
		}
	}
	r.Put(draft + "/activate").OK()
}
