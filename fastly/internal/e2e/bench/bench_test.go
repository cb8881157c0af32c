//go:build unix

package bench

import (
	"fmt"
	"slices"
	"testing"
)

// workload is one feature with one shape of input.
type workload struct {
	name         string
	small, large int
	unit         string // This is what the size counts.
	// script makes the input, and takes a measurement for each step.
	script func(*run)
}

func (load workload) tenth() int { return (load.large + 5) / 10 }

var workloads = slices.Concat(resourceWorkloads, functionWorkloads, subcommandWorkloads)

// choice says how to run a workload.
type choice struct {
	workload string
	size     int
	latency  bool
	// only has the steps to measure, or is empty for all of them.
	only []string
	// noBaseline has the steps for which the baseline is left out, to save its time.
	noBaseline []string
}

// BenchmarkPublished gives the table in fastly/BENCHMARKS.md.
func BenchmarkPublished(b *testing.B) {
	daily, change := []string{emptyPlan, oneChange}, []string{oneChange}
	runAll(b, 3, []choice{
		{workload: "backends", size: 10, only: daily},
		{workload: "backends", size: 10, only: daily, latency: true},
		{workload: "backends", size: 100, only: daily},
		{workload: "backends", size: 500, only: change, noBaseline: change},
		{workload: "domain-blocks", size: 2000, only: daily, noBaseline: change},
		{workload: "domain-list", size: 2000, only: change},
		{workload: "services", size: 200, only: []string{emptyPlan}},
		{workload: "dictionary", size: 10_000, only: daily},
		{workload: "acl-map", size: 10_000, only: change},
		{workload: "acl-blocks", size: 1000, only: change, noBaseline: change},
		{workload: "summary-items", size: 25_000},
		{workload: "check", size: 10_000},
		{workload: "export", size: 20, latency: true},
	})
}

// BenchmarkQuick takes every step once, on the small input, to show that the benchmark works. One workload has the baseline.
func BenchmarkQuick(b *testing.B) {
	var choices []choice
	for i, load := range workloads {
		choices = append(choices, choice{workload: load.name, size: load.small})
		if i > 0 {
			choices[i].noBaseline = terraformSteps
		}
	}
	runAll(b, 1, choices)
}

// BenchmarkAll runs every workload at both sizes, without and with the API's latency. It also runs a tenth of the large size, to show the growth.
func BenchmarkAll(b *testing.B) {
	var choices []choice
	for _, load := range workloads {
		for _, size := range []int{load.small, load.large} {
			choices = append(choices, choice{workload: load.name, size: size}, choice{workload: load.name, size: size, latency: true})
		}
		if load.tenth() != load.small {
			choices = append(choices, choice{workload: load.name, size: load.tenth(), noBaseline: terraformSteps})
		}
	}
	runAll(b, 3, choices)
}

// runAll runs each choice under a name such as backends,large,latency, and prints the table, the ranking and the growth.
func runAll(b *testing.B, repeats int, choices []choice) {
	var rows []row
	for _, chosen := range choices {
		load := workloads[slices.IndexFunc(workloads, func(load workload) bool { return load.name == chosen.workload })]
		size, pace := fmt.Sprint(chosen.size), "instant"
		switch chosen.size {
		case load.small:
			size = "small"
		case load.large:
			size = "large"
		case load.tenth():
			size = "tenth"
		}
		input := fmt.Sprint(withCommas(chosen.size), " ", load.unit)
		if chosen.latency {
			pace, input = "latency", input+", with `--latency`"
		}
		b.Run(load.name+","+size+","+pace, func(b *testing.B) {
			load.script(newRun(b, chosen, repeats, func(measured row) {
				measured.input, measured.workload = input, load.name
				measured.isLarge, measured.isTenth = chosen.size == load.large, chosen.size == load.tenth()
				rows = append(rows, measured)
			}))
		})
	}
	fmt.Print("\n", table(rows), "\nFurthest from the floor first:\n\n", ranking(rows), "\n", growth(rows))
}
