package shim

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/crud"
)

// ReplaceOnKnownChange is for a CustomizeDiff, and takes the place of ForceNew on the named arguments. It reports whether it
// planned a replacement.
//
// ForceNew replaces a resource for an unknown value, although that value often ends the same. Here an unknown value plans an
// update, which becomes no change if it ends the same. If it does not, the plan that Terraform makes during the apply is a
// replacement, and Terraform stops before it touches the resource. So the resource's update never sees these arguments change.
func ReplaceOnKnownChange(ctx context.Context, d *schema.ResourceDiff, names ...string) (replaces bool, err error) {
	var unknown []string
	for _, name := range names {
		switch {
		case !crud.PlansChange(d, name):
		case !crud.RawAttribute(d.GetRawConfig(), name).IsWhollyKnown():
			unknown = append(unknown, name)
		default:
			if err := d.ForceNew(name); err != nil {
				return false, err
			}
			replaces = true
		}
	}
	if replaces {
		return true, nil
	}
	for _, name := range unknown {
		Warn(ctx, "A value that could replace a resource is not known yet", name+" is not known until apply, and the plan assumes that it stays the same. "+
			"If it changes, Terraform leaves this resource as it is and stops with \"Provider produced inconsistent final plan\". "+
			"The next apply then replaces the resource. If you know that it will change, plan with -replace.")
	}
	return false, nil
}
