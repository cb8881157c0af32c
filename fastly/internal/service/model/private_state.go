package model

import (
	"encoding/json"
	"maps"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// PrivateState is what the provider keeps in Terraform's private state for a resource. Its JSON is a released format.
type PrivateState struct {
	// Catalog is the hash of the catalog that wrote the state. It is empty in state from the official provider.
	Catalog string `json:"catalog"`
	// Version is a locked version, of which state holds every object of Kinds except those that Ignore matches. A locked
	// version cannot change, so a refresh need not read those kinds again.
	Version int      `json:"version,omitempty"`
	Kinds   []string `json:"kinds,omitempty"`
	Ignore  Patterns `json:"ignore,omitempty"`
	// DraftDigest is the digest of the whole version in state, as the last refresh read it, if that is a draft.
	DraftDigest string `json:"draft_digest,omitempty"`
	// Discarded has the IDs of the dictionaries, ACLs and dynamic snippets that our drafts were allowed to drop with their contents,
	// and that the active version may still have.
	Discarded []string `json:"discarded,omitempty"`
	// LeftBehind has the dictionaries, ACLs and dynamic snippets that left state because someone activated another version,
	// by kind/name. The value is a version that has the object.
	LeftBehind map[string]int `json:"left_behind,omitempty"`
	// ProtectedID is only ever in a plan. It is the ID of a service that has neither force_destroy nor reuse. Terraform plans
	// a replacement in a second call that has no prior state, and this is how that call learns what is to be destroyed.
	ProtectedID string `json:"protected_id,omitempty"`
	// Imported lists what an import found and no configuration has named since. A configuration that leaves it out plans no
	// change.
	Imported []string `json:"adopted,omitempty"`
	// Priorities has, by name, the ordered headers whose priority at Fastly does not match their position. The headers keep
	// their positions in state, because Terraform marks the sensitive values of a list by position.
	Priorities map[string]int `json:"priorities,omitempty"`
	// DomainComments has, by canonical name, the comments that Fastly holds for the names in the argument domains.
	DomainComments map[string]string `json:"domain_comments,omitempty"`
	// Outside has what refreshes have found changed outside the resource since the last apply.
	Outside OutsideRecord `json:"outside,omitzero"`
	// Salt goes into the value of overwrite_outside_change for a change that has no version.
	Salt string `json:"salt,omitempty"`
	// CreateFailed is true from a failed create, for which Terraform taints the service, until an apply succeeds.
	CreateFailed bool `json:"create_failed,omitempty"`
	// Draft is the version in state, if it could still be edited when it was last read or written.
	Draft int `json:"draft,omitempty"`
	// Activating is a version whose activation failed. If the next refresh finds it active all the same, it is not an outside change.
	Activating int `json:"activating,omitempty"`
	// Unfinished is the draft in which the last apply stopped, if the next may continue in it.
	Unfinished UnfinishedDraft `json:"unfinished,omitzero"`
	// WriteLimit is what Fastly last told an apply of this service about the hourly write limit.
	WriteLimit api.WriteLimit `json:"write_limit,omitzero"`
	// Pinned is empty for a service.
	Pinned PinnedPrivateState `json:"pinned,omitzero"`
}

// IsImported is true while Imported has the name.
func (m PrivateState) IsImported(name string) bool { return slices.Contains(m.Imported, name) }

// HasCached says whether state already holds every object of a kind in a version, so that reading it can be skipped.
func (s State) HasCached(version int, kind *catalog.Kind, ignore Patterns) bool {
	m := s.Private
	return m.Version == version && m.Catalog == catalog.Hash() && slices.Equal(m.Ignore, ignore) && slices.Contains(m.Kinds, kind.Name)
}

// MarkCached records that state holds every owned object of a locked version.
func (s *State) MarkCached(version int, owned Scope) {
	s.Private.Version, s.Private.Kinds, s.Private.Ignore = version, slices.Sorted(maps.Keys(owned.OwnedKinds)), s.Ignore
}

// ClearCached makes the next refresh read every kind.
func (s *State) ClearCached() {
	m := &s.Private
	m.Catalog, m.Version, m.Kinds, m.Ignore, m.DraftDigest = catalog.Hash(), 0, nil, nil, ""
}

// PinnedPrivateState is the part of private state that only pinned resources have.
type PinnedPrivateState struct {
	// Unfinished is the pinnedKey of an object that a failed apply may have created, and that the next may therefore take.
	Unfinished string `json:"unfinished,omitempty"`
}

// OutsideRecord is what a plan needs in order to tell that it undoes a change made outside the resource, after a refresh has put that
// change in state. An apply clears it. Its JSON is a released format.
type OutsideRecord struct {
	// Versions starts with the last version that Terraform applied, once someone has replaced it. The rest were replaced in turn,
	// and the configuration may have caught up with any of them, because Terraform does not tell a provider of an empty plan.
	Versions []int `json:"versions,omitempty"`
	// Edited has what was changed in place, so that no version has the earlier value: the service's name, comment and products, and
	// the objects of a draft. An element is a FieldKey, or the ObjectKey of an object that was added or deleted.
	Edited []string `json:"edited,omitempty"`
	// Deactivated is the version that stopped being active, with no other in its place.
	Deactivated int `json:"deactivated,omitempty"`
}

// IsEmpty is true if nothing is recorded.
func (r OutsideRecord) IsEmpty() bool { return len(r.Versions)+len(r.Edited)+r.Deactivated == 0 }

// UnmarshalJSON also opens the list of changes that earlier releases stored.
func (r *OutsideRecord) UnmarshalJSON(stored []byte) error {
	var changes []struct {
		Version              int
		Deactivated, Drafted bool
		Edits                map[string]struct {
			Added, Deleted bool
			Fields         map[string]json.RawMessage
		}
	}
	if json.Unmarshal(stored, &changes) != nil {
		type plain OutsideRecord
		return json.Unmarshal(stored, (*plain)(r))
	}
	for _, change := range changes {
		if change.Deactivated {
			r.Deactivated = change.Version
		}
		if change.Drafted {
			continue
		}
		for key, edit := range change.Edits {
			if edit.Added || edit.Deleted {
				r.Edited = append(r.Edited, key)
			}
			for field := range edit.Fields {
				r.Edited = append(r.Edited, key+"/"+field)
			}
		}
	}
	slices.Sort(r.Edited)
	return nil
}
