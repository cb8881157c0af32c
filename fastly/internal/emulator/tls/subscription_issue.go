package tls

import (
	"cmp"
	"time"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

// readsToIssue leaves room for a plan that reads a subscription for its resource and for two data sources.
const readsToIssue = 4

// issueIfPolled stands in for Fastly's check of DNS. The emulator cannot see DNS, so it takes a client that polls a
// subscription for one that has made the records and is waiting.
//
// Only the reads since the client connected count. Terraform starts the provider afresh for each plan and each apply,
// so refreshes never add up, however many there are and however fast they come. A provider that polls stays connected,
// whatever its interval and its query. Reads over other connections count too, because it may have a pool of them.
func issueIfPolled(c *rest.Call, e *rest.Entity) {
	if e.Attributes["state"] != "pending" || c.ConnectedAt == nil {
		return
	}
	// Options.Now is not used, because a test may have stopped that clock.
	d := dataIn(c.Account)
	d.reads[e.ID] = append(d.reads[e.ID], time.Now())
	if reads := d.reads[e.ID]; len(reads) >= readsToIssue && !reads[len(reads)-readsToIssue].Before(*c.ConnectedAt) {
		issueSubscription(c, e)
	}
}

// issueSubscription gives the subscription its certificate, and creates a TLS activation for each of its
// domains that has none.
func issueSubscription(c *rest.Call, e *rest.Entity) {
	e.Attributes["state"], e.Attributes["has_active_order"] = "issued", false
	e.Related["tls_certificates"] = []string{stableID(e.ID, certificateType)}
	configuration := cmp.Or(e.RelatedID(currentConfiguration), e.RelatedID(configurationType))
	for _, domain := range e.Related[domainsRelationship.Name] {
		if !hasActivationFor(c.Account, domain) {
			id := rest.NewID()
			c.Account.Entities(activationType).Put(id, &rest.Entity{ID: id, Attributes: rest.JSON{"created_at": c.Timestamp()}, Related: map[string][]string{
				certificateType: e.Related["tls_certificates"], configurationType: {configuration}, tlsDomainType: {domain},
			}})
		}
	}
}
