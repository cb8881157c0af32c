package tls

import (
	"context"
	"crypto/x509"
	"net/url"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/api/jsonapi"
	"terraform-provider-fastly/fastly/internal/crud"
)

type certificate struct {
	ID                 string               `json:"id,omitempty"`
	Name               string               `json:"name,omitempty"`
	PEM                string               `json:"cert_blob"` // No reply has it.
	IssuedTo           string               `json:"issued_to,omitempty"`
	Issuer             string               `json:"issuer,omitempty"`
	SerialNumber       string               `json:"serial_number,omitempty"`
	SignatureAlgorithm string               `json:"signature_algorithm,omitempty"`
	Replace            bool                 `json:"replace,omitempty"`
	CreatedAt          string               `json:"created_at,omitempty"`
	UpdatedAt          string               `json:"updated_at,omitempty"`
	Domains            jsonapi.Relationship `json:"tls_domains,omitzero"`

	leaf *x509.Certificate // It is the first certificate in PEM, or nil if Go cannot parse that.
}

func (c certificate) ObjectID() string { return c.ID }

var certificates = api.Collection[certificate]{
	Path:     "/tls/certificates",
	Paging:   api.JSONAPIPaging,
	Encoding: api.JSONAPIEncoding("tls_certificate"),
	Filter:   func(sent certificate) url.Values { return filterByFirstDomain("filter[tls_domains.id]", sent.leaf) },
	Matches: func(sent, listed certificate) bool {
		return sent.leaf == nil || listed.SerialNumber == sent.leaf.SerialNumber.String()
	},
}

// certificateFacts are the read-only attributes that the resource and the data source share.
func certificateFacts() crud.Attributes {
	return crud.Attributes{
		"domains":             crud.Computed(schema.TypeSet, describeDomains),
		"issued_to":           crud.ComputedString("The common name of the certificate's subject."),
		"issuer":              crud.ComputedString("The common name of the certificate's issuer."),
		"serial_number":       crud.ComputedString("The certificate's serial number, in decimal."),
		"signature_algorithm": crud.ComputedString("The algorithm that the certificate is signed with."),
		"replace":             crud.Computed(schema.TypeBool, describeReplace),
		"created_at":          crud.ComputedString(describeCreatedAt),
		"updated_at":          crud.ComputedString(describeUpdatedAt),
	}
}

func certificateSchema() crud.Attributes {
	return crud.Merged(certificateFacts(), crud.Attributes{
		"certificate_body": certificatePEM("The certificate in PEM format, followed by any intermediate certificates. Changing it updates the certificate in place.", checkCertificates),
		"name":             crud.OptionalComputed(schema.TypeString, "Name of the certificate. Defaults to the certificate's common name."),
	})
}

func expandCertificate(d *schema.ResourceData) certificate {
	body := plannedPEM(d, "certificate_body")
	return certificate{Name: crud.GetString(d, "name"), PEM: body, leaf: parseLeaf(body)}
}

func flattenCertificate(d *schema.ResourceData, c certificate) crud.Values {
	return crud.Values{
		"name": c.Name, "domains": relatedIDs(c.Domains), "issued_to": c.IssuedTo, "issuer": c.Issuer, "serial_number": c.SerialNumber,
		"signature_algorithm": c.SignatureAlgorithm, "replace": c.Replace, "created_at": c.CreatedAt, "updated_at": c.UpdatedAt,
		"certificate_body": writtenBody(d, func(leaf *x509.Certificate) bool { return leaf.SerialNumber.String() == c.SerialNumber }),
	}
}

// certificateArguments are the arguments that an update sends to Fastly.
var certificateArguments = []string{"certificate_body", "name"}

func resourceCertificate() crud.Resource {
	return crud.Lifecycle[certificate]{
		Noun:        "the certificate",
		Description: "A TLS certificate that you provide. Fastly must have its private key first, so list the `fastly_tls_private_key` in `depends_on`.",
		Schema:      certificateSchema(),
		CustomizeDiff: customdiff.Sequence(
			checkCertificate(certificateArguments),
			checkActivatedDomainsStay,
			planCertificateDomains,
			crud.UnknownAfterChange([]string{"certificate_body"}, "issued_to", "issuer", "serial_number", "signature_algorithm", "replace"),
			crud.UnknownAfterChange(certificateArguments, "updated_at"),
		),
		Collection: certificates,
		Expand:     expandCertificate,
		Flatten:    keepingDomainSpelling(flattenCertificate, "domains"),
		Update:     updateCertificate(certificates, expandCertificate, certificateArguments),
		Delete:     deleteCertificate(certificates),
	}.Resource()
}

// planCertificateDomains plans the domains of a certificate whose body changes. They are read from the new body if that is
// known, so that for_each can use them.
func planCertificateDomains(_ context.Context, d *schema.ResourceDiff, _ any) error {
	if !crud.PlansChange(d, "certificate_body") {
		return nil
	}
	domainsIn := func(body any) []string {
		if leaf := parseLeaf(body.(string)); leaf != nil {
			return crud.NormalizeDomains(leaf.DNSNames)
		}
		return nil
	}
	before, after := d.GetChange("certificate_body")
	switch domains := domainsIn(after); {
	case len(domains) == 0:
		return crud.PlanUnknown(d, "domains")
	case slices.Equal(domains, domainsIn(before)):
		return nil
	default:
		return d.SetNew("domains", domains)
	}
}
