package tls

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

var activations = &rest.EntityKind{
	Path: "/tls/activations", TypeName: activationType, Noun: "activation",
	WriteMethods: rest.AllWriteMethods, CreateStatus: http.StatusOK, DeleteAnswersOK: true,
	Relationships: []rest.Relationship{rest.ToOne(certificateType), configurationRelationship, rest.ToOne(tlsDomainType), rest.ToOne(mutualAuthenticationType)},
	Save:          saveActivation,
}

func saveActivation(c *rest.Call, sent rest.RequestData, prior, next *rest.Entity) error {
	// A null certificate leaves the certificate as it is.
	if ids, _ := sent.RelatedIDs(certificateType); len(ids) > 0 {
		next.Related[certificateType] = ids
	}
	if prior == nil {
		next.Related[tlsDomainType], _ = sent.RelatedIDs(tlsDomainType)
		if hasActivationFor(c.Account, next.RelatedID(tlsDomainType)) {
			return rest.JSONAPIBadRequest("domain_id has already been taken")
		}
		if err := chooseConfiguration(c, sent, next); err != nil {
			return err
		}
	} else {
		// An update removes the mutual authentication unless it names one.
		ids, _ := sent.RelatedIDs(mutualAuthenticationType)
		next.Related[mutualAuthenticationType] = ids
		if len(ids) > 0 && c.Account.Entities(mutualAuthenticationType).Get(next.RelatedID(mutualAuthenticationType)) == nil {
			return rest.JSONAPIBadRequest("The mutual authentication was not found")
		}
	}
	if !coversDomain(domainsOfCertificate(c.Account, next.RelatedID(certificateType)), next.RelatedID(tlsDomainType)) {
		return rest.JSONAPIBadRequest("The certificate was not found, or does not cover the domain")
	}
	return nil
}

func hasActivationFor(a *rest.Account, domain string) bool {
	return a.AnyRefersTo(activationType, tlsDomainType, domain)
}

// coversDomain reports whether a certificate's names include the domain itself or a wildcard for it.
func coversDomain(names []string, domain string) bool {
	_, parent, _ := strings.Cut(domain, ".")
	return slices.Contains(names, domain) || slices.Contains(names, "*."+parent)
}

// domainsOfCertificate returns the domains of a certificate, whether it was uploaded or issued for a
// subscription.
func domainsOfCertificate(a *rest.Account, id string) []string {
	holder := a.Entities(certificateType).Get(id)
	if issuers := a.ReferringTo(subscriptionType, "tls_certificates", id); len(issuers) > 0 {
		holder = issuers[0]
	}
	if holder == nil {
		return nil
	}
	return holder.Related[domainsRelationship.Name]
}

func refuseWhileActivationUses(relationship string) func(*rest.Call, *rest.Entity) error {
	return func(c *rest.Call, e *rest.Entity) error {
		if c.Account.AnyRefersTo(activationType, relationship, e.ID) {
			return rest.JSONAPIBadRequest("It is in use by a TLS activation")
		}
		return nil
	}
}

var mutualAuthentications = &rest.EntityKind{
	Path: "/tls/mutual_authentications", TypeName: mutualAuthenticationType, Noun: "mutual authentication",
	WriteMethods: rest.AllWriteMethods, HasUpdatedAt: true, DefaultPageSize: 100,
	Relationships: []rest.Relationship{rest.InverseOf(activationType, mutualAuthenticationType)},
	BeforeDelete:  refuseWhileActivationUses(mutualAuthenticationType),
	Save: func(_ *rest.Call, sent rest.RequestData, prior, next *rest.Entity) error {
		if prior == nil {
			next.Attributes["name"], next.Attributes["enforced"] = next.ID, false
		}
		next.Attributes["name"] = cmp.Or(sent.Attributes["name"].Text, next.Attributes["name"].(string))
		if sent.Attributes.Has("enforced") {
			next.Attributes["enforced"] = sent.Attributes["enforced"].Text == "true"
		}
		_, err := firstCertificate(sent, "cert_bundle")
		return err
	},
}
