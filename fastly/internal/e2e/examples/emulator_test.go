package examples

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
)

// emulatorProcess is the built binary's emulator subcommand.
type emulatorProcess struct {
	t *testing.T
	w *acctest.Workspace
}

// useEmulatorProcess points the workspace's Terraform at the subcommand, which runs until the test ends.
func useEmulatorProcess(t *testing.T, w *acctest.Workspace, flags ...string) emulatorProcess {
	w.Emulator()
	command := exec.CommandContext(t.Context(), w.UseBinary(), append([]string{"emulator"}, flags...)...)
	stdout, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() })
	line, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	w.URL = strings.TrimSpace(line)
	w.Provider("")
	return emulatorProcess{t, w}
}

// send makes a request with a JSON body, and requires the given status.
func (e emulatorProcess) send(status int, method, path, body string) (acctest.JSON, http.Header) {
	e.t.Helper()
	request, err := http.NewRequestWithContext(e.t.Context(), method, e.w.URL+path, strings.NewReader(body))
	require.NoError(e.t, err)
	request.Header = http.Header{"Fastly-Key": {acctest.Token}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	require.NoError(e.t, err)
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(response.Body)
	require.NoError(e.t, err)
	require.Equal(e.t, status, response.StatusCode, "%s %s: %s", method, path, reply)
	if !strings.Contains(response.Header.Get("Content-Type"), "json") {
		return acctest.JSON{}, response.Header
	}
	return e.w.Parse(reply), response.Header
}

func (e emulatorProcess) get(path string) acctest.JSON {
	e.t.Helper()
	reply, _ := e.send(http.StatusOK, http.MethodGet, path, "")
	return reply
}

func TestAModuleThatHardCodesTLSConfigurationsApplies(t *testing.T) {
	const first, second = "6BJN1m42DmVgmSE7tnZCZg", "second"
	w, _ := fixture.TLSWorkspace(t)
	e := useEmulatorProcess(t, w, "--tls-configuration", first, "--tls-configuration", second+"\r\n", "--tls-configuration="+first)
	assert.Equal(t, []string{first, "Default", "Platform", second}, e.get("/tls/configurations").At("data").Each("attributes", "name"))

	config := strings.NewReplacer(
		"data.fastly_tls_configuration.platform.id", fmt.Sprintf("%q", second),
		`"A.example.com"`, fmt.Sprintf("\"a.example.com\"\nconfiguration_id = %q", first),
	).Replace(fixture.OwnCertificates) + `data "fastly_tls_configuration" "default" { default = true }` + "\n"
	w.ApplyFails(config+fixture.Subscribed(`["shop.example.com"]`, `configuration_id = "absent"`), "start the emulator with --tls-configuration absent")
	w.Apply(config + fixture.Subscribed(`["shop.example.com"]`, fmt.Sprintf("configuration_id = %q", first)))

	configurationsOf := func(path string) []string {
		return e.get(path).At("data").Each("relationships", "tls_configuration", "data", "id")
	}
	assert.Equal(t, []string{first}, configurationsOf(fixture.SubscriptionsPath))
	assert.ElementsMatch(t, []string{first, w.IDOf("data.fastly_tls_configuration.default")}, configurationsOf("/tls/activations"))
	assert.Equal(t, second, e.get("/tls/bulk/certificates").Text("data", "0", "relationships", "tls_configurations", "data", "0", "id"))
}

// The requests are those that the official provider 5.17.0 is reported to send. That provider itself is not run.
func TestTheEmulatorServesTheRoutesOfOfficial5Releases(t *testing.T) {
	w := acctest.New(t)
	e := useEmulatorProcess(t, w)
	w.ApplyOnly(`
		resource "fastly_service_vcl" "x" {
		  name = "www"
		  domain { name = "www.example.com" }
		  backend {
		    name    = "origin"
		    address = "origin.example.com"
		    shield  = "amsterdam-nl"
		  }
		}`)
	delivery := w.IDOf("fastly_service_vcl.x")
	compute, _ := e.send(http.StatusOK, http.MethodPost, "/service", `{"name":"app","type":"wasm"}`)

	firewalls, header := e.send(http.StatusOK, http.MethodGet, "/waf/firewalls?filter[service_id]="+delivery+"&filter[service_version_number]=1", "")
	assert.Equal(t, "application/vnd.api+json", header.Get("Content-Type"))
	assert.Equal(t, []string{"data", "links", "meta"}, firewalls.Keys())
	assert.Equal(t, []any{}, firewalls.At("data").Value)
	assert.Nil(t, firewalls.At("links", "next").Value)
	assert.Equal(t, []string{"current_page", "per_page", "record_count", "total_pages"}, firewalls.At("meta").Keys())

	for product, service := range map[string]string{
		"bot_management": delivery, "brotli_compression": delivery, "domain_inspector": delivery, "image_optimizer": delivery,
		"log_explorer_insights": delivery, "origin_inspector": delivery, "websockets": delivery, "fanout": compute.Text("id"),
	} {
		path, current := "/enabled-products/"+product+"/services/"+service, "/enabled-products/v1/"+product+"/services/"+service
		off, _ := e.send(http.StatusBadRequest, http.MethodGet, path, "")
		assert.Equal(t, "no product on service", off.Text("title"))
		e.send(http.StatusNoContent, http.MethodDelete, path, "")

		enabled, _ := e.send(http.StatusOK, http.MethodPut, path, fmt.Sprintf(`{"ProductID":8,"ServiceID":%q}`, service))
		assert.Equal(t, object{
			"product": object{"id": product, "object": "product"}, "service": object{"id": service, "object": "service"}, "_links": object{"self": path},
		}, enabled.Value)
		assert.Equal(t, enabled, e.get(path))
		assert.Equal(t, product, e.get(current).Text("product", "id"), "later releases and this provider see the same product")

		e.send(http.StatusNoContent, http.MethodDelete, path, "")
		e.send(http.StatusBadRequest, http.MethodGet, current, "")
	}
	e.send(http.StatusNotFound, http.MethodPut, "/enabled-products/ngwaf/services/"+delivery, "{}")
}
