package catalog

import (
	"slices"
	"strings"
)

// PlaceholderPrefix starts each text that stands for one that may be a secret, as in the state that a failed apply leaves.
const PlaceholderPrefix = "(hidden by the provider: "

// HasPlaceholder reports whether a text is a placeholder, or was put together from one.
func HasPlaceholder(text string) bool { return strings.Contains(text, PlaceholderPrefix) }

// HasPlaceholder reports whether the value's text, or an element of its list, has a placeholder.
func (v Value) HasPlaceholder() bool {
	return HasPlaceholder(v.Text) || slices.ContainsFunc(v.List, HasPlaceholder)
}
