package words

import (
	"strings"

	"github.com/agext/levenshtein"
)

// maxComparedLength keeps a very long name from making the comparison slow.
const maxComparedLength = 100

// Distance counts the edits between two names, whatever their case.
func Distance(a, b string) int {
	return levenshtein.Distance(strings.ToLower(a[:min(len(a), maxComparedLength)]), strings.ToLower(b[:min(len(b), maxComparedLength)]), nil)
}

// Nearest returns the candidate that is the fewest edits from name, whatever the case, or "" if there are none.
func Nearest(name string, candidates []string) (best string) {
	least := 0
	for _, candidate := range candidates {
		if d := Distance(name, candidate); best == "" || d < least || d == least && candidate < best {
			best, least = candidate, d
		}
	}
	return best
}
