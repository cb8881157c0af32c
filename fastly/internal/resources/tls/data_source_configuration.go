package tls

import (
	"net/url"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

type configuration struct {
	ID            string      `json:"id"`
	Name          string      `json:"name"`
	Default       bool        `json:"default"`
	Bulk          bool        `json:"bulk"` // It is true for Platform TLS.
	HTTPProtocols []string    `json:"http_protocols"`
	TLSProtocols  []string    `json:"tls_protocols"`
	CreatedAt     string      `json:"created_at"`
	UpdatedAt     string      `json:"updated_at"`
	DNSRecords    []dnsRecord `json:"included"`
}

type dnsRecord struct {
	Value  string `json:"id"`
	Type   string `json:"record_type"`
	Region string `json:"region"`
}

func (c configuration) ObjectID() string { return c.ID }

var configurations = api.Collection[configuration]{
	Path:     "/tls/configurations",
	Paging:   api.JSONAPIPaging,
	Encoding: api.JSONAPIEncoding("tls_configuration"),
	GetQuery: url.Values{"include": {"dns_records"}},
}

func flattenConfiguration(_ *schema.ResourceData, c configuration) crud.Values {
	tlsService := "CUSTOM"
	if c.Bulk {
		tlsService = "PLATFORM"
	}
	return crud.Values{
		"name": c.Name, "default": c.Default, "http_protocols": c.HTTPProtocols, "tls_protocols": c.TLSProtocols,
		"tls_service": tlsService, "created_at": c.CreatedAt, "updated_at": c.UpdatedAt,
		"dns_records": crud.Map(c.DNSRecords, func(record dnsRecord) any {
			return crud.Values{"record_type": record.Type, "record_value": record.Value, "region": record.Region}
		}),
	}
}

func dataSourceConfiguration() crud.Resource {
	by := []string{"default", "http_protocols", "name", "tls_protocols", "tls_service"}
	return search[configuration]{noun: "TLS configuration", collection: configurations, flatten: flattenConfiguration, by: by, schema: crud.Attributes{
		"name":           crud.ComputedString("Name of the configuration."),
		"default":        crud.Computed(schema.TypeBool, "Whether this is the account's default configuration."),
		"http_protocols": crud.Computed(schema.TypeSet, "The HTTP versions that the configuration offers, such as `http/2`."),
		"tls_protocols":  crud.Computed(schema.TypeSet, "The TLS versions that the configuration offers, such as `1.3`."),
		"tls_service":    crud.OneOf(crud.ComputedString("`PLATFORM` for a Platform TLS configuration, and `CUSTOM` for any other."), "PLATFORM", "CUSTOM"),
		"dns_records": crud.ComputedSet("The DNS records that send a domain's traffic to this configuration.", crud.Attributes{
			"record_type":  crud.ComputedString("Type of the record: `A`, `AAAA` or `CNAME`."),
			"record_value": crud.ComputedString("The IP address or host name that the record points to."),
			"region":       crud.ComputedString("The region of Fastly's network that the record sends traffic to."),
		}),
		"created_at": crud.ComputedString(describeCreatedAt),
		"updated_at": crud.ComputedString(describeUpdatedAt),
	}}.dataSource()
}
