package subcommands

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

func TestGeneratedConfigPlansNothingOnceItHasItsSecrets(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	w.ApplyOnly(site.Config(site.Production + "product_enablement { websockets = true }\n" +
		site.Block("backend", "mutual", `address = "mtls.example.net"; ssl_client_key = "client-key-secret"`)))
	w.Emulator().ResetRequests()

	adopter, _ := acctest.GenerateConfig(w, site.WWW, w.State(site.WWW).Text("id"))
	config := adopter.Read("generated.tf")
	assert.NotContains(t, config, "s3-secret")
	assert.NotContains(t, config, "client-key-secret")

	for name, value := range map[string]string{"s3_access_key": "AKIAEXAMPLE", "s3_secret_key": "s3-secret"} {
		config = regexp.MustCompile(name+` += null # sensitive`).ReplaceAllString(config, fmt.Sprintf("%s = %q", name, value))
	}
	config = strings.Replace(config, `"(hidden by the provider: fill this in)"`, `"X-B: 2", "X-A:1"`, 1)
	// Older Terraform leaves out the whole of a block that has a sensitive attribute.
	config = strings.Replace(config, "logging_s3 {} # sensitive", regexp.MustCompile(`(?s)logging_s3.*`).FindString(site.Production), 1)
	adopter.Write("generated.tf", config)
	assert.Contains(t, adopter.Must("apply", "-auto-approve").Text(), acctest.ImportsOnly)
	assert.Empty(t, w.Writes())
}

func TestGeneratedConfigOfAComputeServiceKeepsItsCode(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	w.ApplyOnly(site.Config(`type = "compute"` + "\n" + site.Origin + fmt.Sprintf("package { filename = %q }", w.Package("app.tar.gz", "code"))))
	w.Emulator().ResetRequests()
	adopter, result := acctest.GenerateConfig(w, site.WWW, w.State(site.WWW).Text("id"))
	assert.Contains(t, result.Text(), acctest.ImportsOnly)
	assert.Contains(t, adopter.Must("apply", "-auto-approve").Text(), acctest.ImportsOnly)
	assert.Empty(t, w.Writes())
}

func TestGeneratedConfigLeavesOutAndNamesAnUnmarkedSecret(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	w.NeedsTerraform("1.15.0")
	r := site.MadeInTheUI(w, "www", "vcl")
	w.Do("POST", r.Path("1")+"/logging/logentries", "name", "audit", "token", "logentries-secret")
	adopter, result := acctest.GenerateConfig(w, "fastly_service_vcl.www", r.ID)
	assert.Contains(t, result.Text(), `logging_logentries "audit": token`)
	assert.NotRegexp(t, "logentries-secret|hidden", adopter.Read("generated.tf"))
}

func TestAnImportedSecretStaysUntilTheConfigurationNamesIt(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	r := site.MadeInTheUI(w, "www", "vcl")
	w.Do("POST", r.Path("1")+"/logging/kafka", "name", "audit", "topic", "logs", "brokers", "kafka.example.net", "password", "kafka-secret")
	config := func(arguments string) string {
		return importBlock(r, "fastly_service") +
			adopt(r, "fastly_service", site.Block("logging_kafka", "audit", `topic = "logs"; brokers = "kafka.example.net"; `+arguments))
	}
	password := func() string {
		return r.Live("logging/kafka/audit").Text("password")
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
	r := site.MadeInTheUI(w, "www", "vcl")
	w.Do("POST", r.Path("1")+"/dictionary", "name", "redirects")
	store := w.Do("POST", "/resources/stores/config", "name", "flags").Text("id")
	subscription := w.DoJSON("POST", "/tls/subscriptions", object{"data": object{
		"relationships": object{"tls_domains": object{"data": []object{{"id": "www.example.com"}}}},
	}}).Text("data", "id")
	for address, id := range map[string]string{
		"fastly_service_dictionary.it": r.ID + "/1/redirects", "fastly_configstore.it": store, "fastly_tls_subscription.it": subscription,
	} {
		_, result := acctest.GenerateConfig(w, address, id)
		assert.Contains(t, result.Text(), acctest.ImportsOnly, address)
	}
}
