package account

import (
	"context"
	"net/url"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

func ipRanges() *schema.Resource {
	return crud.DataSource("Fastly's IP ranges", "The addresses from which Fastly reaches origins. It needs no token.", crud.Attributes{
		"cidr_blocks":      crud.Computed(schema.TypeList, "The IPv4 ranges, sorted as text."),
		"ipv6_cidr_blocks": crud.Computed(schema.TypeList, "The IPv6 ranges, sorted as text."),
	}, func(ctx context.Context, client *api.Client, _ *schema.ResourceData) (crud.Values, error) {
		var ranges struct {
			V4 []string `json:"addresses"`
			V6 []string `json:"ipv6_addresses"`
		}
		// An empty list would empty the firewall rules that are built from it.
		err := client.Do(ctx, api.Request{Path: "/public-ip-list", Verify: func() error { return api.Expect(len(ranges.V4) > 0, "addresses") }}, &ranges)
		slices.Sort(ranges.V4)
		slices.Sort(ranges.V6)
		return crud.Values{"cidr_blocks": ranges.V4, "ipv6_cidr_blocks": ranges.V6}, err
	})
}

func datacenters() *schema.Resource {
	pops := crud.ComputedSet("Every point of presence.", crud.Attributes{
		"code":   crud.ComputedString("Its short code."),
		"name":   crud.ComputedString("Its name."),
		"group":  crud.ComputedString("Its part of the world."),
		"shield": crud.ComputedString("What a backend's `shield` calls it, if it can shield."),
	})
	pops.Type, pops.Set = schema.TypeList, nil
	return crud.DataSource("Fastly's points of presence", "Fastly's points of presence.", crud.Attributes{"pops": pops},
		func(ctx context.Context, client *api.Client, _ *schema.ResourceData) (crud.Values, error) {
			type pop struct{ Code, Name, Group, Shield string }
			var all []pop
			err := client.Get(ctx, "/datacenters", &all)
			return crud.Values{"pops": crud.Map(all, func(p pop) any {
				return crud.Values{"code": p.Code, "name": p.Name, "group": p.Group, "shield": p.Shield}
			})}, err
		})
}

func services() *schema.Resource {
	return crud.DataSource("the services", "The account's services.", crud.Attributes{
		"ids": crud.Computed(schema.TypeSet, "Their IDs."),
		"details": crud.ComputedSet("Every service.", crud.Attributes{
			"id":          crud.ComputedString("Its ID."),
			"name":        crud.ComputedString("Its name."),
			"comment":     crud.ComputedString("Its comment."),
			"type":        crud.ComputedString("`vcl`, or `wasm` for Compute."),
			"customer_id": crud.ComputedString("ID of the account."),
			"version":     crud.Computed(schema.TypeInt, "Its active version. Fastly gives a number even when none is active."),
			"created_at":  crud.ComputedString("When it was created, in RFC 3339."),
			"updated_at":  crud.ComputedString("When it last changed, in RFC 3339."),
		}),
	}, func(ctx context.Context, client *api.Client, _ *schema.ResourceData) (crud.Values, error) {
		type listed struct {
			api.Service
			Number api.Int `json:"version"`
		}
		all, err := api.ListNumbered[listed](ctx, client, "/service", 100)
		return crud.Values{
			"ids": crud.Map(all, func(s listed) string { return s.ID }),
			"details": crud.Map(all, func(s listed) any {
				return crud.Values{
					"id": s.ID, "name": s.Name, "comment": s.Comment, "type": s.Type, "customer_id": s.CustomerID, "version": int(s.Number),
					"created_at": s.CreatedAt.Format(time.RFC3339), "updated_at": s.UpdatedAt.Format(time.RFC3339),
				}
			}),
		}, err
	})
}

// versionList is a data source for one collection of a service's version.
type versionList[T any] struct {
	noun, attribute, collection string
	query                       url.Values
	columns                     crud.Attributes
	row                         func(T) any
}

func (l versionList[T]) dataSource() *schema.Resource {
	return crud.DataSource("the "+l.noun, "The "+l.noun+" of one version of a service.", crud.Attributes{
		"service_id":      crud.RequiredString("ID of the service."),
		"service_version": {Type: schema.TypeInt, Required: true, ValidateFunc: validation.IntAtLeast(1), Description: "Number of the version."},
		l.attribute:       crud.ComputedSet("The "+l.noun+".", l.columns),
	}, func(ctx context.Context, client *api.Client, d *schema.ResourceData) (crud.Values, error) {
		version := api.VersionRef{Service: crud.GetString(d, "service_id"), Number: d.Get("service_version").(int)}
		var all []T
		err := client.Do(ctx, api.Request{Path: version.Path(l.collection), Query: l.query}, &all)
		return crud.Values{l.attribute: crud.Map(all, l.row)}, err
	})
}

func dictionaries() *schema.Resource {
	type dictionary struct {
		ID, Name  string
		WriteOnly bool `json:"write_only"`
	}
	return versionList[dictionary]{
		noun: "dictionaries", attribute: "dictionaries", collection: "dictionary",
		columns: crud.Attributes{
			"id":         crud.ComputedString("Its ID."),
			"name":       crud.ComputedString("Its name."),
			"write_only": crud.Computed(schema.TypeBool, "Whether its items are hidden from the API."),
		},
		row: func(o dictionary) any { return crud.Values{"id": o.ID, "name": o.Name, "write_only": o.WriteOnly} },
	}.dataSource()
}

func snippets() *schema.Resource {
	type snippet struct {
		ID, Name, Type, Content string
		Priority                api.Int
	}
	return versionList[snippet]{
		noun: "VCL snippets", attribute: "vcl_snippets", collection: "snippet",
		columns: crud.Attributes{
			"id":       crud.ComputedString("Its ID."),
			"name":     crud.ComputedString("Its name."),
			"type":     crud.ComputedString("The subroutine that it goes in."),
			"priority": crud.Computed(schema.TypeInt, "Lower runs first."),
			"content":  crud.ComputedString("Its VCL. Empty for a dynamic snippet."),
		},
		row: func(o snippet) any {
			return crud.Values{"id": o.ID, "name": o.Name, "type": o.Type, "priority": int(o.Priority), "content": o.Content}
		},
	}.dataSource()
}

func stagingIPs() *schema.Resource {
	type domain struct {
		Name      string
		StagingIP string `json:"staging_ip"`
	}
	return versionList[domain]{
		noun: "domains and staging addresses", attribute: "domains", collection: "domain", query: url.Values{"include": {"staging_ips"}},
		columns: crud.Attributes{
			"name":       crud.ComputedString("The domain name."),
			"staging_ip": crud.ComputedString("The address at which the staged version answers for it."),
		},
		row: func(o domain) any { return crud.Values{"name": o.Name, "staging_ip": o.StagingIP} },
	}.dataSource()
}
