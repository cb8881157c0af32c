package examples

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

// fastlyCLI makes the one call that "fastly service version VERB --service-id ID --version VERSION" stands for.
const fastlyCLI = `#!/usr/bin/env bash
set -euo pipefail
call() { curl --silent --fail --noproxy '*' --header "Fastly-Key: $FASTLY_API_KEY" --request "$1" "$FASTLY_API_URL/service/$2"; }
version=$7
[[ $version != active ]] || version=$(call GET "$5/details" | jq .active_version.number)
call PUT "$5/version/$version/$3"
`

func TestExamplesOrchestrationWithActions(t *testing.T) {
	w := acctest.New(t)
	w.NeedsTerraform("1.14.0")
	orchestrate(t, w, "orchestration-actions")
}

func TestExamplesOrchestrationWithTheFastlyCLI(t *testing.T) {
	w := acctest.New(t)
	w.Write("tools/fastly", fastlyCLI)
	require.NoError(t, os.Chmod(filepath.Join(w.Dir, "tools/fastly"), 0o700))
	w.Env = []string{"PATH=" + filepath.Join(w.Dir, "tools") + string(os.PathListSeparator) + os.Getenv("PATH")}
	orchestrate(t, w, "orchestration-cli")
}

// orchestrate releases both services of an example, and then a change to one.
func orchestrate(t *testing.T, w *acctest.Workspace, example string) {
	require.NoError(t, os.Remove(filepath.Join(w.Dir, "provider.tf")))
	require.NoError(t, os.CopyFS(w.Dir, os.DirFS(acctest.InRepository("examples", example))))
	w.Env = append(w.Env, "PROVIDER="+w.UseBinary())
	w.Must("get")
	step := func(name string) (writes []string) {
		w.Emulator().ResetRequests()
		result := w.RunScript("pipeline.sh", name)
		require.Zero(t, result.Status, result.Output)
		return w.Writes()
	}

	assert.Empty(t, step("prepare"))
	first := step("release")
	site, other := site.ByID(w, w.Get("/service").Text("www", "id")), site.ByID(w, w.Get("/service").Text("api", "id"))
	assert.Equal(t, []string{"PUT " + other.Path("1") + "/activate", "PUT " + site.Path("1") + "/activate"}, first[len(first)-2:])

	w.Config(strings.Replace(w.Read("main.tf"), "www-origin", "new-origin", 1))
	assert.Equal(t, []string{"PUT " + site.Path("1") + "/clone"}, step("prepare"))
	assert.JSONEq(t, `{"pins": {"api": 1, "www": 2}}`, w.Read("pins.auto.tfvars.json"))
	assert.Equal(t, "www-origin.example.com", site.Live("backend").Text("origin", "address"))

	assert.Equal(t, []string{"PUT " + site.Path("2") + "/backend/origin", "PUT " + site.Path("2") + "/activate"}, step("release"))
	assert.Equal(t, "new-origin.example.com", site.Live("backend").Text("origin", "address"))
	assert.Equal(t, 1, other.Versions())

	assert.Contains(t, w.Destroy().Text(), "An object cannot be removed from a locked version")
	assert.Empty(t, w.Get("/service").Items())
}
