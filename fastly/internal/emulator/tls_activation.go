package emulator

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
)

var activations = &entityKind{
	path: "/tls/activations", typeName: activationType, noun: "activation",
	writeMethods: allWriteMethods, createStatus: http.StatusOK, deleteAnswersOK: true,
	relationships: []relationship{toOne(certificateType), configurationRelationship, toOne(tlsDomainType), toOne(mutualAuthenticationType)},
	save:          saveActivation,
}

func saveActivation(c *call, sent requestData, prior, next *entity) error {
	// A null certificate leaves the certificate as it is.
	if ids, _ := sent.relatedIDs(certificateType); len(ids) > 0 {
		next.related[certificateType] = ids
	}
	if prior == nil {
		next.related[tlsDomainType], _ = sent.relatedIDs(tlsDomainType)
		if c.account.hasActivationFor(next.relatedID(tlsDomainType)) {
			return jsonAPIBadRequest("domain_id has already been taken")
		}
		if err := chooseConfiguration(c, sent, next); err != nil {
			return err
		}
	} else {
		// An update removes the mutual authentication unless it names one.
		ids, _ := sent.relatedIDs(mutualAuthenticationType)
		next.related[mutualAuthenticationType] = ids
		if len(ids) > 0 && c.account.entities(mutualAuthenticationType).get(next.relatedID(mutualAuthenticationType)) == nil {
			return jsonAPIBadRequest("The mutual authentication was not found")
		}
	}
	if !coversDomain(c.account.domainsOfCertificate(next.relatedID(certificateType)), next.relatedID(tlsDomainType)) {
		return jsonAPIBadRequest("The certificate was not found, or does not cover the domain")
	}
	return nil
}

func (a *account) hasActivationFor(domain string) bool {
	return a.anyRefersTo(activationType, tlsDomainType, domain)
}

// coversDomain reports whether a certificate's names include the domain itself or a wildcard for it.
func coversDomain(names []string, domain string) bool {
	_, parent, _ := strings.Cut(domain, ".")
	return slices.Contains(names, domain) || slices.Contains(names, "*."+parent)
}

// domainsOfCertificate returns the domains of a certificate, whether it was uploaded or issued for a
// subscription.
func (a *account) domainsOfCertificate(id string) []string {
	holder := a.entities(certificateType).get(id)
	if issuers := a.referringTo(subscriptionType, "tls_certificates", id); len(issuers) > 0 {
		holder = issuers[0]
	}
	if holder == nil {
		return nil
	}
	return holder.related[domainsRelationship.name]
}

func refuseWhileActivationUses(relationship string) func(*call, *entity) error {
	return func(c *call, e *entity) error {
		if c.account.anyRefersTo(activationType, relationship, e.id) {
			return jsonAPIBadRequest("It is in use by a TLS activation")
		}
		return nil
	}
}

var mutualAuthentications = &entityKind{
	path: "/tls/mutual_authentications", typeName: mutualAuthenticationType, noun: "mutual authentication",
	writeMethods: allWriteMethods, hasUpdatedAt: true, defaultPageSize: 100,
	relationships: []relationship{inverseOf(activationType, mutualAuthenticationType)},
	beforeDelete:  refuseWhileActivationUses(mutualAuthenticationType),
	save: func(_ *call, sent requestData, prior, next *entity) error {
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
