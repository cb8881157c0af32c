package contents

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/purge"
)

func (c containers) purgeConfig(name, body string) string {
	return fmt.Sprintf("resource \"fastly_purge\" %q {\n service_id = %q\n%s\n}\n", name, c.Service, body)
}

func TestPurgeFollowsItsArguments(t *testing.T) {
	c := newContainers(acctest.New(t))
	config := func(release int) string {
		return c.purgeConfig("all", "all = true") + c.purgeConfig("keys", `keys = [for n in range(257) : "${terraform_data.prefix.output}/${n}"]`+
			fmt.Sprintf("\ntriggers = { release = %d }", release)) + `resource "terraform_data" "prefix" { input = "page" }`
	}
	byKeys := "POST /service/" + c.Service + "/purge"
	c.Apply(config(1))
	assert.ElementsMatch(t, []string{byKeys, byKeys, byKeys + "_all"}, c.Writes())

	c.refuseSecondWrite()
	c.ApplyFails(config(2), "no room")
	c.Emulator().ResetRequests()
	c.ApplyOnly(config(2))
	assert.Equal(t, []int{256, 1}, func() (sizes []int) {
		for _, request := range c.Emulator().Requests() {
			sizes = append(sizes, len(c.Parse([]byte(request.Body)).At("surrogate_keys").Items()))
		}
		return sizes
	}())

	c.Emulator().ResetRequests()
	c.Destroy()
	assert.Empty(t, c.Emulator().Requests())
}

func TestBadPurgesAreRefusedInThePlan(t *testing.T) {
	c := newContainers(acctest.New(t))
	refused := c.PlanFails(
		c.purgeConfig("none", "")+c.purgeConfig("blank", `keys = ["", null]`)+c.purgeConfig("both", "all = true\nkeys = [\"a\"]")+c.purgeConfig("soft", "all = true\nsoft = true")+
			c.purgeConfig("spaced", `keys = ["a b"]`)+c.purgeConfig("long", fmt.Sprintf("keys = [%q]", strings.Repeat("k", 1025)))+
			c.purgeConfig("relative", `urls = ["/index.html"]`)+c.purgeConfig("dots", `urls = ["www.example.com/%2e%2e/../service"]`),
		"cannot be combined with keys or urls: remove either all, or keys and urls", "cannot be soft", "keys[0] holds white space", "has 1025 bytes",
		"urls[0] is not a URL with a host", "has a . or .. segment",
	)
	assert.Equal(t, 2, strings.Count(refused.Text(), "the purge has no target: give keys or urls, or set all = true"))
}

func TestPurgeSendsTextAsText(t *testing.T) {
	server := emulator.New(emulator.Options{})
	c := newContainers(acctest.On(t, server))
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "1", r.Header.Get("Fastly-Soft-Purge"))
		server.ServeHTTP(w, r)
	}))
	defer listener.Close()
	client, err := api.New(api.Config{BaseURL: listener.URL, Token: acctest.Token})
	require.NoError(t, err)

	require.NoError(t, purge.Purge{Service: c.Service, Soft: true, Keys: []string{"a/b%\r", "a/b%", ""}, URLs: []string{
		"HTTPS://WWW.Example.com/a%2Fb/café 100%?z=1&a=b c#top", "bücher.example\n", "http://example.com?q",
	}}.Send(t.Context(), client))
	var sent []string
	for _, request := range server.Requests() {
		sent = append(sent, strings.TrimSpace(request.Path+" "+request.Query+request.Body))
	}
	assert.Equal(t, []string{
		"/service/" + c.Service + `/purge {"surrogate_keys":["a/b%"]}`,
		"/purge/www.example.com/a%2Fb/caf%C3%A9%20100%25 z=1&a=b%20c", "/purge/xn--bcher-kva.example/", "/purge/example.com/ q",
	}, sent)
}
