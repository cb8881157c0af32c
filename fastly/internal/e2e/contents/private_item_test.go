package contents

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/emulator"
)

func TestPrivateDictionaryItem(t *testing.T) {
	c := newContainers(acctest.New(t))
	c.NeedsTerraform("1.11.0")
	draft := "/service/" + c.Service + "/version/1/dictionary"
	dictionary := c.Do("POST", draft, "name", "private", "write_only", "1").Text("id")
	config := func(version int) string {
		c.Env = []string{fmt.Sprint("TF_VAR_value=hush-", version)}
		return fmt.Sprintf(`
			variable "value" { ephemeral = true }
			resource "fastly_service_private_dictionary_item" "x" {
			  service_id = %q
			  dictionary_id = %q
			  key = "a/é"
			  value_wo = var.value
			  value_wo_version = %d
			}
		`, c.Service, dictionary, version)
	}
	sent := func() (bodies string) {
		for _, request := range c.Emulator().Requests() {
			bodies += request.Body
		}
		c.Emulator().ResetRequests()
		return bodies
	}

	c.Config(config(1))
	c.Must("plan", "-out=saved")
	assert.NotContains(t, c.Must("show", "-json", "saved").Output, "hush")
	c.Must("apply", "saved")
	assert.JSONEq(t, `{"items": [{"op": "create", "item_key": "a/é", "item_value": "hush-1"}]}`, sent())
	assert.NotContains(t, c.Read("terraform.tfstate"), "hush")
	assert.NotContains(t, c.Must("plan").Output, "a/é", "Terraform prints the ID, so it must not hold the key")

	c.Apply(fixture.WithUnknownIDs(config(1), 1))
	assert.Empty(t, sent(), "an unknown ID that ends the same is no change")

	c.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		if r.IsWrite() {
			return &emulator.Fault{Status: http.StatusBadRequest, Body: fmt.Sprintf(`{"detail": %q}`, r.Body)}
		}
		return nil
	})
	assert.NotContains(t, c.ApplyFails(config(2), "[secret]").Output, "hush")
	c.Emulator().Inject(nil)
	sent()
	c.ApplyOnly(config(2))
	assert.Contains(t, sent(), "hush-2")
	c.Destroy()
	assert.Equal(t, "0", c.Get(draft+"/"+dictionary+"/info").Text("item_count"))
}
