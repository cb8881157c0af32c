package service

import (
	"net/http"
	"strings"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

// stagingIP is in a range that is reserved for documentation, so it leads nowhere.
const stagingIP = "192.0.2.1"

var domainKind = &kind{
	path: "domain", modelName: "Domain", namespace: "domain",
	details: detailsLayout{key: "domains", onCompute: true},
	fields:  rest.Schema{nameField.NormalizedBy(strings.ToLower), commentField},
	adjustReply: func(c *call, _ *version, _ *rest.Object, out rest.JSON) {
		if c.Query.Get("include") == "staging_ips" {
			out["staging_ip"] = stagingIP
		}
	},
	normalize: []func(*objectWrite) error{checkDomainUnclaimed},
}

// checkDomainUnclaimed refuses a domain that is in another service's active version.
func checkDomainUnclaimed(w *objectWrite) error {
	if w.keepsName() {
		return nil
	}
	for _, other := range w.data.services {
		if other != w.service && other.activeVersionHas(w.kind, w.next.Name()) {
			return rest.BadRequest("Domain '%s' is already taken by service '%s'", w.next.Name(), other.id)
		}
	}
	return nil
}

func (s *service) activeVersionHas(k *kind, name string) bool {
	active := s.activeVersions[production]
	return active != nil && active.hasName(k, name)
}

func domainRoutes(r *router) {
	r.addRateLimited(http.MethodGet, Path+"/domain", func(c *call) (any, error) {
		return domainKind.renderAll(c, c.service.activeOrLatest()), nil
	})
	r.addRateLimited(http.MethodGet, VersionPath+"/domain/{key}/check", domainKind.withObject(func(c *call, o *rest.Object) (any, error) {
		return dnsCheck(domainKind.render(c, c.version, o)), nil
	}))
	r.addRateLimited(http.MethodGet, VersionPath+"/domain/check_all", func(c *call) (any, error) {
		return rest.MapSlice(domainKind.renderAll(c, c.version), dnsCheck), nil
	})
}

// dnsCheck builds the API's result for one domain: the domain, its CNAME, and whether the CNAME points to
// Fastly. No DNS record points to the emulator, so the check always fails.
func dnsCheck(domain rest.JSON) []any { return []any{domain, nil, false} }
