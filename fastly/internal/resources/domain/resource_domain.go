package domain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"sync"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/service"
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
		Noun: "the domain",
		Description: "A versionless domain. It belongs to the account, and linking it to a service needs no new service version. " +
			"If Fastly already has a record of the name with no service, as it may for a service's `domain` block, the resource takes that record over.",
		Schema:        domainSchema(),
		CustomizeDiff: planDomain,
		Collection:    domains,
		Expand:        expandDomain,
		Flatten:       flattenDomain,
		Create:        createDomain,
		Update:        updateDomain,
		Delete:        deleteDomain,
	}.Resource()
}

// noteNewLink lets the engine warn if the same plan removes a service's domain block of this name.
func noteNewLink(ctx context.Context, meta any, fqdn string) {
	service.Engine{Client: crud.Client(meta), Warn: shim.Warner(ctx)}.NoteVersionlessDomain(crud.NormalizeDomain(fqdn))
}

func planDomain(ctx context.Context, d *schema.ResourceDiff, meta any) error {
	if d.Id() == "" || crud.PlansChange(d, "service_id") && crud.KnownString(crud.RawAttribute(d.GetRawState(), "service_id")) == "" {
		noteNewLink(ctx, meta, crud.GetString(d, "fqdn"))
	}
	if crud.PlansChange(d, "service_id") && crud.RawAttribute(d.GetRawConfig(), "service_id").IsNull() {
		shim.Warn(ctx, "A domain will be unlinked from its service", "Fastly will stop serving "+crud.GetString(d, "fqdn")+". "+
			"If a fastly_domain_service_link manages the link, add lifecycle { ignore_changes = [service_id] } to the domain.")
	}
	return nil
}

// claims holds a claim for each domain that a resource has created or taken over in this run.
var claims sync.Map

type claim struct {
	client *api.Client
	fqdn   string
}

// createDomain takes over a record that has no service. Fastly makes such a record for the domain of a service's
// version, and then refuses to create another. A record that has a service is in use, so that needs an import.
func createDomain(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	wanted := expandDomain(d)
	if _, claimed := claims.LoadOrStore(claim{client, wanted.FQDN}, true); claimed {
		return fmt.Errorf("another resource in this configuration also creates the domain %s: remove one of the two", wanted.FQDN)
	}
	refusing := domains
	refusing.RefuseDuplicates = true
	err := crud.Create(ctx, client, d, refusing, wanted)
	exists, isDuplicate := errors.AsType[api.AlreadyExistsError](err)
	if !isDuplicate {
		return err
	}
	existing, err := domains.Get(ctx, client, exists.ID)
	if err != nil {
		return err
	}
	if existing.linkedService() != "" {
		return fmt.Errorf("the account already has the domain %s, linked to service %s. To manage it, import it as %s", wanted.FQDN, existing.linkedService(), exists.ID)
	}
	shim.Warn(ctx, "An existing domain was taken over", "Fastly already had a record of "+wanted.FQDN+" with no service. This resource now manages it, and deletes it on destroy.")
	d.SetId(exists.ID)
	if err := updateDomain(ctx, client, d); err != nil {
		// Saving the ID would taint the resource, and replacing it would delete the record.
		d.SetId("")
		return err
	}
	return nil
}

// deleteDomain keeps a record that another resource has taken over in this run, as happens with create_before_destroy.
func deleteDomain(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if _, claimed := claims.Load(claim{client, expandDomain(d).FQDN}); claimed {
		return nil
	}
	return crud.Bind(domains, d).Delete(ctx, client, d.Id())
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
