package tls

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/crud"
)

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
