package apisecurity

import (
	"fmt"
	"maps"
	"unicode/utf8"
)

// merged returns a new map with the members of both.
func merged[Map ~map[string]Value, Value any](first, second Map) Map {
	both := maps.Clone(first)
	maps.Copy(both, second)
	return both
}

// atMostCharacters returns a check for crud.Validated. Unlike the SDK's, it counts characters and not bytes.
func atMostCharacters(longest int) func(string) error {
	return func(text string) error {
		if length := utf8.RuneCountInString(text); length > longest {
			return fmt.Errorf("has %d characters, but can have at most %d", length, longest)
		}
		return nil
	}
}
