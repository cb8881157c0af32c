package pinned

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/emulator"
)

// invoke runs one of the three actions on a version.
func invoke(r site.Remote, verb string, version int, more ...string) acctest.Result {
	r.Config(fmt.Sprintf(`
action "fastly_service_version_%s" "it" {
  config {
    service_id = %q
    version    = %d
    %s
  }
}`, verb, r.ID, version, strings.Join(more, "\n")))
	return r.Run("apply", "-auto-approve", "-invoke=action.fastly_service_version_"+verb+".it")
}

func TestVersionActions(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	w.NeedsTerraform("1.14.0")
	r := site.MadeInTheUI(w, "www", "vcl")

	first := invoke(r, "activate", 1).Text()
	assert.Contains(t, first, "Activated version 1 of service "+r.ID)
	assert.Contains(t, first, "Fastly has warnings about version 1", "it has no backend")
	assert.Equal(t, "1", r.Active())

	assert.Contains(t, invoke(r, "clone", 1).Text(), "to version 2.")
	assert.Contains(t, invoke(r, "stage", 2).Text(), "Staged version 2")
	assert.Equal(t, "2", r.Details().Text("environments", "staging", "active_version"))
	assert.Equal(t, "1", r.Active())

	w.Do("PUT", r.Path("2")+"/activate")
	assert.Contains(t, invoke(r, "activate", 1).Text(), "back from version 2 to version 1")
	assert.Equal(t, "1", r.Active())
	assert.Equal(t, 2, r.Versions())

	w.Emulator().ResetRequests()
	assert.Contains(t, invoke(r, "activate", 1).Text(), "already active")
	assert.Empty(t, w.Writes())
}

func TestVersionActionsStopBeforeAnyWrite(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	w.NeedsTerraform("1.14.0")
	r := site.MadeInTheUI(w, "www", "vcl")
	w.Do("POST", r.Path("1")+"/snippet", "name", "broken", "type", "recv", "dynamic", "0", "content", "if (true) {")
	for _, refused := range []struct {
		of      site.Remote
		verb    string
		version int
		phrase  string
	}{
		{r, "activate", 1, "version 1 did not validate"},
		{r, "stage", 1, "version 1 did not validate"},
		{r, "clone", 0, "has no version 0: give one from 1 to 1"},
		{site.ByID(w, ""), "clone", 1, "service_id is empty"},
	} {
		result := invoke(refused.of, refused.verb, refused.version)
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
	r := site.MadeInTheUI(w, "www", "vcl")
	result := invoke(r, "activate", 1)
	assert.Equal(t, 1, result.Status)
	assert.Contains(t, result.Text(), "Activating the version failed")
	assert.NotContains(t, result.Text(), "Activated version")
	assert.Empty(t, r.Active())
}
