//go:build unix

package e2e

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/emulator"
)

// workload is one row of the benchmark. Its configuration differs in one attribute from one turn to the next.
type workload struct {
	name     string
	config   func(w *acctest.Workspace, turn int) string
	latency  bool
	oursOnly bool // The baseline would have no comparable work to do.
}

func repeated(count int, kind, arguments string) func(*acctest.Workspace, int) string {
	return func(_ *acctest.Workspace, turn int) string {
		body := onPort(1 + turn)
		for i := 1; i < count; i++ {
			body += block(kind, fmt.Sprintf("n%d.example.com", i), arguments)
		}
		return site(body)
	}
}

func items(count int) func(*acctest.Workspace, int) string {
	return func(_ *acctest.Workspace, turn int) string {
		var entries strings.Builder
		for i := 1; i < count; i++ {
			fmt.Fprintf(&entries, "key%d = \"value\"\n", i)
		}
		return site(block("dictionary", "d", "")) + fmt.Sprintf(`resource "fastly_service_dictionary_items" "d" {
			service_id    = fastly_service.www.id
			dictionary_id = coalesce(one(fastly_service.www.dictionary).dictionary_id, "baseline")
			manage_items  = true
			items         = {
				key0 = "%d"
				%s
			}
		}`, turn, &entries)
	}
}

var workloads = []workload{
	{name: "10 backends", config: repeated(10, "backend", `address = "a.example.net"`)},
	{name: "50 backends", config: repeated(50, "backend", `address = "a.example.net"`)},
	{name: "100 backends", config: repeated(100, "backend", `address = "a.example.net"`)},
	{name: "500 backends", config: repeated(500, "backend", `address = "a.example.net"`)},
	{name: "200 domains", config: repeated(200, "domain", "")},
	{name: "2000 domains", config: repeated(2000, "domain", "")},
	{name: "1 MB of VCL", config: func(w *acctest.Workspace, turn int) string {
		w.Write("main.vcl", strings.Repeat("# forty bytes of comment on every line.\n", 25_000))
		return site(onPort(1+turn) + block("vcl", "main", `main = true; content = file("main.vcl")`))
	}},
	{name: "50 services", config: func(_ *acctest.Workspace, turn int) string {
		return fmt.Sprintf(`resource "fastly_service" "many" {
			count = 50
			name  = "s${count.index}"
			domain { name = "s${count.index}.example.com" }
			%s}`, block("backend", "origin", fmt.Sprintf(`address = "a"; port = count.index == 0 ? %d : 80`, 1+turn)))
	}},
	{name: "2500 items", config: items(2500)},
	{name: "25000 items", config: items(25_000)},
	{name: "10 backends with latency", config: repeated(10, "backend", `address = "a.example.net"`), latency: true, oursOnly: true},
	{name: "100 MB package", oursOnly: true, config: func(w *acctest.Workspace, _ int) string {
		code := make([]byte, 99_900_000)
		_, _ = rand.Read(code)
		return site(fmt.Sprintf("type = \"compute\"\npackage { filename = %q }", w.Package("app.tar.gz", string(code))))
	}},
}

type measurement struct {
	plan, apply, cpu time.Duration
	peakBytes        int64
}

// BenchmarkTerraform times the real CLI, on the built provider and on the baseline, and prints a table.
func BenchmarkTerraform(b *testing.B) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	row := func(cells ...any) { _, _ = fmt.Fprintf(table, strings.Repeat("%v\t", len(cells))+"\n", cells...) }
	seconds := func(d time.Duration) string { return map[bool]string{true: fmt.Sprintf("%.2f s", d.Seconds())}[d > 0] }
	row("", "empty plan", "baseline", "apply", "baseline", "provider CPU", "baseline", "peak memory")
	for _, load := range workloads {
		b.Run(load.name, func(b *testing.B) {
			var idle measurement
			ours := measure(b, load, false)
			if !load.oursOnly {
				idle = measure(b, load, true)
			}
			row(load.name, seconds(ours.plan), seconds(idle.plan), seconds(ours.apply), seconds(idle.apply), seconds(ours.cpu), seconds(idle.cpu), fmt.Sprint(ours.peakBytes/1e6, " MB"))
		})
	}
	require.NoError(b, table.Flush())
}

func measure(b *testing.B, load workload, baseline bool) (m measurement) {
	w := acctest.On(b, emulator.New(emulator.Options{Latency: load.latency}))
	// The root package's test binary is both the baseline and the meter. See bench_baseline_test.go there.
	standIn := filepath.Join(b.TempDir(), "terraform-provider-fastly")
	output, err := exec.CommandContext(b.Context(), "go", "test", "-c", "-o", standIn, "../..").CombinedOutput()
	require.NoError(b, err, "%s", output)
	provider := standIn
	if !baseline {
		provider = w.UseBinary()
	}
	w.UseFolder(filepath.Dir(provider))

	turn := 0
	change := func() { w.Config(load.config(w, turn)); turn++ }
	apply := func() { w.Must("apply", "-auto-approve") }
	change()
	apply()
	m.plan = median(func() {}, func() { w.RequireEmptyPlan() })
	m.apply = median(change, apply)

	// One more apply, with a meter between Terraform and the provider.
	w.UseFolder(filepath.Dir(standIn))
	w.Env = []string{"BENCH_METERED=" + provider}
	change()
	apply()
	files, err := filepath.Glob(filepath.Join(w.Dir, "usage.*"))
	require.NoError(b, err)
	require.NotEmpty(b, files)
	for _, file := range files {
		var cpu time.Duration
		var peak int64
		_, err := fmt.Sscan(w.Read(filepath.Base(file)), &cpu, &peak)
		require.NoError(b, err)
		if runtime.GOOS != "darwin" {
			peak *= 1024
		}
		m.cpu, m.peakBytes = m.cpu+cpu, max(m.peakBytes, peak)
	}
	return m
}

// median returns the median time of five runs, or of as many as start within fifteen seconds.
func median(prepare, run func()) time.Duration {
	var times []time.Duration
	for began := time.Now(); len(times) < 5 && time.Since(began) < 15*time.Second; {
		prepare()
		start := time.Now()
		run()
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	return times[len(times)/2]
}
