package tls

import (
	"context"
	"crypto/x509"
	"net/url"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

var privateKeys = &kind{
	noun: "private key", path: "/tls/private_keys", wireType: "tls_private_key",
	fields: []field{
		text("name", "Its name.").as(filter),
		text("key_length", "Its size in bits.").of(schema.TypeInt).as(filter),
		text("key_type", "Its algorithm, such as `RSA`.").as(filter),
		text("public_key_sha1", "SHA-1 of its public key's PEM, in hexadecimal.").as(filter),
		createdAt.as(filter), shouldRenew,
	},
}

func privateKeyResource() *schema.Resource {
	key := crud.Validated(crud.RequiredForceNew("The key in PEM, with no passphrase. It is kept in state."), func(text string) error {
		_, err := fingerprint(text)
		return err
	})
	key.Sensitive = true
	// Fastly never returns the key, so this is also how an imported one is recognised.
	key.DiffSuppressFunc = func(_, _, after string, d *schema.ResourceData) bool {
		configured, err := fingerprint(after)
		return err == nil && configured == crud.GetString(d, "public_key_sha1")
	}
	return privateKeys.resource(crud.Lifecycle{
		Description: "A private key for certificates that you provide. Upload it before them.",
		Attributes:  crud.Attributes{"key_pem": key, "name": crud.RequiredForceNew("Name of the key.")},
		Create: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			secret := plannedPEM(d, "key_pem")
			wanted, _ := fingerprint(secret)
			return privateKeys.create(api.WithSecrets(ctx, secret), client, d, api.Object{Attributes: named(d, api.Record{"key": secret})}, nil,
				func(other api.Object) bool { return other.Text("public_key_sha1") == wanted })
		},
	})
}

var certificates = &kind{
	noun: "certificate", path: "/tls/certificates", wireType: "tls_certificate",
	fields: []field{
		text("name", "Its name.").as(filter),
		text("issued_to", "The common name of its subject.").as(filter),
		text("issuer", "The common name of its issuer.").as(filter),
		text("serial_number", "Its serial number, in decimal."),
		text("signature_algorithm", "How it is signed."),
		domainNames, createdAt, updatedAt, shouldRenew,
	},
}

// uploaded is PEM that a read does not return. After an import, isStored says whether the configured certificate is the one there.
func uploaded(doc string, check func(string) error, isStored func(*x509.Certificate, *schema.ResourceData) bool) *schema.Schema {
	attribute := crud.Validated(crud.RequiredString(doc), check)
	attribute.DiffSuppressFunc = func(_, before, after string, d *schema.ResourceData) bool {
		if before != "" {
			return tidyPEM(before) == tidyPEM(after)
		}
		body := crud.RawAttribute(d.GetRawConfig(), "certificate_body")
		if d.Id() == "" || body.IsNull() || !body.IsKnown() {
			return false
		}
		leaf, parsed := leafOf(body.AsString())
		return parsed && isStored(leaf, d)
	}
	return attribute
}

// unknownAfter plans the results as unknown when any of the causes changes.
func unknownAfter(causes []string, results ...string) schema.CustomizeDiffFunc {
	return func(_ context.Context, d *schema.ResourceDiff, _ any) error {
		if crud.PlansChange(d, causes...) {
			return crud.PlanUnknown(d, results...)
		}
		return nil
	}
}

func certificateResource() *schema.Resource {
	upload := func(d *schema.ResourceData) api.Object {
		return api.Object{Attributes: named(d, api.Record{"cert_blob": plannedPEM(d, "certificate_body")})}
	}
	return certificates.resource(crud.Lifecycle{
		Description: "A certificate that you provide. Its `fastly_tls_private_key` must exist first, so name that in `depends_on`.",
		Attributes: crud.Attributes{
			"name": chosen(schema.TypeString, "Name of the certificate. Defaults to its common name."),
			"certificate_body": uploaded("The certificate in PEM, then any intermediates. A new one replaces the old in place. "+
				"After an import it is compared by serial number.", checkCertificates,
				func(leaf *x509.Certificate, d *schema.ResourceData) bool {
					return leaf.SerialNumber.String() == crud.GetString(d, "serial_number")
				}),
		},
		Plan: unknownAfter([]string{"certificate_body"}, "issued_to", "issuer", "serial_number", "signature_algorithm", "replace", "updated_at"),
		Create: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			leaf, parsed := leafOf(plannedPEM(d, "certificate_body"))
			return certificates.create(ctx, client, d, upload(d), byDomain("filter[tls_domains.id]", leaf), func(other api.Object) bool {
				return !parsed || other.Text("serial_number") == leaf.SerialNumber.String()
			})
		},
		Update: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			return client.Do(ctx, certificates.patch(d.Id(), upload(d)), nil)
		},
	})
}

// byDomain narrows a list to the certificates that share the leaf's first domain.
func byDomain(filter string, leaf *x509.Certificate) url.Values {
	if leaf == nil || len(leaf.DNSNames) == 0 {
		return nil
	}
	return url.Values{filter: {tidyDomain(leaf.DNSNames[0])}}
}

var platformCertificates = &kind{
	noun: "platform certificate", path: "/tls/bulk/certificates", wireType: "tls_bulk_certificate",
	fields: []field{
		text("configuration_id", "ID of its TLS configuration.").from("tls_configurations"),
		text("not_before", "When it becomes valid, in RFC 3339."),
		text("not_after", "When it expires, in RFC 3339."),
		domainNames, createdAt, updatedAt, shouldRenew,
	},
}

// describes says whether Fastly's account of a platform certificate, which has no serial number, fits the leaf.
func describes(leaf *x509.Certificate, notBefore, notAfter string, domains []string) bool {
	from, _ := time.Parse(time.RFC3339, notBefore)
	until, _ := time.Parse(time.RFC3339, notAfter)
	return leaf.NotBefore.Equal(from) && leaf.NotAfter.Equal(until) && slices.Equal(tidyDomains(leaf.DNSNames), tidyDomains(domains))
}

func platformCertificateResource() *schema.Resource {
	isStored := func(leaf *x509.Certificate, d *schema.ResourceData) bool {
		return describes(leaf, crud.GetString(d, "not_before"), crud.GetString(d, "not_after"), stringsOf(d.Get("domains")))
	}
	upload := func(d *schema.ResourceData) api.Object {
		return api.Object{Attributes: api.Record{
			"cert_blob": plannedPEM(d, "certificate_body"), "intermediates_blob": plannedPEM(d, "intermediates_blob"),
			"allow_untrusted_root": d.Get("allow_untrusted_root"),
		}}
	}
	return platformCertificates.resource(crud.Lifecycle{
		Description: "A certificate for Platform TLS, which serves its domains with no activation. Its `fastly_tls_private_key` must exist first.",
		Attributes: crud.Attributes{
			"certificate_body":     uploaded("One certificate in PEM. After an import it is compared by its dates and domains.", checkOneCertificate, isStored),
			"intermediates_blob":   uploaded("Its chain in PEM. After an import it is next sent with a new certificate.", checkCertificates, isStored),
			"configuration_id":     crud.RequiredForceNew("ID of a TLS configuration for Platform TLS."),
			"allow_untrusted_root": crud.OptionalBool("Accepts a chain whose root is not publicly trusted."),
		},
		Plan: unknownAfter([]string{"certificate_body", "intermediates_blob"}, "not_before", "not_after", "replace", "updated_at"),
		Create: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			object := upload(d)
			object.Relationships = relationships{"tls_configurations": api.ToMany("tls_configuration", crud.GetString(d, "configuration_id"))}
			leaf, parsed := leafOf(plannedPEM(d, "certificate_body"))
			return platformCertificates.create(ctx, client, d, object, byDomain("filter[tls_domain.id]", leaf), func(other api.Object) bool {
				return !parsed || describes(leaf, other.Text("not_before"), other.Text("not_after"), other.Relationships["tls_domains"].IDs)
			})
		},
		Update: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			return client.Do(ctx, platformCertificates.patch(d.Id(), upload(d)), nil)
		},
	})
}
