package testenv

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// recorder notes how a test would have ended, where a real testing.T would end this test too.
type recorder struct {
	testing.TB
	outcome string
}

func (r *recorder) Skipf(string, ...any)  { r.outcome = "skipped"; runtime.Goexit() }
func (r *recorder) Fatalf(string, ...any) { r.outcome = "failed"; runtime.Goexit() }

func TestAMissingReferenceFolderFailsWhereSkipsAreForbidden(t *testing.T) {
	present := t.TempDir()
	for _, c := range []struct{ dir, noSkips, outcome string }{
		{"", "", "skipped"},
		{"", "1", "failed"},
		{present + "/missing", "", "failed"},
		{noReference, "1", "skipped"},
		{present, "1", "ran"},
	} {
		t.Setenv(referenceVariable, c.dir)
		t.Setenv(noSkipsVariable, c.noSkips)
		test := &recorder{TB: t, outcome: "ran"}
		var running sync.WaitGroup
		running.Go(func() { ReferenceDir(test) })
		running.Wait()
		assert.Equal(t, c.outcome, test.outcome, "%+v", c)
	}
}

// A file named *_bulk_test.go repeats one check over hundreds of cases, and the race detector would triple its time.
// The constraint keeps it out of make race, and the name tells a reader so.
func TestBulkFilesHaveBothTheNameAndTheConstraint(t *testing.T) {
	bulk := 0
	require.NoError(t, filepath.WalkDir("../../..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		firstLine, _, _ := strings.Cut(string(source), "\n")
		named := strings.HasSuffix(path, "_bulk_test.go")
		assert.Equal(t, named, strings.HasPrefix(firstLine, "//go:build") && strings.Contains(firstLine, "!race"), path)
		if named {
			bulk++
		}
		return err
	}))
	assert.Positive(t, bulk)
}
