//go:build unix

package bench

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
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
		body := site.OnPort(1 + turn)
		for i := 1; i < count; i++ {
			body += site.Block(kind, fmt.Sprintf("n%d.example.com", i), arguments)
		}
		return site.Config(body)
	}
}

func items(count int) func(*acctest.Workspace, int) string {
	return func(_ *acctest.Workspace, turn int) string {
		var entries strings.Builder
		for i := 1; i < count; i++ {
			fmt.Fprintf(&entries, "key%d = \"value\"\n", i)
		}
		return site.Config(site.Block("dictionary", "d", "")) + fmt.Sprintf(`resource "fastly_service_dictionary_items" "d" {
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

func services(count int) func(*acctest.Workspace, int) string {
	return func(_ *acctest.Workspace, turn int) string {
		return fmt.Sprintf(`resource "fastly_service" "many" {
			count = %d
			name  = "s${count.index}"
			domain { name = "s${count.index}.example.com" }
			%s}`, count, site.Block("backend", "origin", fmt.Sprintf(`address = "a"; port = count.index == 0 ? %d : 80`, 1+turn)))
	}
}

var workloads = []workload{
	{name: "10 backends", config: repeated(10, "backend", `address = "a.example.net"`)},
	{name: "50 backends", config: repeated(50, "backend", `address = "a.example.net"`)},
	{name: "100 backends", config: repeated(100, "backend", `address = "a.example.net"`)},
	{name: "500 backends", config: repeated(500, "backend", `address = "a.example.net"`)},
	{name: "200 domains", config: repeated(200, "domain", "")},
	{name: "2000 domains", config: repeated(2000, "domain", "")},
	{name: "2000 domains in a list", config: func(_ *acctest.Workspace, turn int) string {
		return site.Config(site.OnPort(1+turn) + site.DomainList(site.NumberedDomains(1999)...))
	}},
	{name: "1 MB of VCL", config: func(w *acctest.Workspace, turn int) string {
		w.Write("main.vcl", strings.Repeat("# forty bytes of comment on every line.\n", 25_000))
		return site.Config(site.OnPort(1+turn) + site.Block("vcl", "main", `main = true; content = file("main.vcl")`))
	}},
	{name: "20 services", config: services(20)},
	{name: "50 services", config: services(50)},
	{name: "200 services", config: services(200)},
	{name: "2500 items", config: items(2500)},
	{name: "25000 items", config: items(25_000)},
	{name: "10 backends with latency", config: repeated(10, "backend", `address = "a.example.net"`), latency: true, oursOnly: true},
	{name: "100 MB package", oursOnly: true, config: func(w *acctest.Workspace, _ int) string {
		code := make([]byte, 99_900_000)
		_, _ = rand.Read(code)
		return site.Config(fmt.Sprintf("type = \"compute\"\npackage { filename = %q }", w.Package("app.tar.gz", string(code))))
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
	for _, load := range slices.Concat(workloads, aclWorkloads) {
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
	w := newBenchWorkspace(b, emulator.Options{Latency: load.latency}, baseline)
	turn := 0
	change := func() { w.Config(load.config(w.Workspace, turn)); turn++ }
	apply := func() { w.Must("apply", "-auto-approve") }
	change()
	apply()
	m.plan = median(func() {}, func() { w.RequireEmptyPlan() })
	change()
	used := w.meter(apply)
	m.apply, m.cpu, m.peakBytes = used.elapsed, used.cpu, used.peakBytes
	// The meter's own launches are lost in a slow apply, but would show in a fast one.
	if m.apply < timeForRuns {
		m.apply = median(change, apply)
	}
	return m
}

// BenchmarkFleet measures the provider's own share of an empty plan: its CPU time and its peak memory.
// It also measures a launch that only serves the schema.
func BenchmarkFleet(b *testing.B) {
	for _, count := range []int{20, 200} {
		b.Run(fmt.Sprint(count, " services"), func(b *testing.B) {
			w := newBenchWorkspace(b, emulator.Options{}, false)
			w.Config(services(count)(w.Workspace, 0))
			w.Must("apply", "-auto-approve")
			plans, schemas := make([]usage, timedRuns), make([]usage, timedRuns)
			for i := range timedRuns {
				plans[i] = w.meter(func() { w.RequireEmptyPlan() })
				schemas[i] = w.meter(func() { w.Must("providers", "schema", "-json") })
			}
			middle := func(all []usage) usage {
				return slices.SortedFunc(slices.Values(all), func(a, b usage) int { return cmp.Compare(a.cpu, b.cpu) })[timedRuns/2]
			}
			b.ReportMetric(middle(plans).cpu.Seconds(), "plan-CPU-s")
			b.ReportMetric(float64(middle(plans).peakBytes)/1e6, "peak-MB")
			b.ReportMetric(middle(schemas).cpu.Seconds(), "launch-CPU-s")
		})
	}
}

const (
	timedRuns   = 5
	timeForRuns = 15 * time.Second
)

// median returns the median time of several runs. No run starts after timeForRuns.
func median(prepare, run func()) time.Duration {
	var times []time.Duration
	for began := time.Now(); len(times) < timedRuns && time.Since(began) < timeForRuns; {
		prepare()
		start := time.Now()
		run()
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	return times[len(times)/2]
}
