package tls

import (
	"context"
	"crypto/x509"
	"net/url"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/api/jsonapi"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

// These descriptions are shared by several types, or by a resource and its data source.
const (
	describeCreatedAt         = "When it was created, in RFC 3339 format."
	describeUpdatedAt         = "When it was last changed, in RFC 3339 format."
	describeReplace           = "Whether Fastly recommends replacing the private key."
	describeDomains           = "The domains that the certificate covers."
	describeSubscriptionState = "The state of the subscription: `pending`, `processing`, `issued`, `renewing` or `failed`."
)

// relatedID is a relationship's value in state. If the reply leaves the relationship out, as every
// recorded activation does with its mutual authentication, state keeps the value that it has.
func relatedID(relationship jsonapi.Relationship) any {
	if !relationship.Reported {
		return crud.Unchanged
	}
	return relationship.ID()
}

// relatedIDs is relatedID for a relationship to many objects.
func relatedIDs(relationship jsonapi.Relationship) any {
	if !relationship.Reported {
		return crud.Unchanged
	}
	return relationship.IDs
}

// expandConfigurationID sends no relationship if the resource names no TLS configuration, so that Fastly uses the account's default.
func expandConfigurationID(d *schema.ResourceData) jsonapi.Relationship {
	if id := crud.GetString(d, "configuration_id"); id != "" {
		return jsonapi.ToOne("tls_configuration", id)
	}
	return jsonapi.Relationship{}
}

// certificatePEM is an argument for PEM text that Fastly does not return, so that nothing shows what an imported object has.
func certificatePEM(description string, check func(string) error) *schema.Schema {
	attribute := crud.RequiredString(description + " Fastly does not return the text, so the first apply after an import sends it again.")
	return crud.SuppressEquivalent(crud.Validated(attribute, check), normalizePEM)
}

// writtenBody is certificate_body in the read after an update. It is empty, which fails the update, if Fastly has another certificate.
func writtenBody(d *schema.ResourceData, isAtFastly func(*x509.Certificate) bool) any {
	if d.IsNewResource() || !d.HasChange("certificate_body") {
		return crud.Unchanged
	}
	if leaf := parseLeaf(crud.GetString(d, "certificate_body")); leaf != nil && !isAtFastly(leaf) {
		return ""
	}
	return crud.Unchanged
}

// updateCertificate returns an update that sends nothing unless one of the arguments changes. A new timeouts block would otherwise
// move updated_at, which the plan showed as unchanged.
func updateCertificate[T api.Object](collection api.Collection[T], expand func(*schema.ResourceData) T, arguments []string) crud.Operation {
	return freeingKeys(func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
		if !d.HasChanges(arguments...) || isImportedAndExpired(shim.CallFrom(ctx)) {
			return nil
		}
		return collection.Update(ctx, client, d.Id(), expand(d))
	})
}

func deleteCertificate[T api.Object](collection api.Collection[T]) crud.Operation {
	return freeingKeys(func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
		return collection.Delete(ctx, client, d.Id())
	})
}

// filterByFirstDomain narrows a list of certificates to those that cover the leaf's first domain.
func filterByFirstDomain(parameter string, leaf *x509.Certificate) url.Values {
	if leaf == nil || len(leaf.DNSNames) == 0 {
		return nil
	}
	return url.Values{parameter: {crud.NormalizeDomain(leaf.DNSNames[0])}}
}

// keepingDomainSpelling wraps a flatten function for a resource, whose state keeps the user's spelling of the named
// domain attributes. A data source uses the bare function, and so reports Fastly's spelling.
func keepingDomainSpelling[T any](flatten func(*schema.ResourceData, T) crud.Values, names ...string) func(*schema.ResourceData, T) crud.Values {
	return func(d *schema.ResourceData, object T) crud.Values {
		return crud.KeepDomainSpelling(d, flatten(d, object), names...)
	}
}

// leaveToApply drops the error of a plan's read if the plan has no access or the object is not there, so that the check is skipped.
func leaveToApply(err error) error {
	if api.CannotRead(err) {
		return nil
	}
	return crud.IgnoreNotFound(err)
}
