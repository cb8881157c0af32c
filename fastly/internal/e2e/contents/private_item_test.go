package contents

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/emulator"
)

func TestPrivateDictionaryItem(t *testing.T) {
	c := newContainers(acctest.New(t))
	c.NeedsTerraform("1.11.0")
	draft := "/service/" + c.Service + "/version/1/dictionary"
	first := c.Do("POST", draft, "name", "first", "write_only", "1").Text("id")
	second := c.Do("POST", draft, "name", "second", "write_only", "1").Text("id")
	count := func(id string) string { return c.Get(draft + "/" + id + "/info").Text("item_count") }
	config := func(dictionary, key string, version int) string {
		c.Env = []string{fmt.Sprint("TF_VAR_value=hush-", version)}
		return fmt.Sprintf(`
			variable "value" { ephemeral = true }
			resource "fastly_service_private_dictionary_item" "x" {
			  service_id = %q
			  dictionary_id = %q
			  key = %q
			  value_wo = var.value
			  value_wo_version = %d
			}
		`, c.Service, dictionary, key, version)
	}
	sent := func() (bodies string) {
		for _, request := range c.Emulator().Requests() {
			bodies += request.Body
		}
		c.Emulator().ResetRequests()
		return bodies
	}

	c.PlanFails(config(c.Dictionary, "a/é", 1), "the dictionary is not write-only")
	c.Config(config(first, "a/é", 1))
	c.Must("plan", "-out=saved")
	assert.NotContains(t, c.Must("show", "-json", "saved").Output, "hush")
	c.Must("apply", "saved")
	assert.JSONEq(t, `{"items": [{"op": "create", "item_key": "a/é", "item_value": "hush-1"}]}`, sent())
	assert.NotContains(t, c.Read("terraform.tfstate"), "hush")
	assert.NotContains(t, c.Must("plan").Output, "a/é", "Terraform prints the ID, so it must not hold the key")

	c.Apply(fixture.WithUnknownIDs(config(first, "a/é", 1), 1))
	assert.Empty(t, sent(), "an unknown ID that ends the same is no change")

	c.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		if r.IsWrite() {
			return &emulator.Fault{Status: http.StatusBadRequest, Body: fmt.Sprintf(`{"detail": %q}`, r.Body)}
		}
		return nil
	})
	assert.NotContains(t, c.ApplyFails(config(first, "a/é", 2), "[secret]").Output, "hush")
	c.Emulator().Inject(nil)
	sent()
	c.ApplyOnly(config(first, "a/é", 2))
	assert.Contains(t, sent(), "hush-2")

	c.ApplyOnly(config(first, "b", 2))
	bodies := sent()
	require.Contains(t, bodies, "create")
	assert.Less(t, strings.Index(bodies, "create"), strings.Index(bodies, "delete"))
	assert.Equal(t, "1", count(first))

	// The last move starts from an item that was deleted elsewhere.
	c.Do("DELETE", "/service/"+c.Service+"/dictionary/"+first+"/item/b")
	assert.Contains(t, c.ApplyOnly(config(second, "b", 2)).Text(), "The contents of the dictionary move")
	assert.Equal(t, []string{"0", "1"}, []string{count(first), count(second)})
	c.Destroy()
	assert.Equal(t, "0", count(second))
}
