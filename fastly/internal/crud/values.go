package crud

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// Values holds what goes into state, by attribute name.
type Values = map[string]any

type unchanged struct{}

// Unchanged, as one of Values, leaves the attribute as it is. It stands for something that Fastly's reply left out.
var Unchanged any = unchanged{}

// UnlessEquivalent returns Fastly's value for a string attribute, or Unchanged if the attribute already holds another
// spelling of it. Other resources were planned with that spelling, so an apply must not replace it.
func UnlessEquivalent(d *schema.ResourceData, name, atFastly string, normalize func(string) string) any {
	if normalize(GetString(d, name)) == normalize(atFastly) {
		return Unchanged
	}
	return atFastly
}

// SetAll stores values in state.
func SetAll(d *schema.ResourceData, values Values) error {
	for name, value := range values {
		if _, keep := value.(unchanged); keep {
			continue
		}
		if err := d.Set(name, value); err != nil {
			return fmt.Errorf("storing %s: %w", name, err)
		}
	}
	return nil
}

// GetString reads a string attribute.
func GetString(d interface{ Get(string) any }, name string) string { return d.Get(name).(string) }

// AsStrings returns the elements of a set or a list as strings. Any other value becomes a list of one string.
func AsStrings(value any) []string {
	switch value := value.(type) {
	case *schema.Set:
		return AsStrings(value.List())
	case []any:
		return Map(value, func(element any) string {
			// The SDK gives nil for an empty string in a list.
			if element == nil {
				return ""
			}
			return fmt.Sprint(element)
		})
	case []string:
		return value
	}
	return []string{fmt.Sprint(value)}
}

// Map converts each element of a list. It never returns nil.
func Map[T, Out any](list []T, convert func(T) Out) []Out {
	out := make([]Out, len(list))
	for i, element := range list {
		out[i] = convert(element)
	}
	return out
}

// Merged returns a new map with the members of both.
func Merged[M ~map[string]Value, Value any](first, second M) M {
	both := maps.Clone(first)
	maps.Copy(both, second)
	return both
}

// Distinct normalizes texts, sorts them and drops duplicates.
func Distinct(texts []string, normalize func(string) string) []string {
	return slices.Compact(slices.Sorted(slices.Values(Map(texts, normalize))))
}

// Quote quotes a user's key for a message, and cuts a long one short.
func Quote(key string) string {
	if runes := []rune(key); len(runes) > maxQuotedLength {
		key = string(runes[:maxQuotedLength]) + "…"
	}
	return strconv.Quote(key)
}

const maxQuotedLength = 60
