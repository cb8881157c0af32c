package emulator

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
	"time"
)

// standInKey replaces the private keys that were redacted from the recordings.
var standInKey = sync.OnceValue(func() string {
	key, _ := rsa.GenerateKey(rand.Reader, 2048)
	return pemOf("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(key))
})

// seedAccount creates the objects that the recorded account had before a run and that are not part of a
// service's versions.
func (r *replayer) seedAccount(run []step) {
	area, _, _ := strings.Cut(run[0].name, "/")
	held := r.server.account.entities(configurationType).inCreationOrder()
	if strings.HasPrefix(area, "ngwaf_") {
		r.ids["Am2qjXkgamuYp3u54rQkLD"] = r.newWorkspace()
	}
	switch area {
	case "api_security":
		r.seedAPISecurity(run)
	case "service_authorizations":
		r.ids["kKJb5bOFI47uHeBVluGfX1"] = r.post("/service", "name=held").id()
		r.ids["1pnpEMCscfjqgvH7Qofda6"] = r.post("/user", "login=held@example.com", "name=Held").id()
	case "alerts", "versionless_domains":
		r.ids["kKJb5bOFI47uHeBVluGfX1"] = r.post("/service", "name=held").id()
	case "dns_tsig_keys":
		r.post(tsigKeys.path, "name=test", "description=test desc", "algorithm=hmac-sha256", "secret=aGVsZA==")
	case "dns_zones":
		for name, description := range map[string]string{"mytestdomain.com": "Sample domain", "go-fastly-test.com": "go-fastly test zone", "abc.com": "test"} {
			r.post(dnsZones.path, "name="+name, "description="+description, "type=secondary")
		}
	case "object_storage_keys":
		r.post(accessKeys.path, "description=My access key", "permission=read-write-objects", "buckets[]=my-bucket")
	case "compute_acls":
		r.post(computeACLs.path, "name=my-compute-acl").ok()
	case "tls_configurations":
		r.ids["TLS_CONFIGURATION_ID"] = held[0].id
	case "tls_domains":
		r.ids["6RltCYkOfFfzPVitOyLCnV"] = r.uploadCertificate("a-real-tld.example")
	case "tls_activations":
		r.ids["CERTIFICATE_ID"], r.ids["CONFIGURATION_ID"], r.ids["DOMAIN_NAME"] = r.uploadCertificate("example.com"), held[0].id, "example.com"
		related := map[string]string{certificateType: r.ids["CERTIFICATE_ID"], tlsDomainType: "example.com"}
		r.ids["ACTIVATION_ID"] = r.postJSONAPI(activations.path, nil, related).createdID()
	case "tls_platform_certificates":
		r.certificate = r.uploadKeyFor("example.com")
		r.ids["TLS_CONFIGURATION_ID"], r.ids["DOMAIN_NAME"] = held[1].id, "example.com"
		for _, placeholder := range []string{"CERTIFICATE_ID", "BULK_CERTIFICATE_ID"} {
			if strings.Contains(string(mustJSON(run)), "/"+placeholder) {
				blobs := jsonObject{"cert_blob": r.certificate, "intermediates_blob": r.certificate}
				r.ids[placeholder] = r.postJSONAPI(platformCertificates.path, blobs, map[string]string{"tls_configurations": held[1].id}).createdID()
			}
		}
	}
}

// seedAPISecurity creates the recorded service, with the discovered operation or the tags that it had before the run.
func (r *replayer) seedAPISecurity(run []step) {
	serviceID := r.newServiceWithAPIDiscovery()
	r.ids["kKJb5bOFI47uHeBVluGfX1"] = serviceID
	if strings.Contains(run[0].name, "discovered") {
		r.ids["fDbbMJtKRtSBozjV1HCZUA"] = r.server.DiscoverOperation(serviceID, DiscoveredOperation{Method: "GET", Domain: "example.com", Path: "/test"})
	}
	i := slices.IndexFunc(run, func(s step) bool { return strings.HasPrefix(s.name, "api_security/list_tags#") })
	if i < 0 {
		return
	}
	for _, listed := range run[i].body()["data"].([]any) {
		tag := listed.(jsonObject)
		id, name := tag["id"].(string), tag["name"].(string)
		if description, _ := tag["description"].(string); !strings.HasPrefix(name, "test-tag") {
			r.recordedTags().put(id, &object{id: id, values: fieldValues{"name": name, "description": description}})
		}
	}
}

func (r *replayer) recordedTags() *pagedSet[*object] {
	return r.server.account.restObjects(apiSecurityPathOf(r.ids["kKJb5bOFI47uHeBVluGfX1"]) + "/tags")
}

// adoptTagID gives a new tag its recorded ID, because tags are listed in the order of their IDs.
func (r *replayer) adoptTagID(s step, got *reply) {
	if strings.HasPrefix(s.name, "api_security/create_tag") {
		tag := r.recordedTags().get(got.created()["id"].(string))
		r.recordedTags().remove(tag.id)
		id := s.body()["id"].(string)
		r.recordedTags().put(id, &object{id: id, values: tag.values, timestamps: tag.timestamps})
		got.body = []byte(strings.Replace(string(got.body), tag.id, id, 1))
	}
}

var redactedPEM = regexp.MustCompile(`"-----BEGIN [A-Z ]+-----\\nPLACEHOLDER[^"]*"`)

func (r *replayer) fillRedactedPEM(body string) string {
	return redactedPEM.ReplaceAllStringFunc(body, func(withheld string) string {
		if strings.Contains(withheld, "KEY") {
			return string(mustJSON(standInKey()))
		}
		return string(mustJSON(r.certificate))
	})
}

// adoptFingerprint gives the stand-in key the fingerprint of the recorded key, because the recorded
// certificates find their key by that fingerprint.
func (r *replayer) adoptFingerprint(s step) {
	if s.Request.Method == http.MethodPost && s.Request.Path == privateKeys.path {
		recorded := s.body()["data"].(jsonObject)["attributes"].(jsonObject)["public_key_sha1"]
		r.server.account.entities(privateKeyType).inCreationOrder()[0].attributes["public_key_sha1"] = recorded
	}
}

// existingServiceTypes gives the type of each service that the recorded account already had, by its ID.
var existingServiceTypes = map[string]string{"kKJb5bOFI47uHeBVluGfX1": vclService, "XsjdElScZGjmfCcTwsYRC1": computeService}

// seedServices creates what the recorded account had before the step: the service that the step names, and
// its earlier versions.
func (r *replayer) seedServices(s step) {
	for id, serviceType := range existingServiceTypes {
		if strings.Contains(s.Request.Path, id) && r.ids[id] == "" {
			r.ids[id] = r.post("/service", "name=held", "type="+serviceType).id()
			r.seedShield(s, r.ids[id])
		}
	}
	match := versionsOfService.FindStringSubmatch(s.Request.Path)
	if match == nil || existingServiceTypes[match[1]] == "" {
		return
	}
	held := atoi(match[2])
	if made, _ := s.body()["number"].(float64); s.Request.Method == http.MethodPost && match[2] == "" {
		held = int(made) - 1
	}
	for service := r.server.account.services[r.ids[match[1]]]; len(service.versions) < held; {
		service.addVersion(time.Now())
	}
}

// seedShield activates a shielded backend for the runs that enable Image Optimizer. The recordings do not show the
// backends of the service that they used.
func (r *replayer) seedShield(s step, serviceID string) {
	if strings.HasPrefix(s.name, "image_optimizer_settings/") || strings.HasPrefix(s.name, "products_imageoptimizer/") {
		first := "/service/" + serviceID + "/version/1"
		r.post(first+"/backend", "name=held", "address=example.net", "shield=amsterdam-nl").ok()
		r.put(first + "/activate").ok()
	}
}

var versionsOfService = regexp.MustCompile(`^/service/(\w+)/version/?(\d*)`)

// seedLifecycle rebuilds the service that existed before a 2018 run started. It takes the service's contents
// from the run's first read of its details.
func (r *replayer) seedLifecycle(run []step) {
	if !strings.HasPrefix(run[0].name, lifecycleArea) {
		return
	}
	r.ids["31RPDMBpiruA1yfGA2djLm"] = r.server.account.customerID
	if run[0].Response.Status != http.StatusOK {
		return
	}
	details := run[1].body()
	id := r.post("/service", "name="+details["name"].(string)).id()
	r.ids[details["id"].(string)] = id
	var draft string
	for i, summary := range details["versions"].([]any) {
		if i > 0 {
			r.post("/service/" + id + "/version").ok()
		}
		draft = "/service/" + id + "/version/" + strconv.Itoa(i+1)
		if summary := summary.(jsonObject); summary["locked"] == true && summary["active"] == false {
			r.put(draft + "/lock").ok()
		}
	}
	isTarget := func(k *kind) bool { return k == conditionKind || k == healthcheckKind }
	for _, k := range append([]*kind{conditionKind, healthcheckKind}, slices.DeleteFunc(slices.Clone(kinds), isTarget)...) {
		embedded, _ := details["active_version"].(jsonObject)[k.details.key].([]any)
		for _, o := range embedded {
			r.json(http.MethodPost, draft+"/"+k.path, o).ok()
			backends, _ := o.(jsonObject)["backends"].([]any)
			for _, backend := range backends {
				r.post(fmt.Sprintf("%s/director/%s/backend/%s", draft, o.(jsonObject)["name"], backend)).ok()
			}
		}
	}
	r.put(draft + "/activate").ok()
}
