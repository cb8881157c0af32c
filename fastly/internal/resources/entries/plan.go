package entries

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/ledger"
	"terraform-provider-fastly/fastly/internal/ownership"
	"terraform-provider-fastly/fastly/internal/resources/entries/container"
	"terraform-provider-fastly/fastly/internal/resources/entries/contents"
	"terraform-provider-fastly/fastly/internal/resources/outside"
	"terraform-provider-fastly/fastly/internal/shim"
	"terraform-provider-fastly/fastly/internal/words"
)

// plan is the resource's CustomizeDiff.
func (t *resourceType) plan(ctx context.Context, d *schema.ResourceDiff, meta any) error {
	call, private := shim.CallFrom(ctx), shim.PrivateState[privateState](ctx)
	prior, config := t.declaredIn(call.Prior), t.configuredIn(call.Config)
	if !t.isUnreadable {
		outside.SetChanged(ctx, false)
	}
	if !prior.exists {
		return t.planCreate(ctx, t.newChange(prior, config, privateState{}), meta)
	}
	c := t.newChange(prior, config, private)
	_, isACL := t.form.(aclForm)
	saysNothing := isACL && hasNoOneForm(call.Config)
	private.StateOnly, private.MayUndo = !saysNothing && t.onlyRecords(c), false
	ignoresEdits := saysNothing || config.mode == ownership.WritesOnce && !c.moves && !private.Failed && !private.StateOnly
	if ignoresEdits {
		t.warnOfIgnoredEdits(ctx, c, saysNothing)
		config.entries, config.hasUnknownKeys = prior.entries, false
		c = t.newChange(prior, config, private)
	}
	if private.StateOnly {
		c.added, c.written, c.removed = nil, nil, nil
	}
	shim.SetPrivateState(ctx, private)

	mayMove := c.moves || !t.IsKnown(config.container)
	if t.sentOnDemand != "" && (mayMove || len(c.written) > 0 || c.next.hasUnknownKeys) {
		call.RefusePlaceholder(t.sentOnDemand)
	}
	edited := t.planEntries(ctx, c, ignoresEdits, mayMove)
	if mayMove || len(private.Unsettled) > 0 || t.id(call.Config) != t.id(call.Prior) {
		shim.PlanUnknown(ctx, "id")
	}
	// Terraform calls a provider only for a plan that changes something, so this attribute changes when there is something to record.
	// An import that owns the whole container and matches it plans no update, as with the official provider and after an export.
	// It then stays an import, whose destroy deletes nothing: the import itself set the mode in state, so that proves no declaration.
	records := private.StateOnly || call.Prior.GetBool(outside.ChangedAttribute, false) || prior.origin == ownership.FromImport && config.mode != ownership.OwnsAll
	imported := call.Prior.Get(importedAttribute)
	switch {
	case imported.RawEquals(cty.False):
	case call.Config.AnyUnknown(slices.Concat(t.settings(), t.form.Arguments())...):
		imported = cty.UnknownVal(cty.Bool)
	case !saysNothing && (records || edited || crud.PlansChange(d, t.settings()...)):
		imported = cty.False
	}
	call.SetAttribute(importedAttribute, imported)
	t.keepForReplacement(ctx, c, private)

	r := t.remoteForPlan(ctx, crud.Client(meta), c, private)
	// Once the plan replaces a container or its service, all that matters is whether the plan during the apply could find an undoing.
	if !t.IsKnown(config.container) && shim.Ledger(ctx).Find(ledger.Replaced, prior.container.ID, prior.container.Service).Released != nil {
		_, mayUndo, err := r.findUndoing(ctx, c, private)
		if mayUndo {
			planUndoing(ctx)
		}
		return err
	}
	if !t.claim(ctx, c, private) {
		return nil
	}
	if err := r.explain(ctx, c, private); err != nil {
		return err
	}
	if err := r.planOutside(ctx, c, private); err != nil {
		return err
	}
	return r.checkAdditions(ctx, c, meta)
}

// remoteForPlan returns the remote that the checks of one plan share, so that the container is listed once at most.
// It is not listed at all if the usual import has just put the whole of it in state.
func (t *resourceType) remoteForPlan(ctx context.Context, client *api.Client, c change, private privateState) *remote {
	r := t.remote(client, c.container, contents.Union(c.held, c.next.entries))
	r.current = c.held
	r.isRead = t.importer == nil && c.prior.exists && !c.moves && shim.Ledger(ctx).Find(justImported, string(private.Salt)).Written != nil
	return r
}

func (t *resourceType) planCreate(ctx context.Context, c change, meta any) error {
	call := shim.CallFrom(ctx)
	t.planEntries(ctx, c, false, true)
	call.SetAttribute(importedAttribute, cty.False)
	// The destroy of a replacement is given this private state. It leaves alone what the new object declares, which the create then takes.
	private, replaces := shim.PrivateState[privateState](ctx), call.Replaces()
	if withKeyHidden(replaces, t.idFormat) == t.id(call.Config) || replaces != "" && !t.IsKnown(c.container) {
		private.Successor = c.next.entries.Identities()
	} else if replaces == "" {
		private.Successor = t.handedOver(ctx, c.container, c.added).Identities()
	}
	shim.SetPrivateState(ctx, private)
	// The first plan of a replacement has made the other checks.
	if replaces != "" {
		return t.planReplacement(ctx, crud.Client(meta), c.next, private)
	}
	if !t.claim(ctx, c, private) {
		return nil
	}
	return t.remoteForPlan(ctx, crud.Client(meta), c, private).checkAdditions(ctx, c, meta)
}

// planEntries plans the arguments that hold the entries, and reports whether they change.
func (t *resourceType) planEntries(ctx context.Context, c change, ignoresEdits, mayMove bool) (edited bool) {
	call, wanted := shim.CallFrom(ctx), c.next.entries
	_, isACL := t.form.(aclForm)
	like := call.Config
	if isACL && call.Prior.Exists() && hasNoOneForm(like) {
		like = call.Prior
	}
	isBlocks := isACL && !usesMap(like)
	before := t.MatchedTo(wanted, c.prior.entries)
	differs := func(all contents.Entries) bool {
		return len(all) != len(before) || len(t.MissingOrChanged(all, before)) > 0
	}
	edited = !c.prior.exists || c.next.hasUnknownKeys || isACL && usesMap(like) != usesMap(call.Prior) || differs(wanted)

	// The plan that Terraform makes during the apply may keep the entries in state, and may not contradict this one.
	mayIgnoreEdits := c.next.mode == ownership.ModeUnknown || c.next.mode == ownership.WritesOnce && mayMove && !c.moves
	isUnknown := like.AnyUnknown(t.form.LargeArguments()...) && c.prior.exists && (edited || isACL && hasBlocks(like) != hasBlocks(call.Prior))
	switch {
	case c.next.hasUnknownKeys && isBlocks, isUnknown, c.prior.exists && mayIgnoreEdits && differs(t.declaredIn(like).entries):
		for _, name := range t.form.Arguments() {
			if !isACL || isSet(like, name) || isSet(call.Prior, name) {
				shim.PlanUnknown(ctx, name)
			}
		}
		return true
	case !edited && (!isBlocks || !mayMove):
		for _, name := range t.form.Arguments() {
			call.SetAttribute(name, call.Prior.Get(name))
		}
	case isBlocks || ignoresEdits:
		planned := maps.Clone(wanted)
		for name, e := range planned {
			if e.ID = ""; before.Has(name) && t.SameContent(before[name], e) {
				e = before[name]
			}
			if mayMove {
				e.ID = ""
			}
			planned[name] = e
		}
		t.form.Write(call, like, planned)
	}
	return edited
}

func isSet(value shim.Attributes, name string) bool {
	all := value.Get(name)
	return !all.IsKnown() || !all.IsNull() && (name != aclBlocks || all.LengthInt() > 0)
}

// checkAdditions refuses to add what Fastly already has. Reading Fastly covers what no ledger can: other aliases, -target and other states.
func (r *remote) checkAdditions(ctx context.Context, c change, meta any) error {
	if r.checkPlan != nil {
		if err := r.checkPlan(ctx, r.resourceType, c, meta); err != nil {
			return err
		}
	}
	added := c.added.Without(r.handedOver(ctx, c.container, c.added))
	// Terraform plans again during the apply, when all of this is known.
	if len(c.added) == 0 || !r.IsKnown(c.container) {
		return nil
	}
	if len(added) == 0 || c.next.allowOverwrite || c.next.mode == ownership.ModeUnknown || r.client.IsUnavailable() {
		// No key is looked for, but the container may still be unfit. The apply reports a failure to read it.
		if r.checkWrite != nil && r.checkExists(ctx) == nil {
			return r.checkWrite(r)
		}
		return nil
	}
	if err := r.open(ctx, added, nil); err != nil {
		// The apply reports a container that is still missing then.
		return crud.IgnoreNotFound(err)
	}
	if r.checkWrite != nil {
		if err := r.checkWrite(r); err != nil {
			return err
		}
	}
	if taken := r.existing(added); len(taken) > 0 {
		shim.CallFrom(ctx).Refuse("This resource would take over contents that exist", r.existsAlready(ctx, c.container, r.describe(ctx, taken.Identities())))
	}
	return nil
}

func (t *resourceType) existsAlready(ctx context.Context, in container.Ref, what string) string {
	return fmt.Sprintf("Fastly already has %s in %s %s that this resource would add.%s", what, t.Noun, in.ID, t.waysOut(ctx,
		"No other resource manages it: import it, or set allow_overwrite = true.",
		"This resource is tainted: untaint it, and use -replace."))
}

// waysOut lists the causes of a conflict over a key, each with its remedy. The lines are indented, so that Terraform does not wrap them.
func (t *resourceType) waysOut(ctx context.Context, others ...string) string {
	ways := slices.Concat([]string{
		"A resource was renamed, or a list under count has shifted: add moved blocks.",
		"It goes to another resource: set skip_delete = true in the old one, and allow_overwrite = true in the new one.\n" +
			"    If the old one goes altogether, give it a removed block with destroy = false in place of skip_delete.",
	}, others, []string{"A failed create_before_destroy has left a deposed object: run terraform state rm on the resource, and import it."})
	return " Take the step that fits:\n\n  - " + strings.Join(ways, "\n  - ") + t.howToSeeKeys(ctx)
}

const maxKeysInMessage = 5

// describe counts keys for a message. It names the first few only with plan_summary = "full", because they may be sensitive.
func (t *resourceType) describe(ctx context.Context, keys []string) string {
	if t.Collection == "snippet" {
		return "content"
	}
	text := words.Count(len(keys), "key")
	if !shim.ShowsText(ctx) || len(keys) == 0 {
		return text
	}
	names := words.FirstFew(crud.Map(slices.Sorted(slices.Values(keys)), crud.Quote), maxKeysInMessage)
	return text + " (" + strings.Join(names, ", ") + ")"
}

// howToSeeKeys is the last paragraph of a message that has only counted keys.
func (t *resourceType) howToSeeKeys(ctx context.Context) string {
	if shim.ShowsText(ctx) || t.Collection == "snippet" {
		return ""
	}
	return "\n\n" + `To see the keys, set plan_summary = "full" in the provider block.`
}

func (t *resourceType) planDestroy(ctx context.Context, state shim.Attributes, _ any) error {
	prior, private := t.declaredIn(state), shim.PrivateState[privateState](ctx)
	deleted := t.leftBehind(prior, declaration{}, private)
	t.warnOfDeletedOutside(ctx, prior, deleted, private)
	if kept := prior.entries.Without(deleted); len(kept) > 0 {
		detail := fmt.Sprintf("This destroy does not delete %s from %s, which Terraform will no longer manage.", t.describe(ctx, kept.Identities()), prior.container.ID)
		if prior.origin == ownership.FromImport {
			detail += " No apply has updated the resource since its import, so it owns nothing. To make it the owner, first apply it with any change, such as allow_overwrite = true."
		}
		shim.Warn(ctx, "Contents stay in "+t.Noun, detail)
	}
	return t.releaseAll(ctx, prior.container, deleted)
}

// explain says where an update does something other than what its diff shows.
func (r *remote) explain(ctx context.Context, c change, private privateState) error {
	if !private.StateOnly {
		if kept := c.held.Without(c.next.entries).Without(c.removed); len(kept) > 0 && !c.next.hasUnknownKeys {
			shim.Warn(ctx, "Contents stay in "+r.Noun, fmt.Sprintf("This apply does not delete %s from %s, which Terraform will no longer manage. A resource deletes only what it has declared, "+
				"and nothing with skip_delete.", r.describe(ctx, kept.Identities()), c.container.ID))
		}
		if unseen := c.removed.Without(c.held); len(unseen) > 0 {
			shim.Warn(ctx, "This apply finishes one that failed", fmt.Sprintf("It deletes %s from %s %s that the last apply may have left there.",
				r.describe(ctx, unseen.Identities()), r.Noun, c.container.ID))
		}
	}
	if left := r.leftBehind(c.prior, c.next, private); c.moves && len(left) > 0 {
		shim.Warn(ctx, "The contents of "+r.Noun+" move", fmt.Sprintf("The apply writes the new contents first, and then deletes %s from %s, unless live traffic or a rollback needs that one.",
			r.describe(ctx, left.Identities()), c.prior.container.ID))
	}
	startsEnforcing := c.next.mode.IsEnforced() && !c.prior.mode.IsEnforced() && !c.moves
	if !private.StateOnly && !startsEnforcing {
		return nil
	}
	if err := r.open(ctx, r.names, nil); err != nil {
		return crud.IgnoreNotFound(err)
	}
	differing := r.MissingOrChanged(c.next.entries.Where(func(_ string, e contents.Entry) bool { return !e.IsOpaque }), r.current)
	if private.StateOnly {
		r.warnOfRecording(ctx, c, contents.Union(differing, c.held.Without(c.next.entries).AlsoIn(r.current)))
	} else if unseen := differing.Without(r.MissingOrChanged(c.next.entries, c.held)); len(unseen) > 0 {
		shim.Warn(ctx, "Changes to "+r.Noun+" at Fastly will be overwritten", fmt.Sprintf(
			"The apply restores %s that someone changed or deleted in %s. The diff does not show that, because the resource was not refreshed until now.",
			r.describe(ctx, unseen.Identities()), c.container.ID))
	}
	return nil
}

func (t *resourceType) warnOfRecording(ctx context.Context, c change, differing contents.Entries) {
	enforce := t.ManageArgument + " = true"
	if t.ManagedMode == ownership.OwnsAll {
		enforce = `ownership = "declared"`
	}
	outcome := "The configuration and Fastly differ in " + t.describe(ctx, differing.Identities()) + ". To write the configured values, apply once with " + enforce + "."
	switch {
	case c.next.hasUnknownKeys:
		outcome = "The configuration is not known until apply."
	case len(differing) == 0:
		outcome = "No key differs between the configuration and Fastly."
	}
	shim.Warn(ctx, "This apply writes nothing to "+t.Noun, fmt.Sprintf(
		"State does not show which configuration was last applied to %s, so this apply only records it as the starting point. %s", c.container.ID, outcome))
}

func (t *resourceType) warnOfIgnoredEdits(ctx context.Context, c change, saysNothing bool) {
	edited := contents.Union(c.held.Without(c.next.entries), t.MissingOrChanged(c.next.entries, c.held))
	switch {
	case saysNothing && len(c.held) > 0:
		shim.Warn(ctx, "The ACL's entries are left as they are", "The configuration has neither entry blocks nor entries, or ignore_changes lists only one of the two. "+
			"To delete the entries, set entries = {}. To ignore them without this warning, list both entry and entries in ignore_changes.")
	case len(edited) > 0 || c.next.hasUnknownKeys:
		shim.Warn(ctx, "Edits to "+t.Noun+" are ignored", fmt.Sprintf(
			"With %[1]s = false, the contents of %[2]s are written only when the resource is created or replaced. Remove %[1]s to have edits written.", t.ManageArgument, c.container.ID))
	}
}
