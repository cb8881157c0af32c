package emulator

import (
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

var versionlessDomainFields = schema{
	text("fqdn").required().immutable().normalizedBy(strings.ToLower), text("description"), text("service_id").neverEmpty(),
}

var hostnamePattern = regexp.MustCompile(`^(\*\.)?([a-z0-9_-]+\.)+[a-z0-9-]+$`)

func versionlessDomainRoutes(r *router) {
	const path = "/domain-management/v1/domains"
	handle := func(method string, h func(*call, *object) (any, error)) {
		r.addUnlimited(method, path+"/{id}", func(c *call) (any, error) {
			domain := c.account.versionlessDomains[c.pathValues["id"]]
			if domain == nil {
				return nil, errorList(http.StatusNotFound, jsonType, "Not found", "The domain you requested was not found")
			}
			return h(c, domain)
		})
	}
	r.addUnlimited(http.MethodGet, path, listVersionlessDomains)
	r.addUnlimited(http.MethodPost, path, withStatus(http.StatusCreated, func(c *call) (any, error) {
		return saveVersionlessDomain(c, &object{id: newID(), timestamps: timestampsAt(c.now)})
	}))
	handle(http.MethodGet, func(_ *call, domain *object) (any, error) { return renderVersionlessDomain(domain), nil })
	handle(http.MethodPatch, saveVersionlessDomain)
	handle(http.MethodDelete, func(c *call, domain *object) (any, error) {
		delete(c.account.versionlessDomains, domain.id)
		c.status = http.StatusNoContent
		return nil, nil
	})
}

func saveVersionlessDomain(c *call, prior *object) (any, error) {
	invalid := func(member, detail string) error {
		return errorList(http.StatusBadRequest, jsonType, "Invalid value for "+member, detail)
	}
	values, err := versionlessDomainFields.mergeAndValidate(prior.values, c.params)
	if err != nil {
		return nil, invalid("domain", detailOf(err))
	}
	if !hostnamePattern.MatchString(values["fqdn"]) {
		return nil, invalid("fqdn", "fqdn is not a domain name")
	}
	for _, other := range c.account.versionlessDomains {
		if other.id != prior.id && fqdnOf(other) == values["fqdn"] {
			return nil, invalid("fqdn", "fqdn has already been taken")
		}
	}
	if id := values["service_id"]; id != "" && id != prior.values["service_id"] {
		if _, exists := c.account.undeletedServices.get(id); !exists {
			return nil, invalid("service_id", "service was not found")
		}
	}
	domain := &object{id: prior.id, values: values, timestamps: timestamps{prior.created, c.now}}
	c.account.versionlessDomains[domain.id] = domain
	return renderVersionlessDomain(domain), nil
}

// addVersionlessRecords gives each domain of a version that goes live a versionless record with no service. That is
// reported for a domain with a TLS subscription and unknown for others, so the emulator takes the harsher reading.
func addVersionlessRecords(c *call) {
	recorded := map[string]bool{}
	for _, record := range c.account.versionlessDomains {
		recorded[fqdnOf(record)] = true
	}
	for _, domain := range domainKind.renderAll(c, c.version) {
		if name := domain["name"].(string); !recorded[name] {
			record := &object{id: newID(), values: map[string]string{"fqdn": name}, timestamps: timestampsAt(c.now)}
			c.account.versionlessDomains[record.id] = record
		}
	}
}

func fqdnOf(domain *object) string { return domain.values["fqdn"] }

func listVersionlessDomains(c *call) (any, error) {
	all := slices.SortedFunc(maps.Values(c.account.versionlessDomains), func(a, b *object) int { return cmp.Compare(fqdnOf(a), fqdnOf(b)) })
	all = slices.DeleteFunc(all, func(domain *object) bool { return !passesDomainFilters(c, domain) })
	page, meta, err := cursorPage(c, all, fqdnOf, 20, 100)
	meta["total"] = len(all)
	return jsonObject{"data": mapSlice(page, renderVersionlessDomain), "meta": meta}, err
}

func passesDomainFilters(c *call, domain *object) bool {
	return strings.Contains(fqdnOf(domain), c.query.Get("fqdn")) &&
		passesOptionalFilter(domain.values["service_id"], c.query.Get("service_id"))
}

func renderVersionlessDomain(domain *object) jsonObject {
	out := domain.addTimestamps(versionlessDomainFields.render(domain.values))
	out["id"], out["activated"], out["verified"] = domain.id, false, false
	return out
}
