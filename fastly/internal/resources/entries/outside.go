package entries

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/ownership"
	"terraform-provider-fastly/fastly/internal/resources/configured"
	"terraform-provider-fastly/fastly/internal/resources/entries/container"
	"terraform-provider-fastly/fastly/internal/resources/entries/contents"
	"terraform-provider-fastly/fastly/internal/resources/outside"
	"terraform-provider-fastly/fastly/internal/shim"
)

// keyHashes is a set of keys, as the first hashSize bytes of each one's SHA-256, in order. A key may have 1,024 characters, and
// someone may change 25,000. Its JSON is a released format.
type keyHashes []byte

const hashSize = 8

func hashOf(name string) string {
	sum := sha256.Sum256([]byte(name))
	return string(sum[:hashSize])
}

func (h keyHashes) set() map[string]bool {
	set := make(map[string]bool, len(h)/hashSize)
	for hash := range slices.Chunk(h, hashSize) {
		set[string(hash)] = true
	}
	return set
}

func (h keyHashes) with(added, removed contents.Entries) keyHashes {
	set := h.set()
	for name := range added {
		set[hashOf(name)] = true
	}
	for name := range removed {
		delete(set, hashOf(name))
	}
	return keyHashes(strings.Join(slices.Sorted(maps.Keys(set)), ""))
}

// changedSince returns those of held that current lacks, or has with other content. Of a secret, Fastly shows only a digest.
func (t *resourceType) changedSince(held, current contents.Entries) contents.Entries {
	if _, isSecret := t.form.(contents.WriteOnlyForm); !isSecret {
		return t.MissingOrChanged(held, current)
	}
	return held.Where(func(name string, e contents.Entry) bool {
		return !current.Has(name) || e.ID != "" && e.ID != current[name].ID
	})
}

// recordOutside notes the keys that a refresh changes in state, which then no longer shows that someone else changed them.
func (t *resourceType) recordOutside(ctx context.Context, held, refreshed contents.Entries) {
	call, private := shim.CallFrom(ctx), shim.PrivateState[privateState](ctx)
	// An unsettled key may have been written by the apply that failed.
	changed := contents.Union(t.changedSince(held, refreshed), refreshed.Without(held)).Without(contents.KeysOnly(private.Unsettled))
	if t.isUnreadable || len(changed) == 0 {
		return
	}
	// A key that someone added and deleted again is forgotten, so that the record does not grow for ever under ignore_changes.
	private.Outside = private.Outside.with(changed, contents.KeysOnly(private.Undeclared).Without(refreshed))
	shim.SetPrivateState(ctx, private)
	if outside.Refuses(ctx, call.Prior) {
		outside.SetChanged(ctx, true)
	}
}

// undoing has the keys with which a change would undo what someone did outside the resource, by what it does to them.
type undoing struct {
	overwritten, restored, deleted contents.Entries
	// unknown has the keys that someone changed, and whose new values are not known yet.
	unknown contents.Entries
	// isUnrecorded is true if no refresh has found one of the keys changed.
	isUnrecorded bool
	overwrite    outside.Overwrite
}

func (u undoing) keys() contents.Entries { return contents.Union(u.overwritten, u.restored, u.deleted) }

// undoneBy compares a change with what the container holds. A value that is not known yet is checked during the apply.
func (t *resourceType) undoneBy(ctx context.Context, c change, current contents.Entries, private privateState) undoing {
	recorded, unrecorded := private.Outside.set(), t.changedSince(c.comparable(contents.Union(c.written, c.removed), private), current)
	isOutside := func(name string, _ contents.Entry) bool {
		return unrecorded.Has(name) || len(recorded) > 0 && recorded[hashOf(name)]
	}
	written := t.MissingOrChanged(c.written, current).Where(isOutside)
	unknown := written.Where(func(_ string, e contents.Entry) bool { return e.IsOpaque })
	written = written.Without(unknown)
	u := undoing{overwritten: written.AlsoIn(current), restored: written.Without(current), deleted: c.removed.AlsoIn(current).Where(isOutside), unknown: unknown}
	u.isUnrecorded = len(u.keys().AlsoIn(unrecorded)) > 0
	var seen []string
	for _, name := range u.keys().Identities() {
		e := t.Normalize(current[name])
		if e.IsOpaque {
			e.Value = e.ID
		}
		seen = append(seen, name, e.Value, strconv.FormatBool(current.Has(name)), strconv.FormatBool(e.Negated))
	}
	u.overwrite = outside.OverwriteOf(ctx, private.Salt.Digest(ctx, seen))
	return u
}

// comparable returns those of the touched entries of which state says what Fastly last had.
func (c change) comparable(touched contents.Entries, private privateState) contents.Entries {
	if c.prior.origin == ownership.FromOtherRelease && !c.prior.mode.IsEnforced() {
		return contents.Entries{}
	}
	return c.held.AlsoIn(touched).Without(contents.KeysOnly(private.Unsettled))
}

// inOldContainer is for a move. The new container gets the whole configuration, which undoes as much as writing all of it to the old one would.
func (t *resourceType) inOldContainer(c change, private privateState) change {
	c.next.container = c.prior.container
	c = t.newChange(c.prior, c.next, private)
	c.written = c.next.entries
	return c
}

// findUndoing returns what a plan undoes. With mayUndo, it does so, or the plan during the apply could once its unknown values are known.
func (r *remote) findUndoing(ctx context.Context, c change, private privateState) (u undoing, mayUndo bool, err error) {
	if c.moves {
		c = r.inOldContainer(c, private)
		r = r.remoteForPlan(ctx, r.client, c, private)
	}
	touched := contents.Union(c.written, c.removed)
	mayTouchAny := c.next.hasUnknownKeys || shim.CallFrom(ctx).Config.AnyUnknown(r.settings()...)
	if mayTouchAny {
		touched = contents.Union(c.held, touched)
	}
	if r.isUnreadable || len(touched) == 0 && !mayTouchAny {
		return undoing{}, false, nil
	}
	current, expected := c.held, c.comparable(touched, private)
	// Only a resource that enforces its entries has had them refreshed.
	if !c.prior.mode.IsEnforced() && len(expected) > 0 && !r.client.IsUnavailable() {
		if err := r.open(ctx, touched, expected); err != nil || r.writeOnly {
			return undoing{}, false, crud.IgnoreNotFound(err)
		}
		current = r.current
	}
	u = r.undoneBy(ctx, c, current, private)
	if mayTouchAny {
		return u, len(private.Outside) > 0 || len(r.changedSince(expected, current)) > 0, nil
	}
	return u, len(u.keys())+len(u.unknown) > 0, nil
}

// planOutside warns of a plan that undoes changes made outside the resource, or refuses it.
func (r *remote) planOutside(ctx context.Context, c change, private privateState) error {
	u, mayUndo, err := r.findUndoing(ctx, c, private)
	if mayUndo {
		planUndoing(ctx)
	}
	switch call := shim.CallFrom(ctx); {
	case len(u.keys()) == 0:
	case outside.Refuses(ctx, call.Config) && !u.overwrite.IsIn(call.Config):
		keep := "look them up at Fastly, and put them in the configuration."
		if c.prior.mode.IsEnforced() {
			keep = "put them in the configuration. terraform plan -refresh-only shows them, or else terraform state show does."
		}
		if _, isSecret := r.form.(contents.WriteOnlyForm); isSecret {
			keep = "put the new value in " + contents.ValueArgument + ", and then overwrite them. Fastly does not show a secret, so the two cannot be compared."
		}
		call.Refuse("The plan would undo changes made outside this resource", r.listUndone(ctx, c.prior.container, u)+"\n\n"+u.overwrite.WaysOut("resource", keep))
	default:
		shim.Warn(ctx, undoesOutside, r.listUndone(ctx, c.prior.container, u))
	}
	return err
}

// planUndoing also tells the second plan of a replacement, which has no prior state, and is the one that Terraform keeps.
func planUndoing(ctx context.Context) {
	private := shim.PrivateState[privateState](ctx)
	private.MayUndo = true
	shim.SetPrivateState(ctx, private)
	outside.PlanUndoing(ctx)
}

// keepForReplacement saves the entries that no refresh reads and that an update would leave alone. A replacement writes them too, but
// a provider learns of one only in its second plan. Private state could not hold them, because every plan would then carry a copy.
func (t *resourceType) keepForReplacement(ctx context.Context, c change, private privateState) {
	if !c.prior.mode.IsEnforced() && !c.moves {
		c.prior.entries = c.prior.entries.Without(c.written).Without(c.removed)
		configured.From(ctx).UnrefreshedContents.Store(shim.CallFrom(ctx).Prior.GetString("id", "")+string(private.Salt), c.prior)
	}
}

// planReplacement is planOutside for the second plan of a replacement.
func (t *resourceType) planReplacement(ctx context.Context, client *api.Client, config declaration, private privateState) error {
	if private.MayUndo {
		outside.PlanUndoing(ctx)
	}
	prior, found := configured.From(ctx).UnrefreshedContents.LoadAndDelete(shim.CallFrom(ctx).Replaces() + string(private.Salt))
	if !found {
		return nil
	}
	c := t.newChange(prior.(declaration), config, private)
	c.written = config.entries
	return t.remoteForPlan(ctx, client, c, private).planOutside(ctx, c, private)
}

const undoesOutside = "This plan undoes changes made outside this resource"

// warnOfDeletedOutside is planOutside for a destroy. It does not refuse, because a resource that has left the configuration
// has no place for overwrite_outside_change.
func (t *resourceType) warnOfDeletedOutside(ctx context.Context, prior declaration, deleted contents.Entries, private privateState) {
	if u := t.undoneBy(ctx, change{removed: deleted}, prior.entries, private); len(u.deleted) > 0 {
		shim.Warn(ctx, undoesOutside, t.listUndone(ctx, prior.container, u)+"\n\nTo keep them, give the resource a removed block with destroy = false.")
	}
}

// checkOutside stops an apply that would undo a change made since the plan. The container has just been read.
func (r *remote) checkOutside(ctx context.Context, c change) error {
	call := shim.CallFrom(ctx)
	isUpdate := c.next.exists && c.prior.exists && !c.moves
	if !isUpdate || r.isUnreadable || r.writeOnly {
		return nil
	}
	u := r.undoneBy(ctx, c, r.current, shim.PrivateState[privateState](ctx))
	// Entries that no refresh reads were compared a moment ago, in the plan that Terraform makes during the apply.
	isUnplanned := u.isUnrecorded && c.prior.mode.IsEnforced()
	isRefused := outside.Refuses(ctx, call.Planned) && len(u.keys()) > 0 && !u.overwrite.IsIn(call.Planned)
	if !isUnplanned && !isRefused {
		return nil
	}
	return errors.New("the apply would undo changes made outside this resource that its plan did not see, so nothing was written: plan again, with a refresh.\n\n" +
		r.listUndone(ctx, c.container, u))
}

func (t *resourceType) listUndone(ctx context.Context, in container.Ref, u undoing) string {
	text := fmt.Sprintf("Someone changed %s %s. The apply would:\n", t.Noun, in.ID)
	for _, line := range []struct {
		format string
		keys   contents.Entries
	}{{"~ overwrite %s that someone wrote", u.overwritten}, {"+ bring back %s that someone deleted", u.restored}, {"- delete %s that someone wrote", u.deleted}} {
		if len(line.keys) > 0 {
			text += "\n  " + fmt.Sprintf(line.format, t.describe(ctx, line.keys.Identities()))
		}
	}
	return text + t.howToSeeKeys(ctx)
}
