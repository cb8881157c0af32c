package emulator

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// readsWhilePending stands in for the time that validation takes.
const readsWhilePending = 2

var subscriptions = &entityKind{
	path: "/tls/subscriptions", wireType: subscriptionType, noun: "subscription", methods: allWrites, hasUpdatedAt: true, defaultPageSize: 100,
	relationships: []relationship{
		toDomains, toConfiguration, toMany(certificateType), {name: "common_name", wireType: tlsDomainType},
		{name: "tls_authorizations", wireType: "tls_authorization", many: true, derive: func(_ *account, e *entity) []string {
			return renderEach(e.related[toDomains.name], func(domain string) string { return token(e.id, domain) })
		}},
	},
	save: saveSubscription,
	read: func(c *call, e *entity) {
		e.reads++
		if e.reads > readsWhilePending && e.attributes["state"] == "pending" {
			issue(c, e)
		}
	},
	release: func(c *call, e *entity) error {
		if err := checkForced(c, e); err != nil {
			return err
		}
		deactivateAllBut(c.account, e, nil)
		return nil
	},
	included: func(c *call, e *entity) []wire {
		if !c.request.IsWrite() && !c.includes("tls_authorizations") {
			return nil
		}
		return renderEach(e.related[toDomains.name], func(domain string) wire { return renderAuthorization(e, domain) })
	},
}

// SetSubscriptionState puts a TLS subscription in a state that only time brings about, such as
// "renewing" or "failed". It reports whether the subscription exists.
func (s *Server) SetSubscriptionState(id, state string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	e, found := s.account.entities(subscriptionType).get(id)
	if found {
		e.attributes["state"] = state
	}
	return found
}

func saveSubscription(c *call, sent submission, prior, next *entity) error {
	if prior == nil {
		authority := cmp.Or(sent.Attributes["certificate_authority"].text, "certainly")
		if !slices.Contains([]string{"certainly", "lets-encrypt", "globalsign"}, authority) {
			return invalidEntity("Unknown certificate authority")
		}
		next.attributes["certificate_authority"] = authority
	} else {
		state := prior.attributes["state"].(string)
		if !subscriptionAcceptsUpdate(state, sent) {
			return invalidEntity("A subscription cannot be changed while its state is " + state)
		}
		if err := checkForced(c, prior); err != nil {
			return err
		}
	}
	if err := chooseDomains(c, sent, next); err != nil {
		return err
	}
	if err := chooseConfiguration(c, sent, next); err != nil {
		return err
	}
	next.attributes["state"], next.attributes["has_active_order"] = "pending", true
	deactivateAllBut(c.account, next, next.related[toDomains.name])
	return nil
}

func subscriptionAcceptsUpdate(state string, sent submission) bool {
	switch state {
	case "pending", "issued":
		return true
	case "failed":
		return sent.Attributes["state"].text == "retry"
	default:
		return false
	}
}

func (a *account) hasOtherSubscriptionFor(domain, subscriptionID string) bool {
	ids := a.referrers(subscriptionType, toDomains.name, domain)
	return slices.ContainsFunc(ids, func(id string) bool { return id != subscriptionID })
}

func chooseDomains(c *call, sent submission, next *entity) error {
	for _, name := range []string{toDomains.name, tlsDomainType} { // a recording uses the singular
		if ids, given := sent.ids(name); given {
			next.related[toDomains.name] = renderEach(ids, strings.ToLower)
		}
	}
	domains := next.related[toDomains.name]
	if len(domains) == 0 {
		return invalidEntity("At least one domain is required")
	}
	for _, domain := range domains {
		if !hostname.MatchString(domain) {
			return invalidEntity("'" + domain + "' is not a domain name")
		}
		if c.account.hasOtherSubscriptionFor(domain, next.id) {
			return invalidEntity("'" + domain + "' already has a subscription")
		}
	}
	named, _ := sent.ids("common_name")
	commonName := strings.ToLower(cmp.Or(append(named, next.one("common_name"), domains[0])...))
	if !slices.Contains(domains, commonName) {
		return invalidEntity("The common name must be one of the domains")
	}
	next.related["common_name"] = []string{commonName}
	return nil
}

// issue gives the subscription its certificate, and turns TLS on for its domains.
func issue(c *call, e *entity) {
	e.attributes["state"], e.attributes["has_active_order"] = "issued", false
	e.related["tls_certificates"] = []string{token(e.id, certificateType)}
	for _, domain := range e.related[toDomains.name] {
		if !c.account.hasActivationFor(domain) {
			id := newID()
			c.account.entities(activationType).put(id, &entity{id: id, attributes: wire{"created_at": c.timestamp()}, related: map[string][]string{
				certificateType: e.related["tls_certificates"], configurationType: e.related[configurationType], tlsDomainType: {domain},
			}})
		}
	}
}

func checkForced(c *call, e *entity) error {
	hasActiveDomains := c.account.anyRefersTo(activationType, certificateType, e.one("tls_certificates"))
	if hasActiveDomains && c.query.Get("force") != "true" {
		return invalidEntity("The subscription has active domains")
	}
	return nil
}

func deactivateAllBut(a *account, subscription *entity, kept []string) {
	all := a.entities(activationType)
	for _, id := range a.referrers(activationType, certificateType, subscription.one("tls_certificates")) {
		if activation, _ := all.get(id); !slices.Contains(kept, activation.one(tlsDomainType)) {
			all.remove(id)
		}
	}
}

// token is an ID that is the same whenever it is asked for.
func token(parts ...string) string {
	sum := sha256.Sum256(mustJSON(parts))
	return hex.EncodeToString(sum[:11])
}

func renderAuthorization(e *entity, domain string) wire {
	challenge := func(kind, recordType, name string, values ...string) wire {
		return wire{"type": kind, "record_type": recordType, "record_name": name, "values": values}
	}
	base, wildcard := strings.CutPrefix(domain, "*.")
	challenges := []wire{challenge("managed-dns", "CNAME", "_acme-challenge."+base, token(base)+".fastly-validations.invalid")}
	if !wildcard {
		challenges = append(challenges, challenge("managed-http-cname", "CNAME", domain, edgeHost), challenge("managed-http-a", "A", domain, edgeAddresses...))
	}
	state := "passing"
	if e.attributes["state"] == "pending" {
		state = "pending"
	}
	return wire{
		"id": token(e.id, domain), "type": "tls_authorization",
		"attributes": wire{
			"challenges": challenges, "state": state, "warnings": nil, "created_at": e.attributes["created_at"], "updated_at": e.attributes["updated_at"],
		},
		"relationships": wire{
			tlsDomainType:                 wire{"data": wire{"id": domain, "type": tlsDomainType}},
			"globalsign_email_challenge":  wire{"data": nil},
			"self_managed_http_challenge": wire{"data": nil},
		},
	}
}
