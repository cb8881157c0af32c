package export

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// longestSlug keeps paths within what every file system takes.
const longestSlug = 60

var (
	accents    = regexp.MustCompile(`\pM`)
	separators = regexp.MustCompile(`[^a-z0-9]+`)
)

// slug has only lower-case letters, digits and single underscores, whatever the name holds.
func slug(name string) string {
	plain := separators.ReplaceAllString(strings.ToLower(accents.ReplaceAllString(norm.NFD.String(name), "")), "_")
	return cmp.Or(strings.Trim(plain[:min(len(plain), longestSlug)], "_"), "unnamed")
}

// resourceName is a slug that does not start with a digit.
func resourceName(serviceName string) string {
	name := slug(serviceName)
	if name[0] <= '9' {
		return "service_" + name
	}
	return name
}

// fileName has no underscore, because Terraform gives a meaning to a name that ends in _override.tf.
func fileName(slug string) string { return strings.ReplaceAll(slug, "_", "-") }

// names hands out each name once.
type names map[string]bool

func (taken names) claim(wanted string) string {
	name := wanted
	for n := 2; taken[name]; n++ {
		name = wanted + "_" + strconv.Itoa(n)
	}
	taken[name] = true
	return name
}
