//go:build unix

package bench

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/emulator"
)

// benchWorkspace is a workspace in which Terraform starts a provider's binary, whose use of the machine can be measured.
type benchWorkspace struct {
	*acctest.Workspace
	b *testing.B
	// standIn is the root package's test binary, which is both the baseline and the meter. See bench_baseline_test.go there.
	standIn, provider string
}

// newBenchWorkspace uses the baseline, or else the built provider. BENCH_BINARY names another build to use in its place.
func newBenchWorkspace(b *testing.B, options emulator.Options, baseline bool) benchWorkspace {
	w := benchWorkspace{Workspace: acctest.On(b, emulator.New(options)), b: b, standIn: filepath.Join(b.TempDir(), "terraform-provider-fastly")}
	output, err := exec.CommandContext(b.Context(), "go", "test", "-c", "-o", w.standIn, acctest.InRepository("fastly")).CombinedOutput()
	require.NoError(b, err, "%s", output)
	if w.provider = w.standIn; !baseline {
		w.provider = cmp.Or(os.Getenv("BENCH_BINARY"), w.UseBinary())
	}
	w.UseFolder(filepath.Dir(w.provider))
	return w
}

// usage is what one Terraform command took, and what all the provider's processes used in it.
type usage struct {
	elapsed, cpu time.Duration
	peakBytes    int64
}

// meter runs a command with the meter between Terraform and the provider.
func (w benchWorkspace) meter(command func()) (used usage) {
	w.UseFolder(filepath.Dir(w.standIn))
	w.Env = []string{"BENCH_METERED=" + w.provider}
	start := time.Now()
	command()
	used.elapsed = time.Since(start)
	w.UseFolder(filepath.Dir(w.provider))
	w.Env = nil

	files, err := filepath.Glob(filepath.Join(w.Dir, "usage.*"))
	require.NoError(w.b, err)
	require.NotEmpty(w.b, files)
	for _, file := range files {
		var cpu time.Duration
		var peak int64
		_, err := fmt.Sscan(w.Read(filepath.Base(file)), &cpu, &peak)
		require.NoError(w.b, err)
		require.NoError(w.b, os.Remove(file))
		if runtime.GOOS != "darwin" {
			peak *= 1024
		}
		used.cpu, used.peakBytes = used.cpu+cpu, max(used.peakBytes, peak)
	}
	return used
}
