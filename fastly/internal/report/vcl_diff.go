package report

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// unified returns the hunks of a unified diff, without its two lines of file names.
func unified(before, after string) []string {
	lines := strings.Split(strings.TrimSuffix(udiff.Unified("", "", before, after), "\n"), "\n")
	return lines[min(2, len(lines)):]
}

func countLines(before, after string) (added, removed int) {
	for _, line := range unified(before, after) {
		if strings.HasPrefix(line, "+") {
			added++
		} else if strings.HasPrefix(line, "-") {
			removed++
		}
	}
	return added, removed
}

func diffLines(before, after string) (lines []string) {
	hunks := unified(before, after)
	for _, line := range hunks[:min(len(hunks), maxDiffLines)] {
		lines = append(lines, "    "+line)
	}
	if len(hunks) > maxDiffLines {
		lines = append(lines, "    and "+plural(len(hunks)-maxDiffLines, "more line"))
	}
	return lines
}
