//go:build unix

package bench

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// row is the measurement of one step.
type row struct {
	workload, input, step string
	latency               bool
	// These say whether the size is the workload's large one, or a tenth of that.
	isLarge, isTenth bool
	usage
	// floor is the time without the provider's own work, or zero if that was not measured.
	floor time.Duration
}

func table(rows []row) string {
	var text strings.Builder
	text.WriteString("| Input | Step | Time | Floor | Provider's CPU | Peak memory | Requests | In a row |\n| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: |\n")
	for _, r := range rows {
		floor, inARow := "", ""
		// Without latency, even requests that are sent together rarely overlap.
		if r.latency {
			inARow = strconv.Itoa(r.inARow)
		}
		if r.floor > 0 {
			floor = seconds(r.floor)
		}
		fmt.Fprintf(&text, "| %s | %s | %s | %s | %s | %d MB | %s | %s |\n",
			r.input, r.step, seconds(r.elapsed), floor, seconds(r.cpu), r.peakBytes/1e6, withCommas(r.requests), inARow)
	}
	return text.String()
}

// ranking orders the rows by the time that they take beyond their floor, which is what a user could be spared.
func ranking(rows []row) string {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.floor == 0 })
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(b.elapsed-b.floor, a.elapsed-a.floor) })
	var text strings.Builder
	for _, r := range rows {
		fmt.Fprintf(&text, "%+8.2f s %6.1f times  %s: %s\n", (r.elapsed - r.floor).Seconds(), float64(r.elapsed)/float64(r.floor), r.input, r.step)
	}
	return text.String()
}

// growth compares each large input with a tenth of it, without latency. It is empty unless both were run.
func growth(rows []row) string {
	var text strings.Builder
	for _, large := range rows {
		for _, tenth := range rows {
			if large.isLarge && tenth.isTenth && !large.latency && !tenth.latency && large.workload == tenth.workload && large.step == tenth.step {
				fmt.Fprintf(&text, "%6.1f %6.1f %6.1f  %s: %s\n", float64(large.elapsed)/float64(tenth.elapsed), float64(large.cpu)/float64(tenth.cpu),
					float64(large.peakBytes)/float64(tenth.peakBytes), large.input, large.step)
			}
		}
	}
	if text.Len() == 0 {
		return ""
	}
	return "Ten times the input multiplies the time, the provider's CPU and its memory by:\n\n" + text.String() + "\n"
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }

func withCommas(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", withCommas(n/1000), n%1000)
}
