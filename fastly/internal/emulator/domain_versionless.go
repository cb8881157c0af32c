package emulator

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
)

const versionlessDomainsPath = "/domain-management/v1/domains"

var versionlessDomains = restCollection{
	path: versionlessDomainsPath, nullClears: true,
	fields: schema{text("fqdn").required().immutable().normalizedBy(strings.ToLower), text("description"), text("service_id").neverEmpty()},
	errors: &restErrors{
		notFound: func(*call) error {
			return errorList(http.StatusNotFound, jsonType, "Not found", "The domain you requested was not found")
		},
		invalid: func(detail string) error { return invalidDomainMember("domain", detail) },
	},
	finishWrite: checkVersionlessDomain,
	finishReply: func(_ *call, _ *object, out jsonObject) { out["activated"], out["verified"] = false, false },
	arrangeList: func(c *call, all []*object) []*object {
		return slices.DeleteFunc(all, func(domain *object) bool { return !passesDomainFilters(c, domain) })
	},
	paging: func(c *call, all []*object) ([]*object, jsonObject, error) {
		return countedCursorPage(c, all, fqdnOf, 20, 100)
	},
}

var hostnamePattern = regexp.MustCompile(`^(\*\.)?([a-z0-9_-]+\.)+[a-z0-9-]+$`)

func invalidDomainMember(member, detail string) error {
	return errorList(http.StatusBadRequest, jsonType, "Invalid value for "+member, detail)
}

func checkVersionlessDomain(c *call, prior *object, values fieldValues) error {
	if !hostnamePattern.MatchString(values["fqdn"]) {
		return invalidDomainMember("fqdn", "fqdn is not a domain name")
	}
	for id, other := range c.objectsAt(versionlessDomainsPath).members {
		if id != prior.id && fqdnOf(other.value) == values["fqdn"] {
			return invalidDomainMember("fqdn", "fqdn has already been taken")
		}
	}
	if id := values["service_id"]; id != "" && id != prior.values["service_id"] {
		if c.account.undeletedServices.get(id) == nil {
			return invalidDomainMember("service_id", "service was not found")
		}
	}
	return nil
}

// addVersionlessRecords gives each domain of a version that goes live a versionless record with no service. That is
// reported for a domain with a TLS subscription and unknown for others, so the emulator takes the harsher reading.
func addVersionlessRecords(c *call) {
	records, recorded := c.objectsAt(versionlessDomainsPath), map[string]bool{}
	for _, record := range records.members {
		recorded[fqdnOf(record.value)] = true
	}
	for _, domain := range domainKind.renderAll(c, c.version) {
		if name := domain["name"].(string); !recorded[name] {
			record := &object{id: newID(), values: map[string]string{"fqdn": name}, timestamps: timestampsAt(c.now)}
			records.put(record.id, record)
		}
	}
}

func fqdnOf(domain *object) string { return domain.values["fqdn"] }

func passesDomainFilters(c *call, domain *object) bool {
	return strings.Contains(fqdnOf(domain), c.query.Get("fqdn")) &&
		passesOptionalFilter(domain.values["service_id"], c.query.Get("service_id"))
}
