// Package contents has the entries of a container as values: how two are compared, and how a resource's arguments hold them.
// It sends no request. Read entry.go first.
package contents

import (
	"maps"
	"slices"

	"github.com/hashicorp/go-cty/cty"

	"terraform-provider-fastly/fastly/internal/crud"
)

// Entry is one key and its value. In a service's ACL the key is an address and the value a comment.
type Entry struct {
	Key, Value string
	// IsOpaque is true if the value cannot be compared: it is not known until apply, or Fastly does not show it.
	IsOpaque bool
	// IsVacant is true of a snippet at Fastly that has no content. Fastly makes it by itself, so it is there to be taken.
	IsVacant bool
	// ID is what Fastly keeps beside the value: the ID of an ACL's entry, the digest of a secret, or the metadata of a KV item.
	ID string

	// Only the entries of a service's ACL have these.
	Subnet  string
	Negated bool
	MapKey  string // This is the whole key as the entries map spells it, if the entry came from there.
}

// Identity is what tells a normalized entry from the others in its container.
func (e Entry) Identity() string {
	if e.Subnet == "" {
		return e.Key
	}
	return e.Key + "/" + e.Subnet
}

// Entries holds entries as their source spells them, each under the identity of its normalized form.
type Entries map[string]Entry

// Identities returns the identities in order.
func (all Entries) Identities() []string { return slices.Sorted(maps.Keys(all)) }

// Has reports whether an entry has the identity.
func (all Entries) Has(name string) bool {
	_, found := all[name]
	return found
}

// Where returns the entries for which keep is true.
func (all Entries) Where(keep func(name string, e Entry) bool) Entries {
	kept := Entries{}
	for name, e := range all {
		if keep(name, e) {
			kept[name] = e
		}
	}
	return kept
}

// Without returns the entries whose identities others lacks.
func (all Entries) Without(others Entries) Entries {
	kept := Union(all)
	for name := range others {
		delete(kept, name)
	}
	return kept
}

// AlsoIn returns the entries whose identities others has.
func (all Entries) AlsoIn(others Entries) Entries {
	kept := make(Entries, min(len(all), len(others)))
	for name := range others {
		if e, found := all[name]; found {
			kept[name] = e
		}
	}
	return kept
}

// Union takes an entry that several have from the last of them.
func Union(sets ...Entries) Entries {
	all := Entries{}
	for _, set := range sets {
		// A map is cloned much faster than it is filled.
		if len(all) == 0 && len(set) > 0 {
			all = maps.Clone(set)
		} else {
			maps.Copy(all, set)
		}
	}
	return all
}

// KeysOnly returns entries of which only the identities are known.
func KeysOnly(identities []string) Entries {
	all := make(Entries, len(identities))
	for _, name := range identities {
		all[name] = Entry{Key: name, IsOpaque: true}
	}
	return all
}

// Spelling says which keys and values of one type of container are the same. Its zero value compares them as text.
type Spelling struct {
	// NormalizeKey and NormalizeValue return the spelling that is sent and compared, or an error for the user. Either may be nil.
	NormalizeKey   func(Entry) (Entry, error)
	NormalizeValue func(string) (string, error)
	// Meaning, which may be nil, returns the same text for two identities that stand for the same entry. A container may hold both.
	Meaning func(identity string) string
}

// Normalize returns the one spelling that is sent and compared. An invalid key or value stays as it is.
func (s Spelling) Normalize(e Entry) Entry {
	// Terraform puts every string in Unicode normal form C and Fastly does not, so both sides are compared in that form.
	e.Key, e.Value = cty.NormalizeString(e.Key), cty.NormalizeString(e.Value)
	if s.NormalizeKey != nil {
		if normalized, err := s.NormalizeKey(e); err == nil {
			e = normalized
		}
	}
	if s.NormalizeValue != nil {
		if normalized, err := s.NormalizeValue(e.Value); err == nil {
			e.Value = normalized
		}
	}
	return e
}

// Index puts each entry under its identity.
func (s Spelling) Index(list []Entry) Entries {
	indexed := make(Entries, len(list))
	for _, e := range list {
		indexed[s.Normalize(Entry{Key: e.Key, Subnet: e.Subnet}).Identity()] = e
	}
	return indexed
}

// SameContent compares two entries that have the same identity.
func (s Spelling) SameContent(a, b Entry) bool {
	return !a.IsOpaque && !b.IsOpaque && a.Negated == b.Negated && (a.Value == b.Value || s.Normalize(a).Value == s.Normalize(b).Value)
}

// MissingOrChanged returns the entries of wanted that current lacks, or has with other content.
func (s Spelling) MissingOrChanged(wanted, current Entries) Entries {
	return wanted.Where(func(name string, e Entry) bool {
		held, found := current[name]
		return !found || !s.SameContent(held, e)
	})
}

// MatchedTo returns all, with each entry that names has only in another spelling moved to that identity.
func (s Spelling) MatchedTo(names, all Entries) Entries {
	if s.Meaning == nil {
		return all
	}
	unmatched := map[string]string{}
	for _, name := range names.Without(all).Identities() {
		unmatched[s.Meaning(name)] = name
	}
	if len(unmatched) == 0 {
		return all
	}
	matched := maps.Clone(all)
	for _, name := range all.Without(names).Identities() {
		if other, found := unmatched[s.Meaning(name)]; found && !matched.Has(other) {
			matched[other] = all[name]
			delete(matched, name)
		}
	}
	return matched
}

// Meanings returns one name for each entry, which is the same in every resource however it spells the entry.
func (s Spelling) Meanings(all Entries) []string {
	if s.Meaning == nil {
		return slices.Collect(maps.Keys(all))
	}
	return crud.Distinct(all.Identities(), s.Meaning)
}

// WithoutMeanings is Without, whatever the spelling.
func (s Spelling) WithoutMeanings(all, others Entries) Entries {
	if s.Meaning == nil || len(all) == 0 {
		return all.Without(others)
	}
	meant := KeysOnly(s.Meanings(others))
	return all.Where(func(name string, _ Entry) bool { return !meant.Has(s.Meaning(name)) })
}
