package contents

import (
	"context"
	"fmt"

	"github.com/hashicorp/go-cty/cty"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

// plan claims the resource's keys, and plans its ID as unknown if the apply has work that no argument shows.
func (t Tracker) plan(ctx context.Context, client *api.Client, state, plan cty.Value) {
	wanted := t.Wanted(state, plan)
	if state.IsNull() {
		// The plan of a replacement is given the private state of the object that it replaces.
		shim.SetPrivateState(ctx, privateState{})
	} else {
		t.planUpdate(ctx, client, state, plan, wanted)
	}
	isNew := state.IsNull() || t.Moves(state, plan)
	if !t.IsUnknownIn(plan) && (!isNew || !t.RefusesExisting) {
		RunOf(client, t.ContainerIn(plan)).Claimed.Add(wanted)
	}
}

func (t Tracker) planUpdate(ctx context.Context, client *api.Client, state, plan cty.Value, wanted Keys) {
	private, container := shim.PrivateState[privateState](ctx), t.ContainerIn(state)
	run := RunOf(client, container)
	run.countUnplanned(-1)
	for _, left := range private.LeftBehind {
		if left.Due {
			shim.PlanUnknown(ctx, "id")
			shim.Warn(ctx, "The old contents will be deleted", fmt.Sprintf("This apply deletes %s that Terraform wrote to %s %s before it moved to %s.",
				t.Describe(ctx, left.Keys), t.Noun, left.Container.ID, container.ID))
		}
	}
	if t.Moves(state, plan) {
		shim.PlanUnknown(ctx, "id")
		if owned := t.Owned(state, plan); len(owned) > 0 {
			shim.Warn(ctx, "The contents of "+t.Noun+" may move", fmt.Sprintf(
				"If the resource's ID changes, the apply writes the new contents first, and then deletes %s from %s %s. "+
					"It does not delete them while an active or staged version uses the old one and not yet the new one. %s",
				t.Describe(ctx, owned), t.Noun, container.ID, t.laterFate()))
		}
		return
	}

	// An object that is destroyed in this run, such as a deposed one, may have the same keys. If it was refreshed after this
	// one, its private state protects them. Otherwise this resource needs an update, or the apply would never hear of it.
	if len(private.Shared) > 0 {
		awaitOtherPlan(ctx, func() bool { return run.countUnplanned(0) <= 0 })
	}
	kept := wanted.AlsoIn(t.Wanted(state, state))
	run.unshared.Add(kept.Without(private.Shared))
	if len(kept.AlsoIn(run.Leaving.All())) > 0 {
		shim.PlanUnknown(ctx, "id")
	}
}

// laterFate tells the user what becomes of contents that a move has to leave behind.
func (t Tracker) laterFate() string {
	if t.Collection == "" {
		return "Once that is no longer so, the next plan deletes them."
	}
	return "Once the new one is live, the next plan deletes them if the service still has the old one. Otherwise they stay, for a rollback."
}

func (t Tracker) planDestroy(ctx context.Context, prior shim.Attributes, meta any) error {
	client, private, container := crud.Client(meta), shim.PrivateState[privateState](ctx), t.ContainerIn(prior.Value)
	run, keys := RunOf(client, container), t.Owned(prior.Value, cty.NullVal(prior.Type())).Without(private.Shared)
	run.Leaving.Add(keys)
	if unprotected := keys.AlsoIn(run.unshared.All()); len(unprotected) > 0 {
		shim.Warn(ctx, "A destroyed object has the contents of another", fmt.Sprintf(
			"An object that is being destroyed and a resource that stays both have %s in %s %s. Only a refresh of both protects those contents, "+
				"so do not apply a plan that was made with -refresh=false.", t.Describe(ctx, unprotected), t.Noun, container.ID))
	}
	run.countUnplanned(-1)
	for _, left := range private.LeftBehind {
		title := map[bool]string{true: "The old contents will be deleted", false: "The old contents stay while they are live"}[left.Due]
		shim.Warn(ctx, title, fmt.Sprintf("Terraform wrote %s to %s %s before it moved to %s. It stops tracking them with this destroy.",
			t.Describe(ctx, left.Keys), t.Noun, left.Container.ID, container.ID))
	}
	if t.Collection != "" || len(keys) == 0 {
		return nil
	}

	// Fastly refuses to delete a linked store, and by then this resource would have emptied it. So if the store
	// is destroyed too, the keys go with it or not at all. If the links cannot be read, the store is taken to have one.
	if used, err := t.usageOf(ctx, client, container); err != nil || used.active {
		private.StoreGoes = awaitOtherPlan(ctx, func() bool { return run.StoreFate() == StoreIsDestroyed })
		shim.SetPrivateState(ctx, private)
	}
	return nil
}
