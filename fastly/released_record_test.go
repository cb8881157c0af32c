//go:build record

package fastly

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

// TestRecordRelease writes the file that released_schema_test.go reads. scripts/record-release.sh runs it.
func TestRecordRelease(t *testing.T) {
	encoded, err := json.Marshal(describeInterface(t))
	require.NoError(t, err)
	// A line for each attribute keeps the file short enough to read.
	encoded = regexp.MustCompile(`([{,])("\w+":\{)`).ReplaceAll(encoded, []byte("$1\n$2"))
	require.NoError(t, os.MkdirAll(releasedDir, 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(releasedDir, os.Getenv("RELEASE")+".json"), append(encoded, '\n'), 0o644))
}
