package entries

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/ledger"
	"terraform-provider-fastly/fastly/internal/ownership"
	"terraform-provider-fastly/fastly/internal/resources/entries/container"
	"terraform-provider-fastly/fastly/internal/resources/entries/contents"
	"terraform-provider-fastly/fastly/internal/shim"
)

// Terraform applies unrelated resources in any order. So a key may not be declared by two resources of a plan, or be declared
// by one and deleted by another.

// anyKey stands in the ledger for keys that are not known yet. No key is empty.
const anyKey = ""

// unknownScope stands for each container of this type in a service, or with no service for each one anywhere.
func (t *resourceType) unknownScope(service string) ledger.Scope {
	return ledger.Scope{Kind: "key in " + t.Noun + " whose ID is unknown", ID: service}
}

// claim records what a create or an update declares and deletes. It refuses the plan, and returns false, if that conflicts with another resource.
func (t *resourceType) claim(ctx context.Context, c change, private privateState) bool {
	err := errors.Join(t.claimKeys(ctx, c), t.claimContainer(ctx, c), t.release(ctx, c.container, t.WithoutMeanings(c.removed, c.next.entries)))
	if c.moves {
		err = errors.Join(err, t.release(ctx, c.prior.container, t.leftBehind(c.prior, c.next, private)))
	}
	if err != nil {
		shim.CallFrom(ctx).Refuse("Two resources conflict in "+t.Noun, "The plan is refused, because "+err.Error())
	}
	return err == nil
}

func (t *resourceType) claimKeys(ctx context.Context, c change) error {
	book, scope, keys := shim.Ledger(ctx), ledger.Keys(c.container.ID), t.Meanings(c.next.entries)
	if !t.IsKnown(c.container) {
		if t.isNewContainer(book, c.container) {
			return nil
		}
		scope = t.unknownScope(c.container.Service)
	}
	if c.next.hasUnknownKeys {
		keys = append(keys, anyKey)
	}
	earlier := book.Record(ledger.Claim, scope, keys...)
	if twice := withoutAnyKey(earlier.Claimed); len(twice) > 0 && t.IsKnown(c.container) {
		return fmt.Errorf("this resource and another both declare %s in %s %s. Keep each key in one resource, and set skip_delete = true in the one from which you remove it",
			t.describe(ctx, twice), t.Noun, c.container.ID)
	}
	return t.deletesDeclared(ctx, c.container, earlier.Released)
}

// isNewContainer reports whether an unknown ID is taken for that of a container which this plan creates. Terraform plans the resource
// that gives an ID before those that use it, so with no such create the ID is that of a container which exists.
func (t *resourceType) isNewContainer(book *ledger.Ledger, c container.Ref) bool {
	creators := []string{t.StoreType}
	if t.Collection != "" {
		creators = []string{"fastly_service", "fastly_service_vcl", "fastly_service_compute"}
	}
	return c.Service == "" && book.Find(ledger.Created, creators...).Claimed != nil
}

// claimContainer keeps a resource that owns a whole container apart from every other. Each records its use before it looks for the other's.
func (t *resourceType) claimContainer(ctx context.Context, c change) error {
	if t.ManagedMode != ownership.OwnsAll || !t.IsKnown(c.container) {
		return nil
	}
	book, own, other := shim.Ledger(ctx), ledger.Scope{Kind: "part of a container"}, ledger.Scope{Kind: "whole container"}
	if c.next.mode == ownership.OwnsAll {
		own, other = other, own
	}
	isSecond := book.Record(ledger.Claim, own, c.container.ID).Claimed != nil
	if isSecond && c.next.mode == ownership.OwnsAll || book.Find(other, c.container.ID).Claimed != nil {
		return fmt.Errorf("a resource with %[1]s = true would delete the keys of another resource in %[2]s %[3]s. Replace %[1]s = true with ownership = %[4]q",
			t.ManageArgument, t.Noun, c.container.ID, declared)
	}
	return nil
}

// release records the keys that the apply deletes, wherever a resource that does not know its container or its keys would look for them.
func (t *resourceType) release(ctx context.Context, from container.Ref, deleted contents.Entries) error {
	book := shim.Ledger(ctx)
	keys := t.Meanings(deleted.Without(t.writtenInThisApply(ctx, from, deleted)))
	if len(keys) == 0 {
		return nil
	}
	var claimed []string
	for _, scope := range slices.Compact([]ledger.Scope{ledger.Keys(from.ID), t.unknownScope(from.Service), t.unknownScope("")}) {
		claimed = append(claimed, book.Record(ledger.Release, scope, append(keys, anyKey)...).Claimed...)
	}
	return t.deletesDeclared(ctx, from, claimed)
}

// releaseAll is release for a destroy, which Terraform applies before the update of a service that it depended on.
func (t *resourceType) releaseAll(ctx context.Context, from container.Ref, deleted contents.Entries) error {
	if len(deleted) > 0 && shim.Ledger(ctx).Record(ledger.Release, ledger.LiveContainers, from.ID).Claimed != nil {
		return fmt.Errorf("that would empty %s %s while the active version uses it. Use two applies: first stop using it, and then remove it with this resource",
			t.Noun, from.ID)
	}
	return t.release(ctx, from, deleted)
}

func (t *resourceType) deletesDeclared(ctx context.Context, in container.Ref, keys []string) error {
	if len(keys) == 0 {
		return nil
	}
	what := "keys that another may turn out to declare"
	if known := withoutAnyKey(keys); len(known) > 0 {
		what = t.describe(ctx, known) + " that another declares"
	}
	return fmt.Errorf("in %s, one resource would delete %s, and Terraform applies the two in any order.%s", strings.TrimSpace(t.Noun+" "+in.ID), what,
		t.waysOut(ctx, "The two are unrelated, but an ID or a key is not known until apply: make the removal in an apply of its own."))
}

func withoutAnyKey(keys []string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return key == anyKey })
}

func handOverScope(in container.Ref) ledger.Scope {
	return ledger.Scope{Kind: "key left for a successor", ID: in.ID}
}

// handOver leaves entries for the object that replaces theirs. Terraform always plans that object's create after the call that does this.
func (t *resourceType) handOver(ctx context.Context, in container.Ref, all contents.Entries) {
	shim.Ledger(ctx).Record(ledger.Write, handOverScope(in), t.Meanings(all)...)
}

func (t *resourceType) handedOver(ctx context.Context, in container.Ref, all contents.Entries) contents.Entries {
	if shim.CallFrom(ctx).Prior.Exists() {
		return nil
	}
	return t.written(ctx, handOverScope(in), all)
}

// writtenInThisApply is for a deposed object, which Terraform destroys after its successor has taken over its entries.
func (t *resourceType) writtenInThisApply(ctx context.Context, in container.Ref, all contents.Entries) contents.Entries {
	return t.written(ctx, ledger.Keys(in.ID), all)
}

func (t *resourceType) written(ctx context.Context, scope ledger.Scope, all contents.Entries) contents.Entries {
	return all.Without(t.WithoutMeanings(all, contents.KeysOnly(shim.Ledger(ctx).Find(scope, t.Meanings(all)...).Written)))
}
