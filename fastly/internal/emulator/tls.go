package emulator

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
)

// The types of TLS objects on the wire. A relationship to one object bears its type's name.
const (
	privateKeyType          = "tls_private_key"
	certificateType         = "tls_certificate"
	platformCertificateType = "tls_bulk_certificate"
	activationType          = "tls_activation"
	configurationType       = "tls_configuration"
	subscriptionType        = "tls_subscription"
	tlsDomainType           = "tls_domain"
	mutualType              = "mutual_authentication"
)

var (
	allWrites       = []string{http.MethodPost, http.MethodPatch, http.MethodDelete}
	toDomains       = toMany(tlsDomainType)
	toConfiguration = toOne(configurationType)
)

func toOne(wireType string) relationship { return relationship{name: wireType, wireType: wireType} }

func toMany(wireType string) relationship {
	return relationship{name: wireType + "s", wireType: wireType, many: true}
}

// referredBy is the far side of a relationship that entities of wireType hold.
func referredBy(wireType, held string) relationship {
	r := toMany(wireType)
	r.derive = func(a *account, e *entity) []string { return a.referrers(wireType, held, e.id) }
	return r
}

func tlsRoutes(r *router) {
	for _, k := range []*entityKind{privateKeys, certificates, platformCertificates, activations, configurations, mutualAuthentications, subscriptions} {
		k.routes(r)
	}
	r.add(http.MethodGet, &route{pattern: tlsDomains.path, handler: listTLSDomains, contentType: jsonAPIType})
}

var configurations = &entityKind{
	path: "/tls/configurations", wireType: configurationType, noun: "configuration", methods: []string{http.MethodPatch}, hasUpdatedAt: true,
	relationships: []relationship{toMany("dns_record")},
	filters:       map[string]func(*account, *entity) bool{"bulk": func(_ *account, e *entity) bool { return e.attributes["bulk"] == true }},
	save: func(_ *call, sent submission, _, next *entity) error {
		next.attributes["name"] = cmp.Or(sent.Attributes["name"].text, next.attributes["name"].(string))
		return nil
	},
	included: func(c *call, e *entity) []wire {
		if !c.includes("dns_records") {
			return nil
		}
		return renderEach(e.related["dns_records"], func(value string) wire {
			recordType := "A"
			if value == edgeHost {
				recordType = "CNAME"
			}
			return wire{"id": value, "type": "dns_record", "attributes": wire{"record_type": recordType, "region": "global"}}
		})
	},
}

// Where the emulator says that traffic should go. Neither leads anywhere.
const edgeHost = "edge.fastly.invalid"

var edgeAddresses = []string{"192.0.2.10", "192.0.2.11", "192.0.2.12", "192.0.2.13"}

// addConfigurations gives the account its default configuration, and one for Platform TLS.
func (a *account) addConfigurations(now time.Time) {
	for _, name := range []string{"Default", "Platform"} {
		id, made := newID(), now.UTC().Format(millisecondTime)
		a.entities(configurationType).put(id, &entity{
			id:      id,
			related: map[string][]string{"dns_records": append([]string{edgeHost}, edgeAddresses...)},
			attributes: wire{
				"name": name, "default": name == "Default", "bulk": name == "Platform", "created_at": made, "updated_at": made,
				"http_protocols": []string{"http/1.1", "http/2"}, "tls_protocols": []string{"1.2", "1.3"},
			},
		})
	}
}

// chooseConfiguration takes the one that was sent, or keeps the entity's, or takes the default.
func chooseConfiguration(c *call, sent submission, next *entity) error {
	ids, _ := sent.ids(configurationType)
	all := c.account.entities(configurationType)
	id := cmp.Or(append(ids, next.one(configurationType), all.inOrder()[0].id)...)
	if _, found := all.get(id); !found {
		return invalidEntity("The TLS configuration was not found")
	}
	next.related[configurationType] = []string{id}
	return nil
}

var activations = &entityKind{
	path: "/tls/activations", wireType: activationType, noun: "activation", methods: allWrites, createStatus: http.StatusOK, deleteAnswersOK: true,
	relationships: []relationship{toOne(certificateType), toConfiguration, toOne(tlsDomainType), toOne(mutualType)},
	save:          saveActivation,
}

func saveActivation(c *call, sent submission, prior, next *entity) error {
	if ids, given := sent.ids(certificateType); given {
		next.related[certificateType] = ids
	}
	if prior == nil {
		next.related[tlsDomainType], _ = sent.ids(tlsDomainType)
		if len(c.account.referrers(activationType, tlsDomainType, next.one(tlsDomainType))) > 0 {
			return invalidEntity("domain_id has already been taken")
		}
		if err := chooseConfiguration(c, sent, next); err != nil {
			return err
		}
	} else if ids, given := sent.ids(mutualType); given {
		next.related[mutualType] = ids
		if _, found := c.account.entities(mutualType).get(next.one(mutualType)); len(ids) > 0 && !found {
			return invalidEntity("The mutual authentication was not found")
		}
	}
	if !covers(c.account.domainsOfCertificate(next.one(certificateType)), next.one(tlsDomainType)) {
		return invalidEntity("The certificate was not found, or does not cover the domain")
	}
	return nil
}

func covers(names []string, domain string) bool {
	_, parent, _ := strings.Cut(domain, ".")
	return slices.Contains(names, domain) || slices.Contains(names, "*."+parent)
}

// domainsOfCertificate knows the certificates of subscriptions as well as uploaded ones.
func (a *account) domainsOfCertificate(id string) []string {
	holder, found := a.entities(certificateType).get(id)
	if ids := a.referrers(subscriptionType, "tls_certificates", id); len(ids) > 0 {
		holder, found = a.entities(subscriptionType).get(ids[0])
	}
	if !found {
		return nil
	}
	return holder.related[toDomains.name]
}

var mutualAuthentications = &entityKind{
	path: "/tls/mutual_authentications", wireType: mutualType, noun: "mutual authentication", methods: allWrites, hasUpdatedAt: true, defaultPageSize: 100,
	relationships: []relationship{referredBy(activationType, mutualType)},
	release:       refuseWhileActive(mutualType),
	save: func(_ *call, sent submission, prior, next *entity) error {
		if prior == nil {
			next.attributes["name"], next.attributes["enforced"] = next.id, false
		}
		next.attributes["name"] = cmp.Or(sent.Attributes["name"].text, next.attributes["name"].(string))
		if sent.Attributes.has("enforced") {
			next.attributes["enforced"] = sent.Attributes["enforced"].text == "true"
		}
		_, err := firstCertificate(sent, "cert_bundle")
		return err
	},
}

func refuseWhileActive(held string) func(*call, *entity) error {
	return func(c *call, e *entity) error {
		if len(c.account.referrers(activationType, held, e.id)) > 0 {
			return invalidEntity("It is in use by a TLS activation")
		}
		return nil
	}
}

var tlsDomains = &entityKind{
	path: "/tls/domains", wireType: tlsDomainType,
	relationships: []relationship{
		referredBy(activationType, tlsDomainType), referredBy(certificateType, toDomains.name), referredBy(subscriptionType, toDomains.name),
	},
}

// listTLSDomains lists the names on certificates and subscriptions: a TLS domain is nothing more.
func listTLSDomains(c *call) (any, error) {
	names := map[string]bool{}
	for _, wireType := range []string{certificateType, subscriptionType, activationType} {
		for _, e := range c.account.entities(wireType).inOrder() {
			for _, name := range slices.Concat(e.related[toDomains.name], e.related[tlsDomainType]) {
				names[name] = true
			}
		}
	}
	return tlsDomains.list(c, renderEach(slices.Sorted(maps.Keys(names)), func(name string) *entity { return &entity{id: name} }))
}
