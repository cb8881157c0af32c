package e2e

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/emulator"
)

// madeInTheUI is a service whose version 1 is a draft with a domain.
func madeInTheUI(w *acctest.Workspace, name, wireType string) remote {
	r := remote{w, w.Do("POST", "/service", "name", name, "type", wireType).Text("id")}
	w.Do("POST", r.path("1")+"/domain", "name", strings.ToLower(r.id)+"."+w.Domain)
	return r
}

// invoke runs one of the three actions on a version.
func (r remote) invoke(verb string, version int, more ...string) acctest.Result {
	r.Config(fmt.Sprintf(`
action "fastly_service_version_%s" "it" {
  config {
    service_id = %q
    version    = %d
    %s
  }
}`, verb, r.id, version, strings.Join(more, "\n")))
	return r.Run("apply", "-auto-approve", "-invoke=action.fastly_service_version_"+verb+".it")
}

func TestVersionActions(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	w.NeedsTerraform("1.14.0")
	r := madeInTheUI(w, "www", "vcl")

	first := r.invoke("activate", 1).Text()
	assert.Contains(t, first, "Activated version 1 of service "+r.id)
	assert.Contains(t, first, "Fastly has warnings about version 1", "it has no backend")
	assert.Equal(t, "1", r.active())

	assert.Contains(t, r.invoke("clone", 1).Text(), "to version 2.")
	assert.Contains(t, r.invoke("stage", 2).Text(), "Staged version 2")
	assert.Equal(t, "2", r.details().Text("environments", "staging", "active_version"))
	assert.Equal(t, "1", r.active())

	w.Do("PUT", r.path("2")+"/activate")
	assert.Contains(t, r.invoke("activate", 1).Text(), "back from version 2 to version 1")
	assert.Equal(t, "1", r.active())
	assert.Equal(t, 2, r.versions())

	w.Emulator().ResetRequests()
	assert.Contains(t, r.invoke("activate", 1).Text(), "already active")
	assert.Empty(t, w.Writes())
}

func TestVersionActionsStopBeforeAnyWrite(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	w.NeedsTerraform("1.14.0")
	r := madeInTheUI(w, "www", "vcl")
	w.Do("POST", r.path("1")+"/snippet", "name", "broken", "type", "recv", "dynamic", "0", "content", "if (true) {")
	for _, refused := range []struct {
		of      remote
		verb    string
		version int
		phrase  string
	}{
		{r, "activate", 1, "version 1 did not validate"},
		{r, "stage", 1, "version 1 did not validate"},
		{r, "clone", 0, "has no version 0: give one from 1 to 1"},
		{remote{w, ""}, "clone", 1, "service_id is empty"},
	} {
		result := refused.of.invoke(refused.verb, refused.version)
		assert.Equal(t, 1, result.Status)
		assert.Contains(t, result.Text(), refused.phrase)
	}
	assert.Empty(t, w.Writes())
}

func TestARefusedActionReportsNoSuccess(t *testing.T) {
	w := acctest.New(t)
	w.NeedsTerraform("1.14.0")
	w.Emulator().Inject(func(request emulator.Request) *emulator.Fault {
		if request.IsWrite() {
			return &emulator.Fault{Status: http.StatusForbidden}
		}
		return nil
	})
	r := madeInTheUI(w, "www", "vcl")
	result := r.invoke("activate", 1)
	assert.Equal(t, 1, result.Status)
	assert.Contains(t, result.Text(), "Activating the version failed")
	assert.NotContains(t, result.Text(), "Activated version")
	assert.Empty(t, r.active())
}

func TestExamplesOfActionsAndLists(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	w.NeedsTerraform("1.14.0")
	w.ApplyOnly(site(origin) + `variable "service_version" { default = 2 }`)
	r := remoteOf(w, www)
	copyIn := func(name, example string) {
		content, err := os.ReadFile("../../../examples/" + example)
		require.NoError(t, err)
		w.Write(name, string(content))
	}
	w.Emulator().ResetRequests()
	for _, address := range []string{"fastly_service_version_clone.active", "fastly_service_version_stage.pinned", "fastly_purge.catalog", "fastly_service_version_activate.pinned"} {
		actionType, _, _ := strings.Cut(address, ".")
		copyIn("action.tf", "actions/"+actionType+"/action.tf")
		w.Must("apply", "-auto-approve", "-invoke=action."+address)
	}
	assert.Equal(t, []string{
		"PUT " + r.path("1") + "/clone", "PUT " + r.path("2") + "/activate/staging", "POST /service/" + r.id + "/purge", "PUT " + r.path("2") + "/activate",
	}, w.Writes())

	copyIn("find.tfquery.hcl", "list-resources/fastly_service/list-resource.tfquery.hcl")
	assert.Contains(t, w.Must("query").Text(), "service_id="+r.id)
}
