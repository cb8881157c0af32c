package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
)

const importsOnly = "1 to import, 0 to add, 0 to change, 0 to destroy"

// generate has Terraform write the configuration of an existing object into a new workspace.
func generate(w *acctest.Workspace, address, id string) (*acctest.Workspace, acctest.Result) {
	adopter := w.Sibling()
	adopter.Config(fmt.Sprintf("import {\nto = %s\nid = %q\n}", address, id))
	return adopter, adopter.Run("plan", "-generate-config-out=generated.tf")
}

func TestGeneratedConfigPlansNothingOnceItHasItsSecrets(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	w.ApplyOnly(site(production + "product_enablement { websockets = true }\n" +
		block("backend", "mutual", `address = "mtls.example.net"; ssl_client_key = "client-key-secret"`)))
	w.Emulator().ResetRequests()

	adopter, _ := generate(w, www, w.State(www).Text("id"))
	config := adopter.Read("generated.tf")
	assert.NotContains(t, config, "s3-secret")
	assert.NotContains(t, config, "client-key-secret")

	for name, value := range map[string]string{"s3_access_key": "AKIAEXAMPLE", "s3_secret_key": "s3-secret"} {
		config = regexp.MustCompile(name+` += null # sensitive`).ReplaceAllString(config, fmt.Sprintf("%s = %q", name, value))
	}
	config = strings.Replace(config, `"(hidden by the provider: fill this in)"`, `"X-B: 2", "X-A:1"`, 1)
	// Older Terraform leaves out the whole of a block that has a sensitive attribute.
	config = strings.Replace(config, "logging_s3 {} # sensitive", regexp.MustCompile(`(?s)logging_s3.*`).FindString(production), 1)
	adopter.Write("generated.tf", config)
	assert.Contains(t, adopter.Must("apply", "-auto-approve").Text(), importsOnly)
	assert.Empty(t, w.Writes())
}

func TestGeneratedConfigOfAComputeServiceKeepsItsCode(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	w.ApplyOnly(site(`type = "compute"` + "\n" + origin + fmt.Sprintf("package { filename = %q }", w.Package("app.tar.gz", "code"))))
	w.Emulator().ResetRequests()
	adopter, result := generate(w, www, w.State(www).Text("id"))
	assert.Contains(t, result.Text(), importsOnly)
	assert.Contains(t, adopter.Must("apply", "-auto-approve").Text(), importsOnly)
	assert.Empty(t, w.Writes())
}

func TestGeneratedConfigLeavesOutAndNamesAnUnmarkedSecret(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	w.NeedsTerraform("1.15.0")
	r := madeInTheUI(w, "www", "vcl")
	w.Do("POST", r.path("1")+"/logging/logentries", "name", "audit", "token", "logentries-secret")
	adopter, result := generate(w, "fastly_service_vcl.www", r.id)
	assert.Contains(t, result.Text(), `logging_logentries "audit": token`)
	assert.NotRegexp(t, "logentries-secret|hidden", adopter.Read("generated.tf"))
}

func TestAnImportedSecretStaysUntilTheConfigurationNamesIt(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	r := madeInTheUI(w, "www", "vcl")
	w.Do("POST", r.path("1")+"/logging/kafka", "name", "audit", "topic", "logs", "brokers", "kafka.example.net", "password", "kafka-secret")
	config := func(arguments string) string {
		return r.importBlock("fastly_service") +
			r.adopt("fastly_service", block("logging_kafka", "audit", `topic = "logs"; brokers = "kafka.example.net"; `+arguments))
	}
	password := func() string {
		return r.live("logging/kafka/audit").Text("password")
	}
	w.Apply(config(`user = "first"`))
	w.Apply(config(`user = "second"`))
	assert.Equal(t, "kafka-secret", password())
	w.Apply(config(`password = ""`))
	assert.Empty(t, password())
	w.Apply(config(`password = "next"`))
	w.Apply(config(`user = "third"`))
	assert.Empty(t, password(), "a secret that the configuration has named is its to remove")
}

func TestGeneratedConfigOfOtherResources(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	r := madeInTheUI(w, "www", "vcl")
	w.Do("POST", r.path("1")+"/dictionary", "name", "redirects")
	store := w.Do("POST", "/resources/stores/config", "name", "flags").Text("id")
	subscription := w.DoJSON("POST", "/tls/subscriptions", object{"data": object{
		"relationships": object{"tls_domains": object{"data": []object{{"id": "www.example.com"}}}},
	}}).Text("data", "id")
	for address, id := range map[string]string{
		"fastly_service_dictionary.it": r.id + "/1/redirects", "fastly_configstore.it": store, "fastly_tls_subscription.it": subscription,
	} {
		_, result := generate(w, address, id)
		assert.Contains(t, result.Text(), importsOnly, address)
	}
}
