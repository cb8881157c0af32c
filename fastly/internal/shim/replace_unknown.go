package shim

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/ledger"
)

// An unknown value often ends the same, so it never replaces a resource, whether the argument is ForceNew or is given to
// RequireReplace. The plan shows an update, which becomes no change if the value ends the same. If it does not, the plan
// that Terraform makes during the apply is a replacement, and Terraform stops before it touches the resource.
// This works for a resource's own arguments. A test refuses ForceNew inside a block, where RequireReplace takes its place.

// RequireReplace is for a CustomizeDiff, where a change of an argument or a block only sometimes replaces the resource.
// It reports whether the change is certain, so that the resource is replaced.
func RequireReplace(ctx context.Context, name string) bool {
	c := CallFrom(ctx)
	if c.mayStayTheSame(name) {
		c.assumedSame = append(c.assumedSame, name)
		return false
	}
	c.replacesFor = append(c.replacesFor, name)
	return true
}

// mayStayTheSame is true for an unknown argument, unless state has there the ID of a resource that this plan replaces.
// Terraform plans that resource before those that refer to it.
func (c *Call) mayStayTheSame(name string) bool {
	if !c.Prior.Exists() || !c.Config.AnyUnknown(name) {
		return false
	}
	return c.Prior.Get(name).Type() != cty.String || c.ledger.Find(ledger.Replaced, c.Prior.GetString(name, "")).Released == nil
}

// listMayStayTheSame is false if the list's length, or an element that is known, already differs from state.
func (c *Call) listMayStayTheSame(name string) bool {
	configured, prior := c.Config.Get(name), c.Prior.Get(name)
	return !configured.IsKnown() || !prior.IsNull() && slices.EqualFunc(configured.AsValueSlice(), prior.AsValueSlice(), func(now, before cty.Value) bool {
		return !now.IsWhollyKnown() || now.RawEquals(before)
	})
}

// hideUnknownForceNew gives the SDK the prior value of each ForceNew argument that may stay the same.
func (c *Call) hideUnknownForceNew(resource *registeredType, request *tfprotov5.PlanResourceChangeRequest) {
	for _, name := range slices.Sorted(maps.Keys(resource.forSDK.Schema)) {
		attribute := resource.forSDK.Schema[name]
		if attribute.ForceNew && c.mayStayTheSame(name) && (attribute.Type != schema.TypeList || c.listMayStayTheSame(name)) {
			c.assumedSame = append(c.assumedSame, name)
			c.SetAttribute(name, c.Config.Get(name))
		}
	}
	if c.assumedSame != nil {
		prior := c.split(request.PriorState)
		request.Config = c.copyAttributes(request.Config, prior, c.assumedSame)
		request.ProposedNewState = c.copyAttributes(request.ProposedNewState, prior, c.assumedSame)
	}
}

func (c *Call) copyAttributes(to *tfprotov5.DynamicValue, from encodedObject, names []string) *tfprotov5.DynamicValue {
	object := c.split(to)
	if object == nil {
		return to
	}
	for _, name := range names {
		object[name] = from[name]
	}
	return c.join(object)
}

// finishReplacement adds what RequireReplace asked for to a plan, or else says what the plan has assumed.
func (c *Call) finishReplacement(ctx context.Context, response *tfprotov5.PlanResourceChangeResponse) {
	for _, name := range c.replacesFor {
		response.RequiresReplace = append(response.RequiresReplace, tftypes.NewAttributePath().WithAttributeName(name))
	}
	if c.assumedSame != nil && len(response.RequiresReplace) == 0 {
		Warn(ctx, "A value that could replace a resource is not known yet", "The plan does not know "+strings.Join(c.assumedSame, " or ")+", and assumes no change. "+
			"If there is one, Terraform leaves this resource as it is and stops with \"Provider produced inconsistent final plan\". "+
			"The next apply then replaces the resource. If you know that there is a change, plan with -replace.")
	}
}
