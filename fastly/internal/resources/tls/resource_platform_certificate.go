package tls

import (
	"crypto/x509"
	"net/url"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/api/jsonapi"
	"terraform-provider-fastly/fastly/internal/crud"
)

type platformCertificate struct {
	ID                 string               `json:"id,omitempty"`
	PEM                string               `json:"cert_blob"`          // No reply has it.
	IntermediatesPEM   string               `json:"intermediates_blob"` // No reply has it.
	AllowUntrustedRoot bool                 `json:"allow_untrusted_root"`
	NotBefore          string               `json:"not_before,omitempty"`
	NotAfter           string               `json:"not_after,omitempty"`
	Replace            bool                 `json:"replace,omitempty"`
	CreatedAt          string               `json:"created_at,omitempty"`
	UpdatedAt          string               `json:"updated_at,omitempty"`
	Configurations     jsonapi.Relationship `json:"tls_configurations,omitzero"`
	Domains            jsonapi.Relationship `json:"tls_domains,omitzero"`

	leaf *x509.Certificate // It is the certificate in PEM, or nil if Go cannot parse that.
}

func (c platformCertificate) ObjectID() string { return c.ID }

var platformCertificates = api.Collection[platformCertificate]{
	Path:     "/tls/bulk/certificates",
	Paging:   api.JSONAPIPaging,
	Encoding: api.JSONAPIEncoding("tls_bulk_certificate"),
	Filter: func(sent platformCertificate) url.Values {
		return filterByFirstDomain("filter[tls_domain.id]", sent.leaf)
	},
	Matches: func(sent, listed platformCertificate) bool {
		return sent.leaf == nil || listed.hasDatesOf(sent.leaf) && slices.Equal(crud.NormalizeDomains(sent.leaf.DNSNames), crud.NormalizeDomains(listed.Domains.IDs))
	},
}

// hasDatesOf is how a platform certificate is recognised, because Fastly reports no serial number for one.
func (c platformCertificate) hasDatesOf(leaf *x509.Certificate) bool {
	from, _ := time.Parse(time.RFC3339, c.NotBefore)
	until, _ := time.Parse(time.RFC3339, c.NotAfter)
	return leaf.NotBefore.Equal(from) && leaf.NotAfter.Equal(until)
}

// platformCertificateFacts are the read-only attributes that the resource and the data source share.
func platformCertificateFacts() crud.Attributes {
	return crud.Attributes{
		"domains":    crud.Computed(schema.TypeSet, describeDomains),
		"not_before": crud.ComputedString("When the certificate becomes valid, in RFC 3339 format."),
		"not_after":  crud.ComputedString("When the certificate expires, in RFC 3339 format."),
		"replace":    crud.Computed(schema.TypeBool, describeReplace),
		"created_at": crud.ComputedString(describeCreatedAt),
		"updated_at": crud.ComputedString(describeUpdatedAt),
	}
}

func platformCertificateSchema() crud.Attributes {
	return crud.Merged(platformCertificateFacts(), crud.Attributes{
		"certificate_body":     certificatePEM("One certificate in PEM format.", checkOneCertificate),
		"intermediates_blob":   certificatePEM("The intermediate certificates in PEM format.", checkCertificates),
		"configuration_id":     crud.RequiredForceNew("ID of a TLS configuration for Platform TLS."),
		"allow_untrusted_root": crud.OptionalBool("Allows a certificate chain whose root is not publicly trusted."),
	})
}

func expandPlatformCertificate(d *schema.ResourceData) platformCertificate {
	body := plannedPEM(d, "certificate_body")
	expanded := platformCertificate{
		PEM: body, IntermediatesPEM: plannedPEM(d, "intermediates_blob"), AllowUntrustedRoot: d.Get("allow_untrusted_root").(bool), leaf: parseLeaf(body),
	}
	if d.Id() == "" {
		expanded.Configurations = jsonapi.ToMany("tls_configuration", crud.GetString(d, "configuration_id"))
	}
	return expanded
}

func flattenPlatformCertificate(d *schema.ResourceData, c platformCertificate) crud.Values {
	return crud.Values{
		"configuration_id": relatedID(c.Configurations), "domains": relatedIDs(c.Domains), "not_before": c.NotBefore, "not_after": c.NotAfter,
		"replace": c.Replace, "created_at": c.CreatedAt, "updated_at": c.UpdatedAt,
		"certificate_body": writtenBody(d, c.hasDatesOf),
	}
}

// platformCertificateArguments are the arguments that an update sends to Fastly.
var platformCertificateArguments = []string{"certificate_body", "intermediates_blob", "allow_untrusted_root"}

func resourcePlatformCertificate() crud.Resource {
	return crud.Lifecycle[platformCertificate]{
		Noun: "the platform certificate",
		Description: "A certificate for Platform TLS. Fastly serves its domains without a `fastly_tls_activation`. " +
			"Fastly must have its private key first, so list the `fastly_tls_private_key` in `depends_on`.",
		Schema: platformCertificateSchema(),
		CustomizeDiff: customdiff.Sequence(
			checkCertificate(platformCertificateArguments),
			planCertificateDomains,
			crud.UnknownAfterChange([]string{"certificate_body", "intermediates_blob"}, "not_before", "not_after", "replace"),
			crud.UnknownAfterChange(platformCertificateArguments, "updated_at"),
		),
		Collection: platformCertificates,
		Expand:     expandPlatformCertificate,
		Flatten:    keepingDomainSpelling(flattenPlatformCertificate, "domains"),
		Update:     updateCertificate(platformCertificates, expandPlatformCertificate, platformCertificateArguments),
		Delete:     deleteCertificate(platformCertificates),
	}.Resource()
}
