package domain

import (
	"cmp"
	"context"
	"fmt"
	"net/url"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

type domain struct {
	ID          string  `json:"id,omitempty"`
	FQDN        string  `json:"fqdn,omitempty"`
	Description string  `json:"description"`
	ServiceID   *string `json:"service_id"` // Null unlinks the domain.
}

func (o domain) ObjectID() string { return o.ID }

// linkedService returns the ID of the domain's service, or an empty string if it has none.
func (o domain) linkedService() string {
	if o.ServiceID == nil {
		return ""
	}
	return *o.ServiceID
}

// linkTo links the domain to a service, or unlinks it if the ID is empty.
func (o *domain) linkTo(serviceID string) {
	o.ServiceID = nil
	if serviceID != "" {
		o.ServiceID = &serviceID
	}
}

var domains = api.Collection[domain]{
	Path:      "/domain-management/v1/domains",
	Paging:    api.CursorPaging,
	ListQuery: url.Values{"limit": {"100"}},
	LockKey:   "{service_id}",
	Filter:    func(sent domain) url.Values { return url.Values{"fqdn": {sent.FQDN}} },
	Matches:   func(sent, listed domain) bool { return crud.NormalizeDomain(listed.FQDN) == sent.FQDN },
	Verify:    func(found domain) error { return api.Expect(found.FQDN != "", "a domain name") },
}

func domainSchema() crud.Attributes {
	return crud.Attributes{
		"fqdn":        crud.SuppressEquivalent(crud.Validated(crud.RequiredForceNew("The fully qualified domain name."), crud.CheckDomain), crud.NormalizeDomain),
		"description": crud.OptionalString("A free-form description of the domain."),
		"service_id":  crud.OptionalString("ID of the service that serves the domain. Leave it out if a `fastly_domain_service_link` links the domain to a service."),
		"domain_id":   crud.ComputedString("ID of the domain."),
	}
}

func expandDomain(d *schema.ResourceData) domain {
	expanded := domain{FQDN: crud.NormalizeDomain(crud.GetString(d, "fqdn")), Description: crud.GetString(d, "description")}
	expanded.linkTo(crud.GetString(d, "service_id"))
	return expanded
}

func flattenDomain(d *schema.ResourceData, o domain) crud.Values {
	values := crud.Values{"fqdn": o.FQDN, "description": o.Description, "domain_id": o.ID}
	// A link that this resource did not make stays out of its state, because another resource may manage it.
	// An import, which has no fqdn yet, does record the link.
	if crud.GetString(d, "service_id") != "" || crud.GetString(d, "fqdn") == "" {
		values["service_id"] = o.linkedService()
	}
	return crud.KeepDomainSpelling(d, values, "fqdn")
}

func resourceDomain() *schema.Resource {
	return crud.Lifecycle[domain]{
		Noun:          "the domain",
		Description:   "A versionless domain. It belongs to the account, and linking it to a service needs no new service version.",
		Schema:        domainSchema(),
		CustomizeDiff: warnOfUnlinking,
		Collection:    domains,
		Expand:        expandDomain,
		Flatten:       flattenDomain,
		Create:        createDomain,
		Update:        updateDomain,
	}.Resource()
}

func warnOfUnlinking(ctx context.Context, d *schema.ResourceDiff, _ any) error {
	if crud.PlansChange(d, "service_id") && crud.RawAttribute(d.GetRawConfig(), "service_id").IsNull() {
		shim.Warn(ctx, "A domain will be unlinked from its service", "Fastly will stop serving "+crud.GetString(d, "fqdn")+". "+
			"If a fastly_domain_service_link manages the link, add lifecycle { ignore_changes = [service_id] } to the domain.")
	}
	return nil
}

func createDomain(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	wanted := expandDomain(d)
	err := crud.Create(ctx, client, d, domains, wanted)
	if err != nil {
		// This lookup only improves the message, so its own error is dropped.
		if existing, _ := domains.Find(ctx, client, wanted); len(existing) > 0 {
			return fmt.Errorf("%w. The account already has the domain %s. To manage it, import it as %s", err, wanted.FQDN, existing[0].ID)
		}
	}
	return err
}

func updateDomain(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	return editDomain(ctx, client, d.Id(), func(o *domain) {
		o.Description = crud.GetString(d, "description")
		if d.HasChange("service_id") {
			o.linkTo(crud.GetString(d, "service_id"))
		}
	})
}

// editDomain reads the domain first, so that what another resource manages is sent back unchanged.
func editDomain(ctx context.Context, client *api.Client, id string, edit func(*domain)) error {
	before, err := domains.Get(ctx, client, id)
	if err != nil {
		return err
	}
	after := domain{Description: before.Description}
	after.linkTo(before.linkedService())
	edit(&after)
	if after.Description == before.Description && after.linkedService() == before.linkedService() {
		return nil
	}
	// Unlinking changes the service that the domain leaves, so it takes that service's write lock.
	locked := domains
	locked.LockKey = cmp.Or(after.linkedService(), before.linkedService())
	return locked.Update(ctx, client, id, after)
}
