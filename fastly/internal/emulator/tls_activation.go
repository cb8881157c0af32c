package emulator

import (
	"net/http"
	"slices"
	"strings"
)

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
		if c.account.hasActivationFor(next.one(tlsDomainType)) {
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

func (a *account) hasActivationFor(domain string) bool {
	return a.anyRefersTo(activationType, tlsDomainType, domain)
}

// coversDomain reports whether a certificate's names include the domain itself or a wildcard for it.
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

func refuseWhileActive(relationship string) func(*call, *entity) error {
	return func(c *call, e *entity) error {
		if c.account.anyRefersTo(activationType, relationship, e.id) {
			return invalidEntity("It is in use by a TLS activation")
		}
		return nil
	}
}
