package tls

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"golang.org/x/net/idna"

	"terraform-provider-fastly/fastly/internal/crud"
)

var hostname = regexp.MustCompile(`^(\*\.)?([a-z0-9_-]{1,63}\.)+[a-z0-9-]{1,63}$`)

// tidyDomain spells a domain as Fastly stores it: in lower case and ASCII, with no final dot.
func tidyDomain(domain string) string {
	domain = strings.ToLower(strings.TrimSuffix(strings.TrimSpace(domain), "."))
	if ascii, err := idna.ToASCII(domain); err == nil {
		return ascii
	}
	return domain
}

func checkDomain(domain string) error {
	if !hostname.MatchString(tidyDomain(domain)) {
		return fmt.Errorf("holds %q, which is not a domain name: write one like www.example.com or *.example.com, with no scheme, port or path", domain)
	}
	return nil
}

// keepSpelling has the named values, each a domain or a list of them, spelled as d spells them.
func keepSpelling(d *schema.ResourceData, values crud.Values, names ...string) crud.Values {
	for _, name := range names {
		ours := stringsOf(d.Get(name))
		respell := func(domain string) string {
			if i := slices.IndexFunc(ours, func(spelled string) bool { return tidyDomain(spelled) == tidyDomain(domain) }); i >= 0 {
				return ours[i]
			}
			return domain
		}
		switch value := values[name].(type) {
		case string:
			values[name] = respell(value)
		case []string:
			values[name] = crud.Map(value, respell)
		}
	}
	return values
}

// stringsOf spells out a value from the SDK or from Fastly, whether it is one or many.
func stringsOf(value any) []string {
	switch value := value.(type) {
	case *schema.Set:
		return stringsOf(value.List())
	case []any:
		return crud.Map(value, func(element any) string { return fmt.Sprint(element) })
	case []string:
		return value
	}
	return []string{fmt.Sprint(value)}
}

// tidyDomains also sorts, and drops repeats.
func tidyDomains(domains []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(crud.Map(domains, tidyDomain))))
}
