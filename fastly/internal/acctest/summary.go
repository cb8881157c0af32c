package acctest

import (
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// SavePlan plans a configuration, and returns the path of the plan in JSON format.
func (w *Workspace) SavePlan(config string) (path string) {
	w.t.Helper()
	w.Config(config)
	w.Must("plan", "-out=tfplan")
	w.Write("plan.json", w.Must("show", "-json", "tfplan").Output)
	return filepath.Join(w.Dir, "plan.json")
}

// Summary runs the subcommand on the plan that SavePlan has saved. It has no token, and no address but a closed port.
func (w *Workspace) Summary(flags ...string) string {
	w.t.Helper()
	output, err := w.Subcommand([]string{"FASTLY_API_URL=http://127.0.0.1:1"}, append([]string{"summary", "plan.json"}, flags...)...)
	require.NoError(w.t, err)
	return output
}

// SummaryWithoutSecrets returns the plain text, and checks that no format has "hunter", with which the tests start every secret.
func (w *Workspace) SummaryWithoutSecrets(flags ...string) string {
	w.t.Helper()
	text := w.Summary(flags...)
	for _, output := range []string{text, w.Summary(append(flags, "--markdown")...), w.Summary(append(flags, "--json")...)} {
		assert.NotContains(w.t, strings.ToLower(output), "hunter")
	}
	return text
}
