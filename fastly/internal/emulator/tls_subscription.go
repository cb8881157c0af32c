package emulator

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

var subscriptions = &entityKind{
	path: "/tls/subscriptions", typeName: subscriptionType, noun: "subscription",
	writeMethods: allWriteMethods, hasUpdatedAt: true, defaultPageSize: 100,
	relationships: []relationship{
		domainsRelationship, configurationRelationship, toMany(certificateType), {name: "common_name", typeName: tlsDomainType},
		{name: "tls_authorizations", typeName: "tls_authorization", many: true, derive: func(_ *account, e *entity) []string {
			return mapSlice(e.related[domainsRelationship.name], func(domain string) string { return stableID(e.id, domain) })
		}},
	},
	save:       saveSubscription,
	beforeRead: issueIfPolled,
	beforeDelete: func(c *call, e *entity) error {
		if err := requireForceIfActive(c, e); err != nil {
			return err
		}
		deactivateAllBut(c.account, e, nil)
		return nil
	},
	included: func(c *call, e *entity) []jsonObject {
		if !c.request.IsWrite() && !c.includes("tls_authorizations") {
			return nil
		}
		return mapSlice(e.related[domainsRelationship.name], func(domain string) jsonObject { return renderAuthorization(e, domain) })
	},
}

// SetSubscriptionState puts a TLS subscription in a state that no request can bring about, such as
// "renewing" or "failed". It reports whether the subscription exists.
func (s *Server) SetSubscriptionState(id, state string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.account.entities(subscriptionType).get(id)
	if e != nil {
		e.attributes["state"] = state
	}
	return e != nil
}

func saveSubscription(c *call, sent requestData, prior, next *entity) error {
	if prior == nil {
		authority := cmp.Or(sent.Attributes["certificate_authority"].text, "certainly")
		if !slices.Contains([]string{"certainly", "lets-encrypt", "globalsign"}, authority) {
			return jsonAPIBadRequest("Unknown certificate authority")
		}
		next.attributes["certificate_authority"] = authority
	} else {
		state := prior.attributes["state"].(string)
		if !subscriptionAcceptsUpdate(state, sent) {
			return jsonAPIBadRequest("A subscription cannot be changed while its state is " + state)
		}
		if err := requireForceIfActive(c, prior); err != nil {
			return err
		}
	}
	if err := chooseDomains(c, sent, next); err != nil {
		return err
	}
	if err := chooseConfiguration(c, sent, next); err != nil {
		return err
	}
	if next.relatedID("tls_certificates") != "" {
		moveConfigurationToActivations(c.account, sent, prior, next)
	}
	next.attributes["state"], next.attributes["has_active_order"] = "pending", true
	deactivateAllBut(c.account, next, next.related[domainsRelationship.name])
	return nil
}

// currentConfiguration is the entry of entity.related that holds the TLS configuration to which a subscription was
// moved after it was issued. No reply shows it, except on the subscription's activations.
const currentConfiguration = "current_configuration"

// moveConfigurationToActivations gives the configuration that an update sent to the subscription's activations. The
// subscription itself goes on reporting the configuration that it had when it was issued.
func moveConfigurationToActivations(a *account, sent requestData, prior, next *entity) {
	if ids, _ := sent.relatedIDs(configurationType); len(ids) > 0 {
		next.related[currentConfiguration] = ids
		for _, activation := range a.referringTo(activationType, certificateType, next.relatedID("tls_certificates")) {
			activation.related[configurationType] = ids
		}
	}
	next.related[configurationType] = prior.related[configurationType]
}

func subscriptionAcceptsUpdate(state string, sent requestData) bool {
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
	ids := a.idsReferringTo(subscriptionType, domainsRelationship.name, domain)
	return slices.ContainsFunc(ids, func(id string) bool { return id != subscriptionID })
}

func chooseDomains(c *call, sent requestData, next *entity) error {
	// Both names of the relationship are accepted, because one recording uses the singular.
	for _, name := range []string{domainsRelationship.name, tlsDomainType} {
		if ids, given := sent.relatedIDs(name); given {
			next.related[domainsRelationship.name] = mapSlice(ids, strings.ToLower)
		}
	}
	domains := next.related[domainsRelationship.name]
	if len(domains) == 0 {
		return jsonAPIBadRequest("At least one domain is required")
	}
	for _, domain := range domains {
		if !hostnamePattern.MatchString(domain) {
			return jsonAPIBadRequest("'" + domain + "' is not a domain name")
		}
		if c.account.hasOtherSubscriptionFor(domain, next.id) {
			return jsonAPIBadRequest("'" + domain + "' already has a subscription")
		}
	}
	named, _ := sent.relatedIDs("common_name")
	commonName := strings.ToLower(cmp.Or(append(named, next.relatedID("common_name"), domains[0])...))
	if !slices.Contains(domains, commonName) {
		return jsonAPIBadRequest("The common name must be one of the domains")
	}
	next.related["common_name"] = []string{commonName}
	return nil
}

// requireForceIfActive refuses to change or delete a subscription that has active domains, unless the
// request has force=true.
func requireForceIfActive(c *call, e *entity) error {
	hasActiveDomains := c.account.anyRefersTo(activationType, certificateType, e.relatedID("tls_certificates"))
	if hasActiveDomains && c.query.Get("force") != "true" {
		return jsonAPIBadRequest("The subscription has active domains")
	}
	return nil
}

func deactivateAllBut(a *account, subscription *entity, kept []string) {
	for _, activation := range a.referringTo(activationType, certificateType, subscription.relatedID("tls_certificates")) {
		if !slices.Contains(kept, activation.relatedID(tlsDomainType)) {
			a.entities(activationType).remove(activation.id)
		}
	}
}

// stableID derives an ID from its arguments, so that the ID is the same in every reply without being stored.
func stableID(parts ...string) string {
	sum := sha256.Sum256(mustJSON(parts))
	return hex.EncodeToString(sum[:11])
}

func renderAuthorization(e *entity, domain string) jsonObject {
	challenge := func(kind, recordType, name string, values ...string) jsonObject {
		return jsonObject{"type": kind, "record_type": recordType, "record_name": name, "values": values}
	}
	base, wildcard := strings.CutPrefix(domain, "*.")
	challenges := []jsonObject{challenge("managed-dns", "CNAME", "_acme-challenge."+base, stableID(base)+".fastly-validations.invalid")}
	if !wildcard {
		challenges = append(challenges,
			challenge("managed-http-cname", "CNAME", domain, edgeHost),
			challenge("managed-http-a", "A", domain, edgeAddresses...),
		)
	}
	state := "passing"
	if e.attributes["state"] == "pending" {
		state = "pending"
	}
	return jsonObject{
		"id": stableID(e.id, domain), "type": "tls_authorization",
		"attributes": jsonObject{
			"challenges": challenges, "state": state, "warnings": nil, "created_at": e.attributes["created_at"], "updated_at": e.attributes["updated_at"],
		},
		"relationships": jsonObject{
			tlsDomainType:                 jsonObject{"data": jsonObject{"id": domain, "type": tlsDomainType}},
			"globalsign_email_challenge":  jsonObject{"data": nil},
			"self_managed_http_challenge": jsonObject{"data": nil},
		},
	}
}
