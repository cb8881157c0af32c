package review

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/planfile"
	"terraform-provider-fastly/fastly/internal/report"
	"terraform-provider-fastly/fastly/internal/service"
)

// declaredKey is one key of one container.
type declaredKey struct{ containerID, key string }

// declaredKeys has the keys that some resource declares after the apply. The provider deletes no such key.
type declaredKeys map[declaredKey]bool

func plannedKeys(resources []*resource) declaredKeys {
	keys := declaredKeys{}
	for _, r := range resources {
		if c, hasContents := containers[r.Type]; hasContents {
			for _, object := range c.read(c.kind, r.after, r.marks) {
				keys[declaredKey{r.after.Member(c.idArgument).Text(), c.kind.Key(object)}] = true
			}
		}
	}
	return keys
}

func (r *resource) describeContents(c container, keys declaredKeys) {
	read := func(side planfile.Value) []catalog.Object { return c.read(c.kind, side, r.marks) }
	before, after := read(r.before), read(r.after)
	// An address is no place for a secret.
	r.hasKeysFromFastly = !strings.HasSuffix(r.Type, "_acl_entries") && (managesAll(r.before) || r.Imported || r.before.Member("imported").Is(true))
	drift := service.ChangesOfKind(c.kind, read(r.beforeRefresh), read(r.afterRefresh))
	oldID, newID := r.before.Member(c.idArgument), r.after.Member(c.idArgument)
	if r.Type == snippetContentType && r.Action == destroy && r.before.Member("manage_snippets").Is(true) && !keys[declaredKey{oldID.Text(), ""}] {
		after = []catalog.Object{{}}
		r.warn(report.DataLoss, "The dynamic snippet is emptied.")
	}
	changes := r.withoutKeysThatStay(service.ChangesOfKind(c.kind, before, after), oldID.Text(), keys)
	r.list(changes, drift)
	if r.Outcome = r.fate(); len(changes) > 0 {
		r.Outcome += fmt.Sprintf(" It makes %s to the contents, with no new version.", report.Count(len(changes), "change"))
	}

	var deleted, written []string
	for _, change := range r.Changes {
		if change.Action == report.Delete {
			deleted = append(deleted, change.Label)
		} else {
			written = append(written, change.Label)
		}
	}
	if deleted != nil {
		r.warn(report.DataLoss, "Deleted at once, and no rollback brings them back: %s.", enumerate(deleted))
	}
	if before != nil && slices.ContainsFunc(changes, func(change service.Change) bool { return change.Action == service.Undecided }) {
		r.warn(report.DataLoss, "Some keys may be deleted, which is not known until apply.")
	}
	// The first contents of a container that does not exist yet replace nothing.
	if written != nil && (r.Action != create || !newID.IsUnknown()) {
		// Only a resource that already manages every key has read the keys that it adds.
		var caveat string
		if !managesAll(r.before) && slices.ContainsFunc(changes, func(change service.Change) bool { return change.Before == nil || r.Action == create }) {
			caveat = " What is shown as added may overwrite a value that Fastly already has."
		}
		r.warn(report.Immediate, "Written with no new version: %s.%s", enumerate(written), caveat)
	}
	switch {
	case r.Action == replace:
		r.warn(report.Immediate, "The contents are deleted and then written again, unless create_before_destroy is set.")
	case r.Action == update && (r.changesKnownText(c.idArgument) || newID.IsUnknown()):
		r.warnOfMove(c, before, keys)
	case r.Action == update && r.takesOwnership():
		r.warn(report.Immediate, "It starts to manage its contents, and overwrites any that were changed outside Terraform. The plan's JSON does not show those.")
	case r.Action == update && len(changes) == 0 && r.after.Member("id").IsUnknown():
		r.note("The apply has work that the plan's JSON does not show, such as deleting contents that an earlier move left behind. See the plan's warnings.")
	case r.Action == update && len(changes) == 0:
		r.changesOnlyState()
	}
}

// warnOfMove is for a resource that gets another container, or may get one.
func (r *resource) warnOfMove(c container, before []catalog.Object, keys declaredKeys) {
	move := "Its " + c.idArgument + " changes, so the apply writes its contents to the new one."
	if r.after.Member(c.idArgument).IsUnknown() {
		move = "Its " + c.idArgument + " is not known until apply. If it changes, the apply writes its contents to the new one."
	}
	var leaving []string
	for _, object := range before {
		isLeftAlone := r.Type == snippetContentType && !managesAll(r.before)
		if !isLeftAlone && !keys[declaredKey{r.before.Member(c.idArgument).Text(), c.kind.Key(object)}] {
			leaving = append(leaving, r.label(service.Change{Kind: c.kind, Before: object}))
		}
	}
	if leaving == nil {
		r.warn(report.Immediate, "%s", move)
	} else {
		r.warn(report.DataLoss, "%s Unless the old one has left the service, or is the only one live, the apply deletes from it: %s.", move, enumerate(leaving))
	}
}

// withoutKeysThatStay leaves out the deletions that only take a key out of this resource's state.
func (r *resource) withoutKeysThatStay(changes []service.Change, containerID string, keys declaredKeys) []service.Change {
	letsGo := r.before.Member("imported").Is(true) || r.Action == update && isDeclared(r.after) && !isDeclared(r.before)
	total := len(changes)
	changes = slices.DeleteFunc(changes, func(change service.Change) bool {
		return change.Action == service.Delete && (letsGo || keys[declaredKey{containerID, change.Kind.Key(change.Before)}])
	})
	if staying := total - len(changes); staying > 0 {
		r.note("It stops managing %s, which will stay at Fastly.", report.Count(staying, "key"))
	}
	return changes
}

func isDeclared(side planfile.Value) bool { return side.Member("ownership").Text() == "declared" }

// takesOwnership reports whether a resource stops writing its contents only once. Until then, no refresh has read them.
func (r *resource) takesOwnership() bool {
	return !r.Imported && !isDeclared(r.before) && !managesAll(r.before) && (isDeclared(r.after) || managesAll(r.after))
}

func managesAll(side planfile.Value) bool {
	return side.Member("manage_items").Is(true) || side.Member("manage_entries").Is(true) || side.Member("manage_snippets").Is(true)
}
