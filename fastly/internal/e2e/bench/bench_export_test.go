package bench

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/emulator"
)

// BenchmarkExport times export --all on 50 services, with Fastly's latency. BENCH_BINARY names another build to time instead.
func BenchmarkExport(b *testing.B) {
	const services = 50
	w := acctest.On(b, emulator.New(emulator.Options{Latency: true}))
	for i := range services {
		r := site.MadeInTheUI(w, fmt.Sprint("service ", i), "vcl")
		w.Do("POST", r.Path("1")+"/backend", "name", "origin", "address", "origin.example.net")
		w.Do("PUT", r.Path("1")+"/activate")
	}
	binary := cmp.Or(os.Getenv("BENCH_BINARY"), w.UseBinary())
	for b.Loop() {
		w.Emulator().ResetRequests()
		export := exec.CommandContext(b.Context(), binary, "export", "--all", "--out", b.TempDir())
		export.Env = []string{"FASTLY_API_URL=" + w.URL, "FASTLY_API_KEY=" + acctest.Token}
		output, err := export.CombinedOutput()
		require.NoError(b, err, "%s", output)
		require.Contains(b, string(output), fmt.Sprintf("Exported %d services", services))
	}
	b.ReportMetric(float64(len(w.Emulator().Requests())), "requests")
}
