package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// releasedDir has a file for each release, which holds what describeCommands returned for that release.
const releasedDir = "testdata/released"

// describeCommands returns a line for each command, and a line for each flag with its type and default.
func describeCommands(command *cobra.Command) (lines []string) {
	command.InitDefaultVersionFlag()
	lines = []string{command.CommandPath()}
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		lines = append(lines, command.CommandPath()+" --"+flag.Name+" "+flag.Value.Type()+" "+flag.DefValue)
	})
	for _, subcommand := range command.Commands() {
		lines = append(lines, describeCommands(subcommand)...)
	}
	return lines
}

func TestNoReleasedSubcommandOrFlagHasChanged(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(releasedDir, "*.txt"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		released, err := os.ReadFile(file)
		require.NoError(t, err)
		assert.Subset(t, describeCommands(command("1.2.3")), strings.Split(strings.TrimSpace(string(released)), "\n"), file)
	}
}
