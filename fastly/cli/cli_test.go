package cli

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// execute runs a command line in the test's own process.
func execute(ctx context.Context, output io.Writer, arguments ...string) error {
	root := command("1.2.3")
	root.SetArgs(arguments)
	root.SetOut(output)
	return root.ExecuteContext(ctx)
}

func TestHelpAndVersion(t *testing.T) {
	for arguments, want := range map[string]string{
		"--version":       "terraform-provider-fastly version 1.2.3\n",
		"--help":          "emulator",
		"emulator --help": "--write-limit",
	} {
		var output strings.Builder
		require.NoError(t, execute(t.Context(), &output, strings.Fields(arguments)...))
		assert.Contains(t, output.String(), want)
	}
}
