// Package outside has what services and their contents share of the guard against undoing changes made outside the resource:
// its arguments, whether it is on, and the value with which a configuration overwrites one such change.
package outside

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/ledger"
	"terraform-provider-fastly/fastly/internal/shim"
)

// These are the guard's arguments and its attribute. The provider has only the first.
const (
	Argument          = "outside_changes"
	OverwriteArgument = "overwrite_outside_change"
	ChangedAttribute  = "changed_outside"
)

// These are the values of outside_changes.
const (
	Undo   = "undo"
	Refuse = "refuse"
)

// ArgumentSchema returns outside_changes. More is the end of its description.
func ArgumentSchema(more string) *schema.Schema {
	return crud.OneOf(crud.OptionalString("What to do when a plan would undo a change that was made outside the resource, such as a hotfix. "+
		"With `undo`, the apply overwrites that change, and the plan says so. With `refuse`, the plan fails. "+more), Undo, Refuse)
}

// Attributes returns what a guarded resource adds to its schema.
func Attributes() crud.Attributes {
	return crud.Attributes{
		Argument: ArgumentSchema("If it is left out, the provider's `outside_changes` decides."),
		OverwriteArgument: crud.OptionalString("Lets one apply overwrite the change that `outside_changes = \"refuse\"` protects. The plan's error gives the value. " +
			"It permits nothing after that apply, so it can stay in the configuration."),
		ChangedAttribute: crud.Computed(schema.TypeBool, "The provider's note of a change made outside this resource. It is known after apply in a plan that may undo one. "+
			"With `outside_changes = \"refuse\"`, it is `true` from the refresh that finds one until an apply updates the resource. Otherwise it is null."),
	}
}

// Provider is the configured provider.
type Provider interface{ RefusesOutsideChanges() bool }

// Refuses reports whether the guard is on for a resource's configuration or state. An unknown value leaves it off
// until Terraform plans again during the apply.
func Refuses(ctx context.Context, resource shim.Attributes) bool {
	isOn := resource.GetString(Argument, "") == Refuse
	if resource.Get(Argument).IsNull() {
		isOn = shim.CallFrom(ctx).Meta.(Provider).RefusesOutsideChanges()
	}
	return isOn && !isDestroying()
}

// SetChanged sets changed_outside, which every plan clears. Terraform does not tell a provider of an empty plan, so without that
// update no resource could record that its configuration has caught up, and the next edit would look like an undoing.
func SetChanged(ctx context.Context, changed bool) {
	value := cty.NullVal(cty.Bool)
	if changed {
		value = cty.True
	}
	shim.CallFrom(ctx).SetAttribute(ChangedAttribute, value)
}

// PlanUndoing tells the summary subcommand that an update may undo a change made outside the resource, which otherwise only private
// state shows. Terraform plans again during the apply, and fails if a known value has become unknown. So a caller has to count
// every unknown value that could lead here. Then that failure only stops an apply that would undo a change made since its plan.
func PlanUndoing(ctx context.Context) { shim.PlanUnknown(ctx, ChangedAttribute) }

// Salt is a random text in a resource's private state. It keeps a digest from confirming a guess at a secret.
type Salt string

// unsavedSalts has the salts that this run has made. A plan that fails saves no state, so the next run would make others.
var unsavedSalts = ledger.Scope{Kind: "salt that is not in state yet"}

// OrNew returns the salt, or a new one if state has none.
func (s Salt) OrNew(ctx context.Context) Salt {
	if s == "" {
		s = Salt(rand.Text())
		shim.Ledger(ctx).Record(ledger.Claim, unsavedSalts, string(s))
	}
	return s
}

// Digest returns a short name for the texts. It is empty if the next run could not arrive at the same name.
func (s Salt) Digest(ctx context.Context, texts []string) string {
	if s == "" || shim.Ledger(ctx).Find(unsavedSalts, string(s)).Claimed != nil {
		return ""
	}
	hash := hmac.New(sha256.New, []byte(s))
	for _, text := range texts {
		_, _ = fmt.Fprintf(hash, "%d:%s", len(text), text)
	}
	return hex.EncodeToString(hash.Sum(nil)[:6])
}

// Overwrite is the value of overwrite_outside_change that permits overwriting one change. It is empty if there is none yet.
type Overwrite string

// OverwriteOf takes the name of a change. The value in state has been used, so if the same change is made again, as with a
// second rollback to one version, its name gets a count.
func OverwriteOf(ctx context.Context, name string) Overwrite {
	used, count, _ := strings.Cut(shim.CallFrom(ctx).Prior.GetString(OverwriteArgument, ""), "#")
	if name == "" || strings.TrimSpace(used) != name {
		return Overwrite(name)
	}
	times, _ := strconv.Atoi(strings.TrimSpace(count))
	return Overwrite(fmt.Sprintf("%s#%d", name, max(times, 1)+1))
}

// IsIn reports whether a configuration has the value. An unknown one passes until Terraform plans again during the apply.
func (o Overwrite) IsIn(config shim.Attributes) bool {
	return config.AnyUnknown(OverwriteArgument) || o != "" && strings.TrimSpace(config.GetString(OverwriteArgument, "")) == string(o)
}

// WaysOut ends a refusal. Block is "resource" or "action", and keep says how to keep the changes. The lines are indented, so that Terraform does not wrap them.
func (o Overwrite) WaysOut(block, keep string) string {
	overwrite := fmt.Sprintf("add %s = %q to this %s.", OverwriteArgument, string(o), block)
	if o == "" {
		overwrite = "run terraform apply -refresh-only. The next plan then gives a value for " + OverwriteArgument + "."
	}
	return `This is refused because of outside_changes = "refuse". Take the step that fits:` + "\n\n" +
		"  - To keep these changes, " + keep + "\n" +
		"  - To overwrite them, " + overwrite
}
