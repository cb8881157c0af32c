package contents

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/emulator"
)

func TestPurgeAction(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	w.NeedsTerraform("1.14.0")
	purging := func(arguments string) string {
		return site.Config(site.Origin+`
lifecycle {
  action_trigger {
    events  = [after_create]
    actions = [action.fastly_purge.it]
  }
}`) + "action \"fastly_purge\" \"it\" {\nconfig {\nservice_id = fastly_service.www.id\n" + arguments + "\n}\n}"
	}
	w.PlanFails(purging(""), "the purge has no target")
	w.ApplyOnly(purging(`keys = [for key in ["b", null, "a\r\n"] : key if fastly_service.www.id != ""]` + "\n" +
		`urls = [fastly_service.www.id == "" ? "" : "https://www.example.com/a b"]`))
	r, requests := site.At(w, site.WWW), w.Emulator().Requests()
	require.Greater(t, len(requests), 2)
	keys, url := requests[len(requests)-2], requests[len(requests)-1]
	assert.Equal(t, "/service/"+r.ID+"/purge", keys.Path)
	assert.JSONEq(t, `{"surrogate_keys": ["a", "b"]}`, keys.Body)
	assert.True(t, strings.HasSuffix(url.Path, "/www.example.com/a%20b"), url.Path)

	w.Emulator().ResetRequests()
	w.Config(purging("all = true\nsoft = true"))
	assert.Contains(t, w.Run("plan", "-invoke=action.fastly_purge.it").Text(), "all = true cannot be soft")
	w.Config(purging("all = true"))
	w.Must("apply", "-auto-approve", "-invoke=action.fastly_purge.it")
	assert.Equal(t, []string{"POST /service/" + r.ID + "/purge_all"}, w.Writes())

	w.Config(purging(`urls = ["https://www.example.com/?token=hunter"]`))
	w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		return map[bool]*emulator.Fault{true: &acctest.Refusal}[r.IsWrite()]
	})
	_, failure, failed := strings.Cut(w.Run("apply", "-auto-approve", "-invoke=action.fastly_purge.it").Text(), "Purging the cache failed")
	assert.True(t, failed)
	assert.NotContains(t, failure, "hunter")
}
