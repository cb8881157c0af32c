package entries

import (
	"context"
	"maps"
	"net/url"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/ledger"
	"terraform-provider-fastly/fastly/internal/ownership"
	"terraform-provider-fastly/fastly/internal/resources/entries/container"
	"terraform-provider-fastly/fastly/internal/resources/entries/contents"
	"terraform-provider-fastly/fastly/internal/shim"
)

// justImported has the salt of each resource that this run has imported. Two may import one container, and they have the same ID.
var justImported = ledger.Scope{Kind: "import that has just been read"}

func (t *resourceType) refresh(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	call, private := shim.CallFrom(ctx), shim.PrivateState[privateState](ctx)
	prior := t.declaredIn(call.Prior)
	isFresh := private.JustRead
	private.Salt, private.JustRead = private.Salt.OrNew(ctx), false
	shim.SetPrivateState(ctx, private)
	if isFresh {
		shim.Ledger(ctx).Record(ledger.Write, justImported, string(private.Salt))
		return nil
	}
	if private.Failed {
		// Terraform plans a tainted resource as a new one, straight after this refresh.
		t.handOver(ctx, prior.container, prior.entries)
	}
	if t.refresher != nil {
		return t.refresher(ctx, t, client, d)
	}
	r := t.remote(client, prior.container, prior.entries)
	if !prior.mode.IsEnforced() && !prior.allowOverwrite {
		return r.checkExists(ctx)
	}
	if err := r.open(ctx, prior.entries, prior.entries); err != nil || r.writeOnly {
		return err
	}
	var refreshed contents.Entries
	if prior.mode.IsEnforced() {
		refreshed = r.spelledAs(prior.entries)
	} else {
		// With allow_overwrite, a key may have come from a resource under another alias or in another state, which has deleted it since.
		refreshed = prior.entries.AlsoIn(r.current)
	}
	var others contents.Entries
	if prior.mode == ownership.OwnsAll {
		others = r.current.Without(prior.entries).Where(canBeInState)
		refreshed = contents.Union(refreshed, others)
	}
	if !maps.Equal(refreshed, prior.entries) {
		t.recordOutside(ctx, prior.entries, refreshed)
		t.form.Write(call, call.Prior, refreshed)
	}
	if prior.mode == ownership.OwnsAll {
		private = shim.PrivateState[privateState](ctx)
		private.Undeclared = contents.Union(contents.KeysOnly(private.Undeclared).AlsoIn(refreshed), others).Identities()
		shim.SetPrivateState(ctx, private)
	}
	return nil
}

// spelledAs returns those of held that the container has, as it has them but in the spelling of held, so that a spelling is no change.
func (r *remote) spelledAs(held contents.Entries) contents.Entries {
	refreshed := held.AlsoIn(r.current)
	for name, e := range refreshed {
		current := r.current[name]
		if !r.SameContent(e, current) {
			if e.Negated != current.Negated {
				e.MapKey = ""
			}
			e.Value, e.Negated = current.Value, current.Negated
		}
		if e.ID != "" || r.Meaning != nil && e.MapKey == "" {
			e.ID = current.ID
		}
		refreshed[name] = e
	}
	return refreshed
}

// checkExists finds out whether the container is there, without loading its entries.
func (r *remote) checkExists(ctx context.Context) error {
	request := api.Request{Path: r.Path(r.in)}
	if r.Collection == "dictionary" || r.Collection == "acl" {
		request.Query = url.Values{"per_page": {"1"}}
	}
	return r.whileCheckingService(ctx, func(ctx context.Context) error {
		return r.reread(ctx, staleReadWaits, func() (bool, error) { return true, r.ignoreIfWriteOnly(ctx, r.client.Do(ctx, request, nil)) })
	})
}

// startImport puts every entry in state. Terraform does not show an import the configuration, so the resource owns none of them yet.
func (t *resourceType) startImport(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	values := crud.Values{importedAttribute: true}
	if t.ManageArgument != "" {
		values[t.ManageArgument] = t.manageAfterImport
	}
	if err := crud.SetAll(d, values); err != nil {
		return err
	}
	// An import reads all that a refresh would, unless the type leaves that to a refresh of its own.
	shim.SetPrivateState(ctx, privateState{JustRead: t.refresher == nil})
	if t.importer != nil {
		return t.importer(ctx, t, client, d)
	}
	all, err := t.importAll(ctx, client, d)
	t.form.Write(shim.CallFrom(ctx), shim.Attributes{}, all)
	return err
}

func (t *resourceType) importAll(ctx context.Context, client *api.Client, d *schema.ResourceData) (contents.Entries, error) {
	if err := crud.SplitID(d, t.idFormat); err != nil {
		return nil, err
	}
	service, _ := d.Get(serviceArgument).(string)
	r := t.remote(client, container.Ref{Service: service, ID: crud.GetString(d, t.IDArgument)}, nil)
	err := r.open(ctx, nil, nil)
	return r.current, err
}
