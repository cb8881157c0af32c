//go:build record

package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// TestRecordRelease writes the file that released_test.go reads. scripts/record-release.sh runs it.
func TestRecordRelease(t *testing.T) {
	lines := strings.Join(describeCommands(command("1.2.3")), "\n") + "\n"
	require.NoError(t, os.MkdirAll(releasedDir, 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(releasedDir, os.Getenv("RELEASE")+".txt"), []byte(lines), 0o644))
}
