package account

import (
	"net/url"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/crud"
)

func dataSourceStagingIPs() *schema.Resource {
	type domain struct {
		Name      string
		StagingIP string `json:"staging_ip"`
	}
	return versionObjects[domain]{
		noun: "domains and staging addresses", attribute: "domains", collection: "domain", query: url.Values{"include": {"staging_ips"}},
		elementSchema: crud.Attributes{
			"name":       crud.ComputedString("The domain name."),
			"staging_ip": crud.ComputedString("The IP address at which the staged version of the service serves the domain."),
		},
		flatten: func(o domain) any { return crud.Values{"name": o.Name, "staging_ip": o.StagingIP} },
	}.dataSource()
}
