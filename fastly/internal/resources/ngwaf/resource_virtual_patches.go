package ngwaf

import (
	"context"
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/ledger"
	"terraform-provider-fastly/fastly/internal/shim"
)

type virtualPatch struct {
	ID      string `json:"id,omitempty"`
	Mode    string `json:"mode"`
	Enabled bool   `json:"enabled"`
}

func (p virtualPatch) ObjectID() string { return p.ID }

// virtualPatchCollection is Fastly's catalog, which every workspace has. Nothing in it can be created or deleted.
func virtualPatchCollection() api.Collection[virtualPatch] {
	return collectionIn[virtualPatch](workspaceScope, "virtual-patches", nil)
}

func virtualPatchSchema() crud.Attributes {
	return workspaceScope.withWorkspaceID(crud.Attributes{
		"virtual_patch_id": crud.SuppressEquivalent(crud.RequiredForceNew("ID of the patch in Fastly's catalog, such as `CVE-2017-5638`."), normalizePatchID),
		"action":           crud.OneOf(crud.RequiredString("What happens to a request that the patch matches."), "log", "block"),
		"enabled":          {Type: schema.TypeBool, Required: true, Description: "Whether the patch is on."},
	})
}

// normalizePatchID writes a CVE number as Fastly's catalog does.
func normalizePatchID(id string) string {
	id = strings.TrimSpace(id)
	if upper := strings.ToUpper(id); strings.HasPrefix(upper, "CVE-") {
		return upper
	}
	return id
}

func resourceVirtualPatch() crud.Resource {
	// Every workspace has every patch, so only one that is on counts as the user's.
	listing := crud.ListingFor(virtualPatchCollection(), "id", func(listed virtualPatch) bool { return listed.Enabled })
	return crud.WithListing(crud.Operations{
		Noun: "the virtual patch",
		Description: "The settings of one virtual patch in a Next-Gen WAF workspace, despite the plural in the name. A virtual patch matches attacks on one known vulnerability. " +
			"Every workspace has all of Fastly's patches, so this resource creates and deletes nothing. " +
			"Destroying it turns the patch off. Only one resource can have a patch.",
		Schema:        virtualPatchSchema(),
		CustomizeDiff: checkPatchIsInCatalog,
		Create:        createVirtualPatch,
		Read:          readVirtualPatch,
		Update:        setVirtualPatch,
		Delete:        turnOffVirtualPatch,
		Import:        importVirtualPatch,
	}.Resource(), listing)
}

// checkPatchIsInCatalog refuses a mistyped ID in the plan, because a replacement would first turn the former patch off.
func checkPatchIsInCatalog(ctx context.Context, d *schema.ResourceDiff, meta any) error {
	configured := func(name string) string { return crud.KnownString(crud.RawAttribute(d.GetRawConfig(), name)) }
	workspaceID, id := configured("workspace_id"), normalizePatchID(configured("virtual_patch_id"))
	// Terraform plans a replacement once more as a create, so a resource that exists needs no check.
	if !d.GetRawState().IsNull() || workspaceID == "" || id == "" {
		return nil
	}
	// The apply reports any other failure.
	if _, err := virtualPatchCollection().Bind(configured).GetNew(ctx, crud.Client(meta), id); api.IsNotFound(err) {
		return explainMissingPatch(ctx, crud.Client(meta), workspaceID)
	}
	return nil
}

// explainMissingPatch says which of the two IDs caused a 404.
func explainMissingPatch(ctx context.Context, client *api.Client, workspaceID string) error {
	if err := checkWorkspaceExists(ctx, client, workspaceID); err != nil {
		return err
	}
	return errors.New("the workspace has no such virtual patch. Set virtual_patch_id to an ID that the data source fastly_ngwaf_virtual_patches lists")
}

func patchIDOf(d *schema.ResourceData) string {
	return normalizePatchID(crud.GetString(d, "virtual_patch_id"))
}

func createVirtualPatch(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	_, err := crud.Bind(virtualPatchCollection(), d).GetNew(ctx, client, patchIDOf(d))
	if api.IsNotFound(err) {
		return explainMissingPatch(ctx, client, crud.GetString(d, "workspace_id"))
	}
	if err == nil {
		err = setVirtualPatch(ctx, client, d)
	}
	if err == nil {
		d.SetId(patchIDOf(d))
	}
	return err
}

func readVirtualPatch(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	patch, err := crud.Bind(virtualPatchCollection(), d).Get(ctx, client, d.Id())
	if err != nil {
		return err
	}
	return crud.SetAll(d, crud.Values{"action": patch.Mode, "enabled": patch.Enabled})
}

func importVirtualPatch(_ context.Context, _ *api.Client, d *schema.ResourceData) error {
	err := crud.SplitID(d, "{workspace_id}/{virtual_patch_id}")
	if err == nil {
		d.SetId(patchIDOf(d))
	}
	return err
}

func setVirtualPatch(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	return writeVirtualPatch(ctx, client, d, ledger.Write)
}

func turnOffVirtualPatch(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	return writeVirtualPatch(ctx, client, d, ledger.Release)
}

// writeVirtualPatch does not turn off a patch that this apply has set. With create_before_destroy, Terraform destroys
// a replaced resource after it has created the new one, and both may be for one patch.
func writeVirtualPatch(ctx context.Context, client *api.Client, d *schema.ResourceData, role ledger.Role) error {
	patches := crud.Bind(virtualPatchCollection(), d)
	path := patches.ObjectPath(patchIDOf(d))
	unlock, err := client.Lock(ctx, path)
	if err != nil {
		return err
	}
	defer unlock()
	if earlier := shim.Ledger(ctx).Record(role, ledger.Scope{Kind: "virtual patch"}, path); role == ledger.Release && earlier.Written != nil {
		return nil
	}
	return patches.Update(ctx, client, patchIDOf(d), virtualPatch{Mode: crud.GetString(d, "action"), Enabled: role == ledger.Write && d.Get("enabled").(bool)})
}
