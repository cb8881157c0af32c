package stores

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/ledger"
	"terraform-provider-fastly/fastly/internal/shim"
)

const (
	unlinkAdvice = "remove that resource_link block and apply, then destroy the %s in a second apply"
	emptyAdvice  = "Delete them, or set force_destroy = true and apply before you destroy or replace it"
)

// keys believes an empty list only if a second read agrees.
func (t storeType) keys(ctx context.Context, client *api.Client, id string) ([]string, error) {
	keys, err := t.someKeys(ctx, client, id)
	if err != nil || len(keys) > 0 {
		return keys, err
	}
	return t.someKeys(ctx, client, id)
}

// linkedServices returns the services whose active or staged version links to the store.
func linkedServices(ctx context.Context, client *api.Client, id string) ([]string, error) {
	links, err := client.StoreLinks(ctx, id)
	if err != nil {
		return nil, fmt.Errorf("looking for services that link to it: %w", crud.MaskNotFound(err))
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(links.Active, links.Staged)))), nil
}

// planDestroy refuses a linked store that has contents. Fastly would refuse too, but only after their resources had deleted them.
//
// In terraform destroy, a store is planned after the resources that use it. Resources that were removed from the configuration
// are planned in any order, so what the ledger lacks may still come. That can cost a needless refusal, but never data.
func (t storeType) planDestroy(ctx context.Context, prior shim.Attributes, meta any) error {
	client, id, book := crud.Client(meta), prior.GetString("id", ""), shim.Ledger(ctx)
	keys, err := t.keys(ctx, client, id)
	if err != nil || len(keys) == 0 {
		return crud.IgnoreNotFound(err)
	}
	services, err := linkedServices(ctx, client, id)
	if err != nil {
		return err
	}
	destroyed := book.Find(ledger.Destroyed, services...).Released
	if services = slices.DeleteFunc(services, func(service string) bool { return slices.Contains(destroyed, service) }); len(services) > 0 {
		return fmt.Errorf("a live version of the service %s links to the %s %s, so "+unlinkAdvice+
			". To remove the service as well, use terraform destroy, with -target if other resources are to stay", strings.Join(services, ", "), t.noun, id, t.noun)
	}
	switch {
	case len(book.Find(ledger.Keys(id), keys...).Released) == len(keys):
	case prior.GetBool("force_destroy", false):
		t.warnOfLoss(ctx, id)
	case t.isWrittenByServices:
		return fmt.Errorf("the %s %s has contents that this plan is not known to delete. %s", t.noun, id, emptyAdvice)
	default:
		shim.Warn(ctx, "The "+t.noun+" is not empty", fmt.Sprintf("Unless other resources in this apply delete all the contents of %s, destroying it fails. %s.", id, emptyAdvice))
	}
	return nil
}

func (t storeType) warnOfLoss(ctx context.Context, id string) {
	shim.Warn(ctx, "The "+t.noun+" is not empty", fmt.Sprintf("The contents of %s are deleted with it, whoever wrote them, because it has force_destroy.", id))
}

// planReplacement refuses to replace a store that has contents. Terraform destroys it before it updates their resources.
func (t storeType) planReplacement(ctx context.Context, d *schema.ResourceDiff, meta any) error {
	call, private := shim.CallFrom(ctx), shim.PrivateState[privateState](ctx)
	id := call.Replaces()
	if call.Prior.Exists() {
		private.MustBeEmpty = !call.Prior.GetBool("force_destroy", false)
		shim.SetPrivateState(ctx, private)
		// Only the second plan shows a -replace, and Terraform drops the warnings of that plan.
		if crud.PlansChange(d, "name") {
			id = d.Id()
		}
	}
	if id == "" {
		return nil
	}
	keys, err := t.keys(ctx, crud.Client(meta), id)
	switch {
	case err != nil || len(keys) == 0:
		return crud.IgnoreNotFound(err)
	case private.MustBeEmpty:
		call.Refuse("This "+t.noun+" cannot be replaced", fmt.Sprintf("The %s %s has contents, and the new one would get only those that a resource declares. %s.", t.noun, id, emptyAdvice))
	default:
		t.warnOfLoss(ctx, id)
	}
	return nil
}

func (t storeType) delete(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	err := t.prepareDelete(ctx, client, d)
	if err == nil {
		err = t.collection().Delete(ctx, client, d.Id())
	}
	if api.IsConflict(err) {
		return fmt.Errorf("%w. If a service links to the %s, "+unlinkAdvice+". To rename it in one apply, give it create_before_destroy", err, t.noun, t.noun)
	}
	return err
}

// prepareDelete refuses to lose a store's contents without force_destroy. With it, it empties the store if Fastly requires
// that, but only after checking that no link would make Fastly refuse the delete.
func (t storeType) prepareDelete(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	keys, err := t.keys(ctx, client, d.Id())
	switch {
	case err != nil || len(keys) == 0:
		return err
	case !d.Get("force_destroy").(bool):
		return fmt.Errorf("the %s still has contents. %s", t.noun, emptyAdvice)
	case t.deleteEntries == nil:
		return nil
	}
	services, err := linkedServices(ctx, client, d.Id())
	if err != nil {
		return err
	}
	if len(services) > 0 {
		return fmt.Errorf("a live version of the service %s links to the %s, so no key was deleted: "+unlinkAdvice, strings.Join(services, ", "), t.noun, t.noun)
	}
	return t.deleteEntries(ctx, client, d.Id())
}
