// Package words has what the messages of every other package share.
package words

import "fmt"

// Count returns a number with its noun, in the plural where that is due.
func Count(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
