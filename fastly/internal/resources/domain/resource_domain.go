package domain

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/ledger"
	"terraform-provider-fastly/fastly/internal/service"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/shim"
)

type domain struct {
	ID          string `json:"id,omitempty"`
	FQDN        string `json:"fqdn,omitempty"`
	Description string `json:"description"`
	// A domain may have both. With a routing config, it serves traffic even if it has no service.
	ServiceID nullable `json:"service_id"`
	RoutingID nullable `json:"routing_configuration_id"`
}

// nullable is the ID of what a domain is linked to. It is sent as null when it is empty, which unlinks the domain.
type nullable string

func (id nullable) MarshalJSON() ([]byte, error) {
	if id == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(id))
}

func (o domain) ObjectID() string { return o.ID }

// linkedService returns the ID of the domain's service, or an empty string if it has none.
func (o domain) linkedService() string { return string(o.ServiceID) }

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
	return withPermissions(crud.Attributes{
		"fqdn":        crud.SuppressEquivalent(crud.Validated(crud.RequiredForceNew("The fully qualified domain name."), crud.CheckDomain), crud.NormalizeDomain),
		"description": crud.OptionalString("A free-form description of the domain."),
		"service_id":  crud.OptionalString("ID of the service that serves the domain. Leave it out if a `fastly_domain_service_link` links the domain to a service."),
		"domain_id":   crud.ComputedString("ID of the domain."),
	})
}

func expandDomain(d *schema.ResourceData) domain {
	return domain{FQDN: crud.NormalizeDomain(crud.GetString(d, "fqdn")), Description: crud.GetString(d, "description"), ServiceID: nullable(crud.GetString(d, "service_id"))}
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

// privateState is a released format.
type privateState struct {
	// ImportedLink is true from an import until an apply that sets or changes service_id.
	ImportedLink bool `json:"imported_link,omitempty"`
	// OwnLink is the service or the routing config to which the resource had linked the domain, once a refresh has put someone else's link in state.
	OwnLink string `json:"own_link,omitempty"`
}

// noticingRelinks wraps a refresh, so that a link which someone else has made does not become the resource's own.
func (k linkKind) noticingRelinks(resource crud.Resource) crud.Resource {
	read := resource.ReadContext
	resource.ReadContext = func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		private := shim.PrivateState[privateState](ctx)
		own, problems := cmp.Or(private.OwnLink, crud.GetString(d, k.argument)), read(ctx, d, meta)
		if private.OwnLink = ""; own != crud.GetString(d, k.argument) {
			private.OwnLink = own
		}
		shim.SetPrivateState(ctx, private)
		return problems
	}
	return resource
}

func notOwnLink(existing domain) error {
	return fmt.Errorf("it is linked to %s, and this resource did not make that link: remove the link first, "+
		"or keep it and forget the resource, with a removed block or terraform state rm", existing.user())
}

func resourceDomain() crud.Resource {
	return serviceLink.noticingRelinks(crud.Lifecycle[domain]{
		Noun: "the domain",
		Description: "A versionless domain. It belongs to the account, and linking it to a service needs no new service version. " +
			"If Fastly already has a record of the name with no service and no routing config, as it may for a service's `domain` block, the resource takes that record over.",
		Schema:        domainSchema(),
		CustomizeDiff: planDomain,
		Collection:    domains,
		Expand:        expandDomain,
		Flatten:       flattenDomain,
		Create:        createDomain,
		Update:        updateDomain,
		Delete:        deleteDomain,
		Import: func(ctx context.Context, _ *api.Client, _ *schema.ResourceData) error {
			shim.SetPrivateState(ctx, privateState{ImportedLink: true})
			return nil
		},
	}.Resource())
}

func planDomain(ctx context.Context, d *schema.ResourceDiff, meta any) error {
	call := shim.CallFrom(ctx)
	fqdn, before := crud.NormalizeDomain(call.Config.GetString("fqdn", "")), call.Prior.GetString("service_id", "")
	wantsLink := call.Config.GetString("service_id", "") != "" || call.Config.AnyUnknown("service_id")
	if err := serviceLink.checkNotServedAsClassic(ctx, fqdn); err != nil {
		return err
	}
	switch {
	case d.Id() == "":
		existing, err := findDomain(ctx, crud.Client(meta), fqdn)
		if err != nil && !api.CannotRead(err) {
			return err
		}
		existing.FQDN = fqdn
		return serviceLink.planTaking(ctx, existing)
	case fqdn != "" && fqdn != crud.NormalizeDomain(call.Prior.GetString("fqdn", "")):
		// Terraform plans the new domain next, as a create.
		return planDeleting(ctx, call.Prior)
	case before == "" && wantsLink:
		existing, err := readForPlan(ctx, crud.Client(meta), d.Id())
		if existing.ID == "" {
			return err
		}
		return serviceLink.planTaking(ctx, existing)
	case wantsLink:
		return serviceLink.planKeeping(ctx, d.Id())
	case before != "" && shim.PrivateState[privateState](ctx).ImportedLink && !call.Config.GetBool(allowOverwrite, false):
		return fmt.Errorf("the import found the domain linked to service %s, and this plan would unlink it. To keep the link, set service_id, "+
			"or add lifecycle { ignore_changes = [service_id] } if something else manages it. To unlink it, set %s = true", before, allowOverwrite)
	case before != "" && shim.PrivateState[privateState](ctx).OwnLink != "" && !call.Config.GetBool(allowOverwrite, false):
		return fmt.Errorf("someone else has linked the domain to service %s, and this plan would unlink it. To keep the link, "+
			"add lifecycle { ignore_changes = [service_id] }. To unlink it, set %s = true", before, allowOverwrite)
	case before != "":
		return serviceLink.planUnlinking(ctx, d.Id(), call.Prior.GetString("fqdn", ""), true)
	}
	return nil
}

// planDomainDestroy also runs during an apply with create_before_destroy, after the new resource has taken the record over.
func planDomainDestroy(ctx context.Context, prior shim.Attributes, _ any) error {
	if shim.Ledger(ctx).Find(createdDomains, crud.NormalizeDomain(prior.GetString("fqdn", ""))).Written != nil {
		return nil
	}
	return planDeleting(ctx, prior)
}

func planDeleting(ctx context.Context, prior shim.Attributes) error {
	id, fqdn := prior.GetString("id", ""), prior.GetString("fqdn", "")
	return cmp.Or(serviceLink.planUnlinking(ctx, id, fqdn, prior.GetString("service_id", "") != ""), routingLink.planUnlinking(ctx, id, fqdn, false))
}

// findDomain returns a domain with no ID if Fastly has no record of the name, or if the name is not known yet.
func findDomain(ctx context.Context, client *api.Client, fqdn string) (domain, error) {
	if fqdn == "" {
		return domain{}, nil
	}
	found, err := domains.Find(api.WithSecrets(ctx, fqdn), client, domain{FQDN: fqdn})
	if len(found) == 0 {
		return domain{}, err
	}
	return found[0], err
}

// createDomain takes over a record that is not in use. Fastly makes such a record for the domain of a service's
// version, and then refuses to create another.
func createDomain(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	wanted := expandDomain(d)
	if shim.Ledger(ctx).Record(ledger.Write, createdDomains, wanted.FQDN).Written != nil {
		return errors.New("another resource in this configuration also creates this domain: remove one of the two")
	}
	id, err := domains.FindDuplicate(ctx, client, wanted)
	if err != nil {
		return err
	}
	if id == "" {
		// After a lost reply, a record with other values is not the result of this request.
		exact := domains
		exact.Matches = func(sent, listed domain) bool {
			return domains.Matches(sent, listed) && listed.editable() == sent.editable()
		}
		refusal := crud.Create(ctx, client, d, exact, wanted)
		if !api.IsRefusal(refusal, http.StatusBadRequest) {
			return refusal
		}
		// A service's activation may have made the record since the look-up. Fastly refuses a duplicate with a 400.
		existing, err := findDomain(ctx, client, wanted.FQDN)
		if id = existing.ID; id == "" {
			return errors.Join(refusal, err)
		}
	}
	// Saving the ID after a failure would taint the resource, and replacing it would delete the record.
	if err = writeDomain(ctx, client, d, id, true); err == nil {
		d.SetId(id)
	}
	return err
}

// deleteDomain keeps a record that another resource has taken over in this run, as happens with create_before_destroy.
// Terraform destroys a domain's link first, so a link that remains is someone else's.
func deleteDomain(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if shim.Ledger(ctx).Find(createdDomains, expandDomain(d).FQDN).Written != nil {
		return nil
	}
	existing, err := domains.Get(ctx, client, d.Id())
	if err != nil {
		return err
	}
	own := cmp.Or(shim.PrivateState[privateState](ctx).OwnLink, crud.GetString(d, "service_id"))
	if linked := existing.linkedService(); existing.RoutingID != "" || linked != "" && linked != own {
		return notOwnLink(existing)
	}
	return crud.Bind(domains, d).Delete(ctx, client, d.Id())
}

func updateDomain(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if shim.CallFrom(ctx).Config.GetString("service_id", "") != "" || d.HasChange("service_id") {
		shim.SetPrivateState(ctx, privateState{})
	}
	before, _ := d.GetChange("service_id")
	return writeDomain(ctx, client, d, d.Id(), before == "" && d.HasChange("service_id"))
}

func writeDomain(ctx context.Context, client *api.Client, d *schema.ResourceData, id string, takes bool) error {
	return editDomain(ctx, client, id, func(before domain, after *domain) error {
		after.Description = crud.GetString(d, "description")
		if d.HasChange("service_id") {
			after.ServiceID = nullable(crud.GetString(d, "service_id"))
		}
		if takes {
			return serviceLink.checkUnused(ctx, before)
		}
		return nil
	})
}

func (o domain) editable() domain {
	return domain{Description: o.Description, ServiceID: o.ServiceID, RoutingID: o.RoutingID}
}

// editDomain reads the domain first, so that what another resource manages is sent back unchanged. It reads the result back.
// Whether Fastly keeps a member that is left out is not known, so all three are sent.
func editDomain(ctx context.Context, client *api.Client, id string, edit func(before domain, after *domain) error) error {
	// A domain's two links may be applied at the same time.
	unlock, err := client.Lock(ctx, "edit "+domains.ObjectPath(id))
	if err != nil {
		return err
	}
	defer unlock()
	before, err := domains.Get(ctx, client, id)
	if err != nil {
		return err
	}
	after := before.editable()
	if err := edit(before, &after); err != nil {
		return err
	}
	if after == before.editable() {
		return nil
	}
	if err := checkTargetIsActive(ctx, client, before.linkedService(), after.linkedService()); err != nil {
		return err
	}
	// Unlinking changes the service that the domain leaves, so it takes that service's write lock.
	locked := domains
	locked.LockKey = cmp.Or(after.linkedService(), before.linkedService())
	if err := locked.Update(ctx, client, id, after); err != nil {
		return err
	}
	if after.ServiceID != before.ServiceID {
		shim.Ledger(ctx).Record(ledger.Write, service.LinkedServices, before.linkedService())
	}
	if after.RoutingID != before.RoutingID {
		shim.Ledger(ctx).Record(ledger.Write, linkedConfigs, string(before.RoutingID))
	}
	locked.Verify = func(read domain) error {
		return api.Expect(read.editable() == after, "what was sent")
	}
	_, err = locked.Get(ctx, client, id)
	return err
}

// checkTargetIsActive refuses to move a domain from a service that is live to one that is not. A plan cannot tell, because the
// same apply may activate that service first.
func checkTargetIsActive(ctx context.Context, client *api.Client, from, to string) error {
	if from == "" || to == "" || from == to || shim.CallFrom(ctx).Config.GetBool(model.AllowDomainGap, false) {
		return nil
	}
	target, err := client.Details(ctx, to, 0)
	if err != nil || target.ActiveVersion() > 0 {
		return crud.MaskNotFound(err)
	}
	if source, err := client.Details(ctx, from, 0); err != nil || source.ActiveVersion() == 0 {
		return crud.IgnoreNotFound(err)
	}
	return fmt.Errorf("service %s has no active version, so no service would serve the domain: activate one first, or set %s = true", to, model.AllowDomainGap)
}
