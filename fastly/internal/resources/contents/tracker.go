package contents

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

// Tracker does the deleting for a resource that writes into a container: on destroy, and in the old container after a move to another.
type Tracker struct {
	ContainerType
	// Describe names keys in a message.
	Describe func(context.Context, Keys) string
	// Wanted returns the keys that the resource has once the plan is applied.
	Wanted func(state, plan cty.Value) Keys
	// Owned returns the keys in state that are to be deleted when the resource leaves their container. In a destroy, plan is null.
	Owned func(state, plan cty.Value) Keys
	// Moves reports whether an update may leave the keys in state behind. It is optional, and the default is MayMove.
	Moves func(state, plan cty.Value) bool
	// RefusesExisting is true if the resource does not take over a key that exists. It then claims a new key
	// only once it has written it, so that the key's previous owner is free to delete it.
	RefusesExisting bool
	// RefusesDuplicates is true if the plan fails when two resources declare one key, because each would overwrite the other's value.
	RefusesDuplicates bool
	// RewriteAdvice is set if no refresh can see that a value was overwritten. It is a sentence that says how to write it again.
	RewriteAdvice string
	// WarnOfDestroy, which is optional, adds the resource's own warnings to the plan of a destroy.
	WarnOfDestroy func(ctx context.Context, state cty.Value)
	// Find reads a container that is expected to have keys, and returns at least those of them that it has.
	Find func(ctx context.Context, client *api.Client, container Container, keys Keys) (Keys, error)
	// Clear deletes keys. The caller holds the container's lock. Its 404 or crud.ErrGone means that the container is gone.
	Clear func(ctx context.Context, client *api.Client, container Container, keys Keys) error
}

// privateState is stored in Terraform's state, so every later release has to read it.
type privateState struct {
	// Shared holds the keys that the last refresh had already seen in another object, such as a deposed object's successor.
	// The plan of a destroy adds the keys that other resources claim.
	Shared Keys `json:"shared,omitempty"`
	// LeftBehind holds what the resource wrote to its earlier containers, and has not deleted yet.
	LeftBehind []leftover `json:"left_behind,omitempty"`
	// StoreGoes is set by the plan of a destroy if that plan also destroys the linked store that has the keys.
	StoreGoes bool `json:"store_goes,omitempty"`
	// FormIsGuessed is true if an import chose the argument that holds the keys, and no apply has seen it in the configuration since.
	FormIsGuessed bool `json:"form_is_guessed,omitempty"`
}

type leftover struct {
	Container Container `json:"container"`
	Keys      Keys      `json:"keys"`
	// Due is true if the next apply is to delete the keys.
	Due bool `json:"due,omitempty"`
}

// LeftIn returns the keys that the resource left in a container when it moved away from it.
func LeftIn(ctx context.Context, container Container) Keys {
	keys := Keys{}
	for _, left := range shim.PrivateState[privateState](ctx).LeftBehind {
		if left.Container == container {
			maps.Copy(keys, left.Keys)
		}
	}
	return keys
}

// Shared returns the keys that the last refresh saw in another object too. Deleting them is left to that object.
func Shared(ctx context.Context) Keys { return shim.PrivateState[privateState](ctx).Shared }

// FormIsGuessed reports whether state holds the keys in an argument that the configuration may never have had.
func FormIsGuessed(ctx context.Context) bool {
	return shim.PrivateState[privateState](ctx).FormIsGuessed
}

// SetFormIsGuessed is for an import or an apply.
func SetFormIsGuessed(ctx context.Context, guessed bool) {
	private := shim.PrivateState[privateState](ctx)
	private.FormIsGuessed = guessed
	shim.SetPrivateState(ctx, private)
}

// LeaveBehind records that a failed update has taken the resource to another container, and that the old one still has keys.
// The next refresh decides whether they are due to be deleted, which happens only once the new container is complete.
func LeaveBehind(ctx context.Context, old Container, keys Keys) {
	private := shim.PrivateState[privateState](ctx)
	private.LeftBehind = append(private.LeftBehind, leftover{Container: old, Keys: keys.Without(private.Shared)})
	private.Shared = nil
	shim.SetPrivateState(ctx, private)
}

type replacesKey struct{}

// Replace is ForceNew for a resource that has a Tracker, which then does not announce a move.
func Replace(ctx context.Context, d *schema.ResourceDiff, argument string) error {
	*ctx.Value(replacesKey{}).(*bool) = true
	return d.ForceNew(argument)
}

// Type completes a resource. The resource's own create and update write to the planned container while holding its lock,
// and the Tracker supplies the delete.
func (t Tracker) Type(name string, build func() *schema.Resource) shim.Type {
	if t.Moves == nil {
		t.Moves = t.MayMove
	}
	return shim.Type{Name: name, Build: func() *schema.Resource { return t.complete(build()) }, PlanDestroy: t.planDestroy}
}

func (t Tracker) complete(resource *schema.Resource) *schema.Resource {
	read, update, customize := resource.ReadContext, t.locked(resource.UpdateContext), resource.CustomizeDiff
	resource.CreateContext = t.locked(resource.CreateContext)
	resource.ReadContext = t.refresh(read)
	resource.UpdateContext = then(update, crud.Adapt("Deleting the old contents of "+t.Noun, t.afterUpdate))
	resource.DeleteContext = crud.Adapt("Deleting the contents of "+t.Noun, t.delete)
	resource.CustomizeDiff = func(ctx context.Context, d *schema.ResourceDiff, meta any) error {
		if err := t.checkNoDuplicate(ctx, crud.Client(meta), d.GetRawState(), d.GetRawPlan()); err != nil {
			return err
		}
		t.plan(ctx, crud.Client(meta), d.GetRawState(), d.GetRawPlan())
		replaces := false
		err := customize(context.WithValue(ctx, replacesKey{}, &replaces), d, meta)
		if err == nil && !replaces {
			t.warnOfMove(ctx, crud.Client(meta), d.GetRawState(), d.GetRawPlan())
		}
		return err
	}
	return resource
}

type sdkOperation = func(context.Context, *schema.ResourceData, any) diag.Diagnostics

// then runs second if first succeeds and the resource still exists.
func then(first, second sdkOperation) sdkOperation {
	return func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		diagnostics := first(ctx, d, meta)
		if diagnostics.HasError() || d.Id() == "" {
			return diagnostics
		}
		return append(diagnostics, second(ctx, d, meta)...)
	}
}

// lock keeps one resource's deletes from overtaking another's writes, or shifting the pages that another is reading.
func lock(ctx context.Context, client *api.Client, container Container) (unlock func(), err error) {
	return client.Lock(ctx, api.Path("contents", container.Service, container.ID))
}

func (t Tracker) locked(write sdkOperation) sdkOperation {
	return func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		unlock, err := lock(ctx, crud.Client(meta), t.ContainerIn(d.GetRawPlan()))
		if err != nil {
			crud.KeepPriorState(d)
			return diag.FromErr(err)
		}
		defer unlock()
		diagnostics := write(ctx, d, meta)
		if t.RefusesExisting && !diagnostics.HasError() {
			RunOf(crud.Client(meta), t.ContainerIn(d.GetRawPlan())).Claimed.Add(t.Wanted(d.GetRawState(), d.GetRawPlan()))
		}
		return diagnostics
	}
}

// clear deletes the keys that no resource in this run declares.
func (t Tracker) clear(ctx context.Context, client *api.Client, container Container, keys Keys) error {
	unlock, err := lock(ctx, client, container)
	if err != nil {
		return err
	}
	defer unlock()
	run := RunOf(client, container)
	run.dropped.Add(keys)
	if keys = keys.Without(run.Claimed.All()); len(keys) == 0 {
		return nil
	}
	err = t.Clear(ctx, client, container, keys)
	run.Deleted.Add(keys)
	return crud.IgnoreNotFound(err)
}

func (t Tracker) delete(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	state, private := d.GetRawState(), shim.PrivateState[privateState](ctx)
	container, keys := t.ContainerIn(state), t.Owned(state, cty.NullVal(state.Type())).Without(private.Shared)
	for _, left := range private.LeftBehind {
		if !left.Due {
			RunOf(client, left.Container).GivenUp.Add(left.Keys)
		} else if err := t.clear(ctx, client, left.Container, left.Keys); err != nil {
			return err
		}
	}
	if private.StoreGoes {
		RunOf(client, container).GivenUp.Add(keys)
		return nil
	}
	return t.clear(ctx, client, container, keys)
}

// afterUpdate runs once the planned container is filled. It deletes what earlier containers can do without, and records the rest.
func (t Tracker) afterUpdate(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	state, plan, private := d.GetRawState(), d.GetRawPlan(), shim.PrivateState[privateState](ctx)
	current, earlier := t.ContainerIn(plan), private.LeftBehind
	if t.Moves(state, plan) {
		earlier = append(earlier, leftover{Container: t.ContainerIn(state), Keys: t.Owned(state, plan).Without(private.Shared), Due: true})
		private.Shared = nil
	}
	private.LeftBehind = nil
	var failures []error
	for _, left := range earlier {
		if left.Keys = left.Keys.Without(RunOf(client, left.Container).Claimed.All()); len(left.Keys) == 0 {
			continue
		}
		if left.Due || left.Container == current {
			settled, err := t.clearUnlessNeeded(ctx, client, left, current)
			if settled {
				continue
			}
			if left.Due = err != nil; err != nil {
				failures = append(failures, fmt.Errorf("the new contents are written, but %s %s still has %s, which the next apply tries to delete again: %w",
					t.Noun, left.Container.ID, t.Describe(ctx, left.Keys), err))
			}
		}
		RunOf(client, left.Container).GivenUp.Add(left.Keys)
		private.LeftBehind = append(private.LeftBehind, left)
	}
	shim.SetPrivateState(ctx, private)
	return errors.Join(failures...)
}

func (t Tracker) clearUnlessNeeded(ctx context.Context, client *api.Client, left leftover, current Container) (settled bool, err error) {
	old, needed, err := t.compareUsage(ctx, client, left.Container, current)
	switch {
	case err != nil:
		return false, err
	case old.retired:
		// Only a rollback would read the container again, and it needs the contents.
		return true, nil
	case needed:
		shim.Warn(ctx, "The old contents stay while they are live", fmt.Sprintf(
			"An active or staged version uses %s %s and does not use %s yet, so the old one keeps %s. %s",
			t.Noun, left.Container.ID, current.ID, t.Describe(ctx, left.Keys), t.laterFate()))
		return false, nil
	}
	err = t.clear(ctx, client, left.Container, left.Keys)
	return err == nil, err
}

// compareUsage returns the usage of an old container, and whether traffic still needs it.
func (t Tracker) compareUsage(ctx context.Context, client *api.Client, old, current Container) (_ usage, needed bool, err error) {
	if old == current {
		return usage{}, false, nil
	}
	before, err := t.usageOf(ctx, client, old)
	if err != nil || !stillNeeded(before, usage{}) {
		return before, false, err
	}
	after, err := t.usageOf(ctx, client, current)
	return before, stillNeeded(before, after), err
}
