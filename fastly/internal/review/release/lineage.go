package release

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/review/harm"
	"terraform-provider-fastly/fastly/internal/service/lookup"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// Lineage says whether a version builds on the active one. Fastly does not record what a version was cloned from, and a clone
// inherits created_at, so it goes by locks, by updated_at and by contents. The zero value says that it cannot be told.
type Lineage string

// These are the lineages that can be told.
const (
	// Fresh is a draft that keeps what the active version changed.
	Fresh Lineage = "fresh"
	// Locked is a version that may have been live already.
	Locked Lineage = "locked"
	// Predates is a draft that was last updated before the active version was activated.
	Predates Lineage = "predates"
	// Restores is a draft that goes back to the version that the active one replaced, in something that those two differ in.
	Restores Lineage = "restores"
)

// MayUndo says how activating the version may undo a hotfix or a rollback. It is empty only if that changes nothing, or if the
// version is known to have been made for the one that is active now.
func (r Release) MayUndo() string {
	var message string
	switch {
	case len(r.Changes) == 0:
		return ""
	case r.To < r.From:
		message = "Version %d is older than the active version %d. If that is a hotfix, the apply undoes it."
	case r.Lineage == Fresh:
		return ""
	case r.Lineage == Locked:
		message = "Version %d is locked, so it may have been live already. If the active version %d is a rollback, the apply undoes it."
	case r.Lineage == Predates:
		message = "Version %d was last updated before version %d was activated. If that is a hotfix or a rollback, the apply may undo it."
	case r.Lineage == Restores:
		message = "Version %d takes back a change that came with the active version %d. If that is a hotfix or a rollback, the apply undoes it."
	default:
		message = "It cannot be told whether version %d builds on the active version %d. If that is a hotfix or a rollback, the apply may undo it."
	}
	return fmt.Sprintf(message, r.To, r.From)
}

// ReadWithLineage is Read for a version that no resource has followed, so that nothing else knows what activating it undoes.
func ReadWithLineage(ctx context.Context, client *api.Client, serviceID string, number int) (string, error) {
	details, err := readDetails(ctx, client, serviceID, number)
	if err != nil || details.ActiveVersion() == 0 {
		return "", err
	}
	active := details.ActiveVersion()
	lineage, replaced := lineageOf(details.Service, number)
	snapshots, err := lookup.ReadSnapshots(ctx, client, details, append(replaced, active, number)...)
	if err != nil {
		return "", err
	}
	changes := snapshots[active].ChangesTo(snapshots[number])
	for _, each := range replaced {
		if reverts(changes, snapshots[each].ChangesTo(snapshots[active])) {
			lineage = Restores
		}
	}
	release := Of(snapshots[active].State(), snapshots[number].State(), changes)
	release.Lineage = lineage
	return release.Encode()
}

// lineageOf goes by the list of versions. That cannot prove a draft fresh, because staging an old one updates it too. So it also
// returns the versions of which the draft may be a clone: the one that the active version replaced, and any that were rolled back.
func lineageOf(service api.Service, number int) (lineage Lineage, replaced []int) {
	active, _ := service.Version(service.ActiveVersion())
	target, _ := service.Version(number)
	previous, previousErr := lookup.Selector{Version: lookup.Previous}.NumberIn(service)
	mayHaveBeenLive := func(version api.Version) bool {
		return version.Locked && !version.Active && int(version.Number) != service.StagedVersion()
	}
	// An activation updates the version that it replaces, so a later version that was updated after that is only a locked draft.
	earlier := model.Where(service.Versions, func(other api.Version) bool {
		return mayHaveBeenLive(other) && (other.Number < active.Number || other.UpdatedAt <= active.UpdatedAt || int(other.Number) == previous)
	})
	activated, activatedErr := time.Parse(time.RFC3339, active.UpdatedAt)
	updated, updatedErr := time.Parse(time.RFC3339, target.UpdatedAt)
	switch {
	case mayHaveBeenLive(target) && (previousErr != nil || previous == number):
		return Locked, nil
	case activatedErr != nil || updatedErr != nil:
		return "", nil
	case updated.Before(activated):
		return Predates, nil
	case len(earlier) == 0:
		return Fresh, nil
	case previousErr != nil:
		return "", nil
	}
	for _, other := range earlier {
		if other.Number > active.Number || int(other.Number) == previous {
			replaced = append(replaced, int(other.Number))
		}
	}
	return Fresh, replaced
}

// reverts reports whether some changes take back any of the earlier ones. Going on to a third value is an ordinary edit.
func reverts(changes, earlier []model.Change) bool {
	byKey := model.DriftOf(earlier).Changes
	return slices.ContainsFunc(changes, func(change model.Change) bool {
		first, has := byKey[model.ObjectKey(change.Kind, change.Object())]
		switch {
		case !has:
			return false
		case first.Before == nil || first.After == nil:
			return change.Before == nil || change.After == nil
		}
		return change.After != nil && slices.ContainsFunc(model.FollowedFields(first), func(field *catalog.Field) bool {
			return revertsValue(field, first.Before[field.Name], first.After[field.Name], change.After[field.Name])
		})
	})
}

// revertsValue compares text by its lines, because a clone of the old version may have edited other lines of the same VCL.
func revertsValue(field *catalog.Field, old, live, next catalog.Value) bool {
	parts := func(value catalog.Value) []string { return append(strings.Split(value.Text, "\n"), value.List...) }
	removed, added := harm.Without(parts(old), parts(live)), harm.Without(parts(live), parts(old))
	if len(removed)+len(added) == 0 {
		return model.SameValue(field, old, next)
	}
	return len(harm.Without(removed, parts(next))) == 0 && len(harm.Without(added, parts(next))) == len(added)
}
