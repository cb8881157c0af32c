package service

import (
	"cmp"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// maxReplacedVersions bounds the versions that a plan reads.
const maxReplacedVersions = 5

// recordOutside returns PrivateState.Outside for the state that a refresh has read.
func recordOutside(prior, current model.State, service api.Service, owned model.Scope) model.OutsideRecord {
	record := prior.Private.Outside
	var inPlace []model.Change
	for _, kind := range current.Kinds() {
		if before, after := prior.Blocks.One(kind.Name), current.Blocks.One(kind.Name); kind.Versionless {
			inPlace = append(inPlace, model.Change{Kind: kind, Action: model.Update, Before: before, After: after, Fields: model.Differing(kind, before, after)})
		}
	}
	withdrawn, replaced, wasDraft := withdrawnVersion(prior, service), 0, prior.Cloned != prior.Active
	switch {
	case !prior.ManagesVersions:
	case current.Cloned == prior.Private.Activating:
		record.Versions = nil
	case withdrawn > 0 && withdrawn != current.Cloned:
		replaced = withdrawn
	case prior.Cloned != current.Cloned && wasDraft && prior.Active > 0:
		// The new active version also lacks what our draft was yet to release, and writing that again undoes nothing.
		replaced = prior.Active
	case prior.Cloned != current.Cloned:
		replaced = prior.Cloned
	case wasDraft && prior.Private.Catalog == catalog.Hash() && !prior.Private.Unfinished.IsUnread():
		// State from another release lacks fields, and state after an apply that stopped lacks what that wrote. Neither is anyone's edit.
		inPlace = append(inPlace, model.CompareVersions(owned.AllKinds, owned.Filter(prior.Expanded()), owned.Filter(current.Expanded()))...)
	}
	if replaced > 0 && !slices.Contains(record.Versions, replaced) {
		if record.Versions = append(slices.Clone(record.Versions), replaced); len(record.Versions) > maxReplacedVersions {
			record.Versions = slices.Delete(record.Versions, 1, 2)
		}
	}
	record.Edited = model.SortedSet(record.Edited, editedKeys(inPlace))
	if current.Active > 0 {
		record.Deactivated = 0
	} else if prior.ManagesVersions {
		record.Deactivated = cmp.Or(withdrawn, prior.Active, record.Deactivated)
	}
	return record
}

func editedKeys(changes []model.Change) (keys []string) {
	for _, change := range changes {
		if change.Action == model.Create || change.Action == model.Delete {
			keys = append(keys, model.ObjectKey(change.Kind, change.Object()))
		}
		for _, field := range model.FollowedFields(change) {
			keys = append(keys, model.FieldKey(change.Kind, change.Object(), field))
		}
	}
	return keys
}

// withdrawnVersion returns a version of ours that went live and was replaced again since the last refresh, or 0.
func withdrawnVersion(prior model.State, service api.Service) int {
	for _, number := range []int{prior.Private.Activating, prior.Private.Draft} {
		if model.WasWithdrawn(service, number) {
			return number
		}
	}
	return 0
}
