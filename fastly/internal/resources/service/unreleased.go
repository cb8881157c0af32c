package service

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/resources/configured"
	"terraform-provider-fastly/fastly/internal/review/release"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// storeUnreleased records how the version in state differs from the active one. A refresh does this and not the plan, because
// Terraform plans again during apply, and would call a draft that was edited in between a bug in the provider.
func storeUnreleased(ctx context.Context, d *schema.ResourceData, prior, current model.State) (err error) {
	stored, encoded := crud.GetString(d, release.Attribute), ""
	isSame := prior.Active == current.Active && prior.Cloned == current.Cloned && prior.Private.DraftDigest == current.Private.DraftDigest
	switch {
	case current.Active > 0 && current.Active == prior.Private.Activating && current.Cloned == current.Active:
		encoded, err = release.OfFailedApply(current.Active).Encode()
	case !current.ManagesVersions || current.Active == 0 || current.Cloned == current.Active:
	case stored != "" && isSame && current.Private.DraftDigest != "":
		return nil
	default:
		encoded, err = release.Read(ctx, configured.From(ctx).API, current.ID, current.Cloned)
	}
	if err != nil || encoded == stored {
		return err
	}
	return d.Set(release.Attribute, encoded)
}
