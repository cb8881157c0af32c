package resources

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

var tlsCollectionPaths = []string{"/tls/activations", "/tls/mutual_authentications", "/tls/bulk/certificates", "/tls/certificates", "/tls/private_keys"}

func countTLSObjects(w *acctest.Workspace) (counts []int) {
	for _, path := range tlsCollectionPaths {
		counts = append(counts, len(w.Get(path).At("data").Items()))
	}
	return counts
}

func TestOwnCertificates(t *testing.T) {
	w, key := acctest.New(t), fixture.NewKey(t)
	files := map[string]string{"key.pem": key.PEM, "certificate.pem": key.Sign(1, "*.example.com"), "authority.pem": fixture.NewKey(t).Sign(9, "ca.example.com")}
	with := func(config string, respell func(string) string) string {
		for name, content := range files {
			config = strings.ReplaceAll(config, `file("`+name+`")`, fmt.Sprintf("%q", respell(content)))
		}
		return config
	}
	asSavedOnWindows := func(text string) string {
		return "\ufeff" + strings.TrimSpace(strings.ReplaceAll(text, "\n", "\r\n  "))
	}
	attached := func() []string {
		return w.Get("/tls/mutual_authentications").At("data", "0", "relationships", "tls_activations", "data").Each("id")
	}

	w.FailEachOnce(true)
	w.ApplyOnly(with(fixture.OwnCertificates, asSavedOnWindows))
	w.Emulator().Inject(nil)
	assert.Equal(t, []int{2, 1, 1, 1, 1}, countTLSObjects(w))
	assert.Len(t, attached(), 2)
	w.Config(with(fixture.OwnCertificates, strings.Clone))
	w.RequireEmptyPlan()

	// An import cannot recover PEM text, nor which resource attached an activation, because Fastly reports neither.
	w.ImportsCleanly(with(strings.NewReplacer("enforced       = true", "lifecycle { ignore_changes = [cert_bundle, activation_ids] }",
		`"fastly_tls_certificate" "x" {`, `"fastly_tls_certificate" "x" {`+"\nlifecycle { ignore_changes = [certificate_body] }",
		`platform_certificate" "x" {`, `platform_certificate" "x" {`+"\nlifecycle { ignore_changes = [certificate_body, intermediates_blob] }",
	).Replace(fixture.OwnCertificates), strings.Clone),
		"fastly_tls_private_key.x", "fastly_tls_certificate.x", "fastly_tls_platform_certificate.x",
		"fastly_tls_activation.a", "fastly_tls_activation.b", "fastly_tls_mutual_authentication.x")
	w.Sibling().ApplyOnly(with(fmt.Sprintf("import {\n to = fastly_tls_mutual_authentication.x\n id = %q\n}\n", w.IDOf("fastly_tls_mutual_authentication.x"))+
		`resource "fastly_tls_mutual_authentication" "x" { cert_bundle = file("authority.pem") }`, strings.Clone))
	assert.Len(t, attached(), 2, "an import detaches nothing")

	files["certificate.pem"], files["ignored.pem"] = key.Sign(2, "*.example.com"), key.Sign(8, "ignored.example.com")
	renewed := with(strings.NewReplacer("[fastly_tls_activation.a.id]", "[]", "= true", "= false\nlifecycle { ignore_changes = [cert_bundle] }",
		`cert_bundle    = file("authority.pem")`, `cert_bundle = file("ignored.pem")`).Replace(fixture.OwnCertificates), strings.Clone)
	w.Emulator().ResetRequests()
	assert.Contains(t, w.Apply(renewed).Output, "0 added, 3 changed, 0 destroyed")
	var bundles []string
	for _, request := range w.Emulator().Requests() {
		if strings.HasPrefix(request.Path, "/tls/mutual_authentications/") && request.IsWrite() {
			bundles = append(bundles, w.Parse([]byte(request.Body)).Text("data", "attributes", "cert_bundle"))
		}
	}
	assert.Equal(t, []string{files["authority.pem"]}, bundles)
	assert.Equal(t, []string{"2"}, w.Get("/tls/certificates").At("data").Each("attributes", "serial_number"))
	assert.Equal(t, []string{"2100-01-02T00:00:00.000Z"}, w.Get("/tls/bulk/certificates").At("data").Each("attributes", "not_after"))
	assert.Equal(t, []string{"false"}, w.Get("/tls/mutual_authentications").At("data").Each("attributes", "enforced"))
	assert.Equal(t, []string{w.IDOf("fastly_tls_activation.b")}, attached())

	for _, path := range tlsCollectionPaths {
		for _, id := range w.Get(path).At("data").Each("id") {
			w.Do("DELETE", path+"/"+id)
		}
	}
	assert.Contains(t, w.ApplyOnly(with(fixture.OwnCertificates, strings.Clone)).Output, "6 added, 0 changed, 0 destroyed")

	moved := strings.ReplaceAll(fixture.OwnCertificates, "fastly_tls_certificate.x.id", "fastly_tls_certificate.next.id") +
		fmt.Sprintf("resource \"fastly_tls_certificate\" \"next\" {\n certificate_body = %q\n depends_on = [fastly_tls_private_key.x]\n}", key.Sign(3, "*.example.com"))
	w.ApplyOnly(with(moved, strings.Clone))
	assert.Equal(t, slices.Repeat([]string{w.IDOf("fastly_tls_certificate.next")}, 2), w.Get("/tls/activations").At("data").Each("relationships", "tls_certificate", "data", "id"))

	w.FailEachOnce(true)
	w.Destroy()
	assert.Equal(t, []int{0, 0, 0, 0, 0}, countTLSObjects(w))
}

func TestTLSDataSourcesReadEveryPage(t *testing.T) {
	w := acctest.New(t)
	const count = 101
	create := func(path string, attributes object, related map[string]string) string {
		relationships := object{}
		for name, id := range related {
			relationships[name] = object{"data": object{"id": id}}
		}
		return w.DoJSON("POST", path, object{"data": object{"attributes": attributes, "relationships": relationships}}).Text("data", "id")
	}
	last := map[string]string{"configuration": w.Get("/tls/configurations?filter[bulk]=true").Text("data", "0", "id")}
	for i := range count {
		key, name := fixture.NewKey(t), fmt.Sprintf("host%03d.example.com", i)
		leaf := key.Sign(1, name, "also."+name)
		last["private_key"] = create("/tls/private_keys", object{"key": key.PEM, "name": name}, nil)
		last["certificate"] = create("/tls/certificates", object{"cert_blob": leaf}, nil)
		last["platform_certificate"] = create("/tls/bulk/certificates", object{"cert_blob": leaf, "intermediates_blob": leaf}, map[string]string{"tls_configurations": last["configuration"]})
		last["activation"] = create("/tls/activations", nil, map[string]string{"tls_certificate": last["certificate"], "tls_domain": name})
		last["subscription"] = create(fixture.SubscriptionsPath, nil, map[string]string{"tls_domains": name})
		w.Do("POST", site.DomainsPath, "fqdn", name)
	}

	searches := map[string]string{
		"private_key": "name = \"host100.example.com\"\nkey_length = 256", "certificate": `domains = ["HOST100.example.com"]`,
		"platform_certificate": `domains = ["also.host100.example.com"]`, "activation": `domain = "host100.example.com"`,
		"subscription": `domains = ["host100.example.com"]`, "configuration": "default = false\ntls_protocols = [\"1.3\"]",
	}
	config := fmt.Sprintf(`
		data "fastly_domains" "all" {}
		data "fastly_domains_v1" "all" {}
		data "fastly_tls_domain" "x" { domain = "host100.example.com" }
		data "fastly_tls_activation_ids" "some" { certificate_id = %q }
	`, last["certificate"])
	for kind, search := range searches {
		config += fmt.Sprintf("data \"fastly_tls_%[1]s\" \"found\" {\n%[2]s\n}\ndata \"fastly_tls_%[1]s\" \"known\" { id = %[3]q }\ndata \"fastly_tls_%[1]s_ids\" \"all\" {}\n", kind, search, last[kind])
	}
	w.ApplyOnly(config)
	for kind, id := range last {
		assert.Equal(t, []string{id, id}, []string{w.IDOf("data.fastly_tls_" + kind + ".found"), w.IDOf("data.fastly_tls_" + kind + ".known")}, kind)
		assert.Len(t, w.State("data.fastly_tls_"+kind+"_ids.all").At("ids").Items(), map[bool]int{true: 2, false: count}[kind == "configuration"], kind)
	}
	for _, kind := range []string{"activation", "certificate", "subscription"} {
		assert.Equal(t, []string{last[kind]}, w.State("data.fastly_tls_domain.x").At("tls_"+kind+"_ids").Each(), kind)
	}
	assert.Equal(t, []string{last["activation"]}, w.State("data.fastly_tls_activation_ids.some").At("ids").Each())
	assert.Contains(t, w.State("data.fastly_tls_configuration.found").At("dns_records").Each("record_type"), "CNAME")
	assert.Len(t, w.State("data.fastly_domains.all").At("domains").Items(), count)
	assert.Equal(t, "101", w.State("data.fastly_domains_v1.all").Text("total"))

	w.PlanFails(`
		data "fastly_tls_private_key" "x" { key_type = "ECDSA" }
		data "fastly_tls_certificate" "x" { name = "none" }
		data "fastly_tls_domain" "x" { domain = "none.example.com" }
	`, "101 private keys match", "no certificate matches", "no certificate or subscription names the domain")
}

func TestRecordedTLSObjectsAreUnderstood(t *testing.T) {
	w := acctest.New(t)
	w.AnswerAsRecorded(
		"tls_activations/list", "tls_activations/get", "tls_certificates/list", "tls_certificates/get", "tls_configurations/list", "tls_configurations/get",
		"tls_domains/list", "tls_platform_certificates/list", "tls_platform_certificates/get", "tls_private_keys/list", "tls_private_keys/get",
		"tls_subscription/list", "tls_subscription/update", "tls_mutual_authentication/get", "versionless_domains/list", "versionless_domains/get",
	)
	w.ApplyOnly(`
		data "fastly_domains" "x" {}
		data "fastly_tls_activation" "x" { id = "ACTIVATION_ID" }
		data "fastly_tls_activation_ids" "x" {}
		data "fastly_tls_certificate" "x" { issuer = "example.com" }
		data "fastly_tls_configuration" "x" { http_protocols = ["http/2"] }
		data "fastly_tls_domain" "x" { domain = "a-real-tld.example" }
		data "fastly_tls_platform_certificate" "x" {}
		data "fastly_tls_private_key" "x" { name = "My private key" }
		data "fastly_tls_subscription" "x" { certificate_authority = "certainly" }
	`)
	w.Write("imported.tf", fixture.Subscribed(`["example.com"]`, "")+`
		resource "fastly_domain" "x" { fqdn = "example.com" }
		resource "fastly_tls_mutual_authentication" "x" { cert_bundle = terraform_data.x.output }
		resource "terraform_data" "x" {}`)
	assert.Equal(t, "my description", w.Import("fastly_domain.x", "DMrAbNVlJcZgwFP2ISUNOQ").Text("description"))
	assert.Equal(t, "My mutual authentication", w.Import("fastly_tls_mutual_authentication.x", "d6Sql38JQh71sAgelxSo37").Text("name"))
	imported := w.Import(fixture.SubscriptionAddress, "CDnaWfggp3Pw5pyy7nxG4Q")
	assert.Equal(t, "olzpjxqrpcuh7l9x2t.fastly-validations.com", imported.Text("dns_challenge_values", "integ-test2.go-fastly-2.com"))
	assert.Equal(t, []string{"A", "A", "CNAME", "CNAME"}, imported.At("managed_http_challenges").Each("record_type"))

	for want, path := range map[string][]string{
		"1.fastly-sdk-gofastly-testing.com": {"domains", "domains", "0", "fqdn"},
		"DOMAIN_NAME":                       {"tls_activation", "domain"},
		"ACTIVATION_ID":                     {"tls_activation_ids", "ids", "0"},
		"131":                               {"tls_certificate", "serial_number"},
		"IP_ADDRESS":                        {"tls_configuration", "dns_records", "0", "record_value"},
		"6RltCYkOfFfzPVitOyLCnV":            {"tls_domain", "tls_certificate_ids", "0"},
		"TLS_CONFIGURATION_ID":              {"tls_platform_certificate", "configuration_id"},
		"2048":                              {"tls_private_key", "key_length"},
		"integ-test2.go-fastly-2.com":       {"tls_subscription", "common_name"},
	} {
		assert.Equal(t, want, w.State("data.fastly_"+path[0]+".x").Text(path[1:]...), path)
	}
}
