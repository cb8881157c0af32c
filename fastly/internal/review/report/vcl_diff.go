package report

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// unified returns the hunks of a unified diff, without its two lines of file names. It says that a last newline is missing
// only where that is the difference.
func unified(before, after string) []string {
	lines := strings.Split(strings.TrimSuffix(udiff.Unified("", "", before, after), "\n"), "\n")
	lines = lines[min(2, len(lines)):]
	if before == "" || after == "" || strings.HasSuffix(before, "\n") == strings.HasSuffix(after, "\n") {
		return slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, `\`) })
	}
	return lines
}

// withoutOldLines leaves one line in place of each run of removed ones. The lines of context are in the new text too.
func withoutOldLines(diff []string) []string {
	const removed = "-" + oldTextHidden
	for i, line := range diff {
		if strings.HasPrefix(line, "-") {
			diff[i] = removed
		}
	}
	return slices.CompactFunc(diff, func(a, b string) bool { return a == removed && b == removed })
}

func countLines(before, after string) *LineCounts {
	var counts LineCounts
	for _, line := range unified(before, after) {
		if strings.HasPrefix(line, "+") {
			counts.Added++
		} else if strings.HasPrefix(line, "-") {
			counts.Removed++
		}
	}
	return &counts
}
