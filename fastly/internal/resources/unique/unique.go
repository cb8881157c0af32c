// Package unique keeps a create from taking or doubling an object that its arguments identify, such as a zone by its name.
// It refuses in the plan, because a resource that is renamed with no moved block would otherwise have its object deleted
// while the create fails. Terraform plans again during the apply, which repeats the check with every value known.
package unique

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/ledger"
	"terraform-provider-fastly/fastly/internal/shim"
)

// Key has the normalized value of each argument that identifies an object.
type Key map[string]string

// Arguments names the arguments that identify an object, each with the function that gives its value one spelling.
type Arguments map[string]func(string) string

// Exact is for an argument that has only one spelling.
func Exact(value string) string { return value }

// Find returns the import ID of the object that Fastly has under a key, or an empty string.
type Find func(ctx context.Context, client *api.Client, key Key) (string, error)

// In finds an object in a collection, whose Matches has to compare no more than what probe takes from the key.
func In[T api.Object](collection api.Collection[T], probe func(Key) T) Find {
	return func(ctx context.Context, client *api.Client, key Key) (string, error) {
		valueOf := func(name string) string { return key[name] }
		id, err := collection.Bind(valueOf).FindDuplicate(ctx, client, probe(key))
		if id == "" {
			return "", err
		}
		return strings.Join(append(crud.Map(collection.Parents(), valueOf), id), "/"), err
	}
}

// Type declares a resource type whose objects the arguments identify. The function find is nil for an object that Fastly
// makes by itself. That one is there to be taken, but only by one resource.
func Type(name string, build func() crud.Resource, arguments Arguments, find Find) shim.Type {
	t := identifiedType{ledger.Scope{Kind: name}, ledger.Scope{Kind: name, ID: "refreshed"}, arguments, find}
	return shim.Type{Name: name, PlanDestroy: t.planDestroy, Build: func() crud.Resource {
		resource := build()
		read, create, plans := resource.ReadContext, resource.CreateContext, []schema.CustomizeDiffFunc{t.plan}
		resource.ReadContext = func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
			shim.Ledger(ctx).Record(ledger.Claim, t.refreshed, t.keyOf(shim.CallFrom(ctx).Prior).String())
			return read(ctx, d, meta)
		}
		resource.CreateContext = func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
			shim.Ledger(ctx).Record(ledger.Write, t.planned, t.keyOf(shim.CallFrom(ctx).Planned).String())
			return create(ctx, d, meta)
		}
		if resource.CustomizeDiff != nil {
			plans = slices.Insert(plans, 0, resource.CustomizeDiff)
		}
		resource.CustomizeDiff = customdiff.Sequence(plans...)
		return resource
	}}
}

type identifiedType struct {
	// planned has a Claim for a key that a resource takes, a Write for one that it has, and a Release for one that it destroys.
	planned, refreshed ledger.Scope
	arguments          Arguments
	find               Find
}

func (k Key) String() string { return fmt.Sprintf("%q", map[string]string(k)) }

func (t identifiedType) keyOf(resource shim.Attributes) Key {
	key := Key{}
	for name, normalize := range t.arguments {
		key[name] = normalize(resource.GetString(name, ""))
	}
	return key
}

func (t identifiedType) names() []string { return slices.Sorted(maps.Keys(t.arguments)) }

const waysOut = "If a resource was renamed or moved, say so in a moved block. To remove one resource and add another for the same values, use two applies. " +
	"If two resources have one object, take one of them out of state with terraform state rm."

func (t identifiedType) conflict() string {
	return "Another " + t.planned.Kind + " in this plan has the same " + strings.Join(t.names(), " and ") + ". " + waysOut
}

func (t identifiedType) planDestroy(ctx context.Context, prior shim.Attributes, _ any) error {
	// With create_before_destroy, Terraform plans the destroy during the apply, once the new resource has the key.
	if earlier := shim.Ledger(ctx).Record(ledger.Release, t.planned, t.keyOf(prior).String()); earlier.Claimed != nil && earlier.Written == nil {
		return errors.New(t.conflict())
	}
	return nil
}

func (t identifiedType) plan(ctx context.Context, _ *schema.ResourceDiff, meta any) error {
	call, book := shim.CallFrom(ctx), shim.Ledger(ctx)
	// The first plan of a replacement has made these checks.
	if call.Replaces() != "" {
		return nil
	}
	conflicts := func(role ledger.Role, key Key) bool {
		earlier := book.Record(role, t.planned, key.String())
		if earlier.Claimed == nil && (role != ledger.Claim || earlier.Written == nil && earlier.Released == nil) {
			return false
		}
		call.Refuse("Two resources are for one object", t.conflict())
		return true
	}
	// Two objects that exist can keep one key, unless they are the same object.
	has, key := ledger.Write, t.keyOf(call.Config)
	if t.find == nil {
		has = ledger.Claim
	}
	if call.Prior.Exists() && (conflicts(has, t.keyOf(call.Prior)) || maps.Equal(key, t.keyOf(call.Prior))) {
		return nil
	}
	// An object that was refreshed is this resource's own, which is tainted, or that of another which meets it in the ledger.
	if call.Config.AnyUnknown(t.names()...) || conflicts(ledger.Claim, key) || t.find == nil || book.Find(t.refreshed, key.String()).Claimed != nil {
		return nil
	}
	id, err := t.find(ctx, crud.Client(meta), key)
	if id != "" && id != call.Prior.GetString("id", "") {
		call.Refuse("Fastly already has this object", fmt.Sprintf("An object with the same %[2]s exists. To manage it here, import it as a %[1]s with the ID %[3]s. %[4]s "+
			"If this resource replaces it, plan with a refresh and without create_before_destroy.", t.planned.Kind, strings.Join(t.names(), " and "), id, waysOut))
	}
	// A provider that is not configured yet cannot look. If a parent is missing, which is a 400 or a 404, the apply says so.
	if failure, sent := errors.AsType[*api.Error](err); !sent || failure.Status == http.StatusBadRequest {
		return nil
	}
	return crud.IgnoreNotFound(err)
}
