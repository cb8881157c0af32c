package tls

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

var configurations = &kind{
	noun: "TLS configuration", path: "/tls/configurations", include: "dns_records",
	fields: []field{
		text("name", "Its name.").as(filter),
		text("default", "Whether it is the account's default.").of(schema.TypeBool).as(filter),
		text("http_protocols", "The HTTP versions that it offers, such as `http/2`.").of(schema.TypeSet).as(filter),
		text("tls_protocols", "The TLS versions that it offers, such as `1.3`.").of(schema.TypeSet).as(filter),
		text("tls_service", "`PLATFORM` for Platform TLS, and otherwise `CUSTOM`.").as(filter).oneOf("PLATFORM", "CUSTOM").by(func(o api.Object) any {
			if o.Attributes["bulk"] == true {
				return "PLATFORM"
			}
			return "CUSTOM"
		}),
		text("dns_records", "The DNS records that send traffic to it.").rows(crud.Attributes{
			"record_type":  crud.ComputedString("`A`, `AAAA` or `CNAME`."),
			"record_value": crud.ComputedString("The address or host name."),
			"region":       crud.ComputedString("The part of Fastly's network that it leads to."),
		}).by(func(o api.Object) any {
			return crud.Map(o.Included, func(record api.Object) any {
				return crud.Values{"record_type": record.Text("record_type"), "record_value": record.ID, "region": record.Text("region")}
			})
		}),
		createdAt, updatedAt,
	},
}

// dataSource finds one object, by its ID or by any of the kind's filters.
func (k *kind) dataSource() *schema.Resource {
	id := chosen(schema.TypeString, "Its ID. It excludes every other argument.")
	attributes := crud.Attributes{"id": id}
	for _, f := range k.fields {
		attribute := f.schema()
		if f.role == filter {
			attribute.Optional, attribute.ConflictsWith = true, []string{"id"}
			id.ConflictsWith = append(id.ConflictsWith, f.name)
		}
		if f.allowed != nil {
			crud.OneOf(attribute, f.allowed...)
		}
		if f.role != resourceOnly {
			attributes[f.name] = attribute
		}
	}
	description := "The one " + k.noun + " that matches every argument given. A set matches if the " + k.noun + " has all of its elements."
	return crud.DataSource("the "+k.noun, description, attributes, func(ctx context.Context, client *api.Client, d *schema.ResourceData) (crud.Values, error) {
		object, err := k.find(ctx, client, d)
		values := k.values(object, resourceOnly)
		values["id"] = object.ID
		return values, err
	})
}

func (k *kind) find(ctx context.Context, client *api.Client, d *schema.ResourceData) (api.Object, error) {
	if id := crud.GetString(d, "id"); id != "" {
		return k.get(ctx, client, id)
	}
	found, err := client.Objects(ctx, k.path, nil)
	if err != nil {
		return api.Object{}, err
	}
	for _, f := range k.fields {
		if f.role == filter && !crud.RawAttribute(d.GetRawConfig(), f.name).IsNull() {
			wanted := stringsOf(d.Get(f.name))
			found = slices.DeleteFunc(found, func(object api.Object) bool { return !f.matches(object, wanted) })
		}
	}
	switch len(found) {
	case 0:
		return api.Object{}, fmt.Errorf("no %s matches: check the arguments, or give fewer", k.noun)
	case 1:
		return k.get(ctx, client, found[0].ID)
	}
	return api.Object{}, fmt.Errorf("%d match, such as %s and %s: give more arguments, or an id", len(found), found[0].ID, found[1].ID)
}

func (f field) matches(object api.Object, wanted []string) bool {
	value, _ := f.valueIn(object)
	held := stringsOf(value)
	if f.isDomain {
		held, wanted = crud.Map(held, tidyDomain), crud.Map(wanted, tidyDomain)
	}
	return !slices.ContainsFunc(wanted, func(element string) bool { return !slices.Contains(held, element) })
}

func (k *kind) idsDataSource() *schema.Resource {
	attributes := crud.Attributes{"ids": crud.Computed(schema.TypeSet, "Their IDs.")}
	if k == activations {
		attributes["certificate_id"] = crud.OptionalString("Lists only those of this certificate.")
	}
	return crud.DataSource("the "+k.noun+"s", "The IDs of the account's "+k.noun+"s.", attributes,
		func(ctx context.Context, client *api.Client, d *schema.ResourceData) (crud.Values, error) {
			query := url.Values{}
			if certificate, _ := d.Get("certificate_id").(string); certificate != "" {
				query.Set("filter[tls_certificate.id]", certificate)
			}
			all, err := client.Objects(ctx, k.path, query)
			return crud.Values{"ids": crud.Map(all, func(object api.Object) string { return object.ID })}, err
		})
}

func tlsDomainDataSource() *schema.Resource {
	attributes := crud.Attributes{"domain": crud.RequiredString("The domain name.")}
	users := []string{"tls_activation", "tls_certificate", "tls_subscription"}
	for _, user := range users {
		attributes[user+"_ids"] = crud.Computed(schema.TypeSet, "IDs of its "+strings.TrimPrefix(user, "tls_")+"s.")
	}
	return crud.DataSource("the TLS domain", "The activations, certificates and subscriptions that name a domain.", attributes,
		func(ctx context.Context, client *api.Client, d *schema.ResourceData) (crud.Values, error) {
			name := tidyDomain(crud.GetString(d, "domain"))
			all, err := client.Objects(ctx, "/tls/domains", nil)
			if err != nil {
				return nil, err
			}
			i := slices.IndexFunc(all, func(object api.Object) bool { return tidyDomain(object.ID) == name })
			if i < 0 {
				return nil, fmt.Errorf("no certificate or subscription names %s: check domain, or create one first", name)
			}
			values := crud.Values{"id": name}
			for _, user := range users {
				values[user+"_ids"] = all[i].Relationships[user+"s"].IDs
			}
			return values, nil
		})
}
