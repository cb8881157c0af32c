package fastly_test

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
)

func TestAFailedExportExitsWithOneLine(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	export := exec.CommandContext(t.Context(), w.UseBinary(), "export", "neverexisted")
	export.Dir, export.Env = w.Dir, []string{"FASTLY_API_URL=" + w.URL, "FASTLY_API_TOKEN=" + acctest.Token}
	output, _ := export.CombinedOutput()
	assert.Equal(t, 1, export.ProcessState.ExitCode())
	assert.Regexp(t, `^Error: reading service neverexisted: .*check the ID.*\n$`, string(output))
}
