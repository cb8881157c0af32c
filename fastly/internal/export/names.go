package export

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// maxSlugLength keeps the generated paths short enough for every file system.
const maxSlugLength = 60

var (
	accents    = regexp.MustCompile(`\pM`)
	separators = regexp.MustCompile(`[^a-z0-9]+`)
)

// slug reduces any name to lower-case letters, digits and single underscores, so that it is safe in an identifier and in a
// path.
func slug(name string) string {
	unaccented := accents.ReplaceAllString(norm.NFD.String(name), "")
	plain := separators.ReplaceAllString(strings.ToLower(unaccented), "_")
	return cmp.Or(strings.Trim(plain[:min(len(plain), maxSlugLength)], "_"), "unnamed")
}

// resourceName returns a slug that does not start with a digit, which a Terraform identifier may not do.
func resourceName(serviceName string) string {
	name := slug(serviceName)
	if startsWithDigit := name[0] <= '9'; startsWithDigit {
		return "service_" + name
	}
	return name
}

// fileName replaces underscores with hyphens, because Terraform treats a file whose name ends in _override.tf as an override
// file.
func fileName(slug string) string { return strings.ReplaceAll(slug, "_", "-") }

// nameSet holds the names that are in use. Different names at Fastly can have the same slug.
type nameSet map[string]bool

// claim reserves and returns the wanted name, with a number at its end if the name is already in use.
func (taken nameSet) claim(wanted string) string {
	name := wanted
	for n := 2; taken[name]; n++ {
		name = wanted + "_" + strconv.Itoa(n)
	}
	taken[name] = true
	return name
}
