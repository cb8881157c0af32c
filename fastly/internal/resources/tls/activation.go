package tls

import (
	"context"
	"net/url"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

var activations = &kind{
	noun: "TLS activation", path: "/tls/activations", wireType: "tls_activation",
	fields: []field{
		text("certificate_id", "ID of its certificate.").from("tls_certificate").as(filter),
		text("configuration_id", "ID of its TLS configuration.").from("tls_configuration").as(filter),
		text("domain", "Its domain.").from("tls_domain").domain().as(filter),
		text("mutual_authentication_id", "").from(mutualType).as(resourceOnly),
		createdAt,
	},
}

func activationResource() *schema.Resource {
	configuration := chosen(schema.TypeString, "ID of the TLS configuration. Defaults to the account's. Changing it replaces the resource.")
	configuration.ForceNew = true
	return activations.resource(crud.Lifecycle{
		Description: "Serves a domain with a certificate that you provide. A subscription needs none: Fastly activates its domains.",
		Attributes: crud.Attributes{
			"certificate_id":           crud.RequiredString("ID of the certificate."),
			"domain":                   crud.SuppressEquivalent(crud.Validated(crud.RequiredForceNew("The domain, which the certificate must cover."), checkDomain), tidyDomain),
			"configuration_id":         configuration,
			"mutual_authentication_id": chosen(schema.TypeString, "ID of a mutual authentication that clients must pass. Leaving it out removes none."),
		},
		Create: createActivation,
		Update: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			if d.HasChange("certificate_id") {
				certificate := relationships{"tls_certificate": api.ToOne("tls_certificate", crud.GetString(d, "certificate_id"))}
				if err := client.Do(ctx, activations.patch(d.Id(), api.Object{Relationships: certificate}), nil); err != nil {
					return err
				}
			}
			if d.HasChange("mutual_authentication_id") {
				return setMutual(ctx, client, d.Id(), crud.GetString(d, "mutual_authentication_id"))
			}
			return nil
		},
	})
}

func createActivation(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	domain, certificate := tidyDomain(crud.GetString(d, "domain")), crud.GetString(d, "certificate_id")
	related := withConfiguration(d, relationships{"tls_certificate": api.ToOne("tls_certificate", certificate), "tls_domain": api.ToOne("tls_domain", domain)})
	err := activations.create(ctx, client, d, api.Object{Relationships: related}, url.Values{"filter[tls_domain.id]": {domain}}, func(other api.Object) bool {
		return other.Related("tls_domain") == domain && other.Related("tls_certificate") == certificate
	})
	// The reference has it only in an update.
	if mutual := crud.GetString(d, "mutual_authentication_id"); err == nil && mutual != "" {
		return setMutual(ctx, client, d.Id(), mutual)
	}
	return err
}

func withConfiguration(d *schema.ResourceData, related relationships) relationships {
	if id := crud.GetString(d, "configuration_id"); id != "" {
		related["tls_configuration"] = api.ToOne("tls_configuration", id)
	}
	return related
}

// setMutual removes the activation's mutual authentication if id is empty.
func setMutual(ctx context.Context, client *api.Client, activation, id string) error {
	return client.Do(ctx, activations.patch(activation, api.Object{Relationships: relationships{mutualType: api.ToOne(mutualType, id)}}), nil)
}

const mutualType = "mutual_authentication"

var mutualAuthentications = &kind{
	noun: "mutual authentication", path: "/tls/mutual_authentications", wireType: mutualType,
	fields: []field{
		text("name", ""), text("enforced", "").of(schema.TypeBool), createdAt, updatedAt,
		text("tls_activations", "IDs of all the activations that use it.").of(schema.TypeList).by(func(o api.Object) any {
			return slices.Sorted(slices.Values(o.Relationships["tls_activations"].IDs))
		}),
	},
}

func mutualResource() *schema.Resource {
	k := mutualAuthentications
	upload := func(d *schema.ResourceData) api.Object {
		return api.Object{Attributes: named(d, api.Record{"cert_bundle": plannedPEM(d, "cert_bundle"), "enforced": d.Get("enforced")})}
	}
	return k.resource(crud.Lifecycle{
		Description: "Has clients present a certificate (mutual TLS).",
		Attributes: crud.Attributes{
			"cert_bundle": crud.SuppressEquivalent(crud.Validated(crud.RequiredString("The authorities that client certificates must chain to, in PEM. "+
				"Fastly does not return it, so the first apply after an import sends it."), checkCertificates), tidyPEM),
			"name":     chosen(schema.TypeString, "Its name. Defaults to one that Fastly makes up."),
			"enforced": chosen(schema.TypeBool, "Refuses a connection that has no valid client certificate. Off on create unless set."),
			"include":  crud.OptionalString("Has no effect: `tls_activations` is always read."),
			"activation_ids": {
				Type: schema.TypeSet, Optional: true, Elem: &schema.Schema{Type: schema.TypeString},
				Description: "IDs of the activations to apply it to. Those that name it themselves are left alone.",
			},
		},
		Plan: unknownAfter([]string{"activation_ids"}, "tls_activations"),
		Create: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			name := crud.GetString(d, "name")
			if err := k.create(ctx, client, d, upload(d), nil, func(other api.Object) bool { return name == "" || other.Text("name") == name }); err != nil {
				return err
			}
			return attachActivations(ctx, client, d, crud.KnownStrings(crud.RawAttribute(d.GetRawPlan(), "activation_ids")))
		},
		Read: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			object, err := k.read(ctx, client, d)
			if err != nil {
				return err
			}
			// An import claims none, or its first apply would detach those that name it themselves.
			ours := stringsOf(d.Get("activation_ids"))
			return d.Set("activation_ids", slices.DeleteFunc(object.Relationships["tls_activations"].IDs, func(id string) bool {
				return !slices.Contains(ours, id)
			}))
		},
		Update: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			if d.HasChanges("cert_bundle", "name", "enforced") {
				if err := client.Do(ctx, k.patch(d.Id(), upload(d)), nil); err != nil {
					return err
				}
			}
			return attachActivations(ctx, client, d, crud.KnownStrings(crud.RawAttribute(d.GetRawPlan(), "activation_ids")))
		},
		Delete: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			if err := attachActivations(ctx, client, d, nil); err != nil {
				return err
			}
			return k.delete(ctx, client, d)
		},
	})
}

// attachActivations also detaches those in state that are no longer wanted, unless they have moved to another.
func attachActivations(ctx context.Context, client *api.Client, d *schema.ResourceData, wanted []string) error {
	object, err := mutualAuthentications.get(ctx, client, d.Id())
	if err != nil {
		return err
	}
	attached := object.Relationships["tls_activations"].IDs
	for _, id := range wanted {
		if !slices.Contains(attached, id) {
			if err := setMutual(ctx, client, id, d.Id()); err != nil {
				return err
			}
		}
	}
	for _, id := range crud.KnownStrings(crud.RawAttribute(d.GetRawState(), "activation_ids")) {
		if slices.Contains(attached, id) && !slices.Contains(wanted, id) {
			if err := crud.IgnoreNotFound(setMutual(ctx, client, id, "")); err != nil {
				return err
			}
		}
	}
	return nil
}
