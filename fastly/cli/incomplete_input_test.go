package cli

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func savedAs(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestCheckRefusesAnEmptyFileThatMayBeAPlan(t *testing.T) {
	assert.ErrorContains(t, execute(t.Context(), io.Discard, "check", savedAs(t, "plan.out", "")), "is empty")
	assert.NoError(t, execute(t.Context(), io.Discard, "check", savedAs(t, "main.vcl", "")))
	assert.NoError(t, execute(t.Context(), io.Discard, "check", "--snippet", "recv", savedAs(t, "rules.txt", "")))
}

func TestTheGateDoesNotPassALogThatIsCutOff(t *testing.T) {
	const start, failure = `{"@level":"info"}` + "\n", `{"@level":"error","diagnostic":{"severity":"error","summary":"Invalid"}}` + "\n"
	plan := savedAs(t, "plan.json", `{"format_version":"1.2","planned_values":{},"configuration":{"root_module":{}}}`)
	judge := func(log string) error {
		return execute(t.Context(), io.Discard, "summary", "--fail-on", "default", "--plan-log", savedAs(t, "plan.log", log), plan)
	}
	const counts = `{"@level":"info","type":"change_summary"}` + "\n"
	assert.NoError(t, judge(start+counts+`A wrapper printed "@level".`))
	for _, log := range []string{"", start, start + failure[:40], start + counts + failure[:40], start + counts + failure[:4]} {
		assert.ErrorContains(t, judge(log), "is not the whole output", log)
	}
	assert.ErrorIs(t, judge(start+failure+failure[:40]), errGateStops)
}

func TestADirectoryIsRefusedBeforeItIsRead(t *testing.T) {
	assert.ErrorContains(t, execute(t.Context(), io.Discard, "affected", t.TempDir()), "is a directory, not a file")
}
