package emulator

import (
	"net/http"
	"strings"
)

// stagingIP is from the range reserved for documentation.
const stagingIP = "192.0.2.1"

var domainKind = &kind{
	path: "domain", model: "Domain", namespace: "domain",
	embedding: embedding{key: "domains", onCompute: true},
	fields:    schema{nameField.normalized(strings.ToLower), commentField},
	decorate: func(c *call, _ *version, _ *object, out wire) {
		if c.query.Get("include") == "staging_ips" {
			out["staging_ip"] = stagingIP
		}
	},
	settle: []func(*write) error{checkDomainUnclaimed},
}

// checkDomainUnclaimed refuses a domain that is in another service's active version.
func checkDomainUnclaimed(w *write) error {
	if w.keepsName() {
		return nil
	}
	for _, other := range w.account.services {
		if other != w.service && other.activeVersionHas(w.kind, w.next.name()) {
			return badRequest("Domain '%s' is already taken by service '%s'", w.next.name(), other.id)
		}
	}
	return nil
}

func (s *service) activeVersionHas(k *kind, name string) bool {
	active := s.live[production]
	return active != nil && active.hasName(k, name)
}

func domainRoutes(r *router) {
	r.classic(http.MethodGet, servicePath+"/domain", func(c *call) (any, error) {
		return domainKind.renderAll(c, c.service.current()), nil
	})
	r.classic(http.MethodGet, versionPath+"/domain/{key}/check", domainKind.withObject(func(c *call, o *object) (any, error) {
		return dnsCheck(domainKind.render(c, c.version, o)), nil
	}))
	r.classic(http.MethodGet, versionPath+"/domain/check_all", func(c *call) (any, error) {
		checks := [][]any{}
		for _, domain := range domainKind.renderAll(c, c.version) {
			checks = append(checks, dnsCheck(domain))
		}
		return checks, nil
	})
}

// dnsCheck is a domain, its CNAME and whether that leads to Fastly. Nothing leads to the emulator.
func dnsCheck(domain wire) []any { return []any{domain, nil, false} }
