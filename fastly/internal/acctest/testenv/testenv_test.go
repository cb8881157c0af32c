package testenv

import (
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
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
