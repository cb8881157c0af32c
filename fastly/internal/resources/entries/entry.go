package entries

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
	"terraform-provider-fastly/fastly/internal/words"
)

// entry is one key and its value. In a service's ACL the key is an address and the value a comment.
type entry struct {
	key, value string
	// isOpaque is true if the value cannot be compared: it is not known until apply, or Fastly does not show it.
	isOpaque bool
	// isVacant is true of a snippet at Fastly that has no content. Fastly makes it by itself, so it is there to be taken.
	isVacant bool
	// id is what Fastly keeps beside the value: the ID of an ACL's entry, the digest of a secret, or the metadata of a KV item.
	id string

	// Only the entries of a service's ACL have these.
	subnet  string
	negated bool
	mapKey  string // This is the whole key as the entries map spells it, if the entry came from there.
}

// identity is what tells a normalized entry from the others in its container.
func (e entry) identity() string {
	if e.subnet == "" {
		return e.key
	}
	return e.key + "/" + e.subnet
}

// entries holds entries as their source spells them, each under the identity of its normalized form.
type entries map[string]entry

func (all entries) identities() []string { return slices.Sorted(maps.Keys(all)) }

func (all entries) has(name string) bool {
	_, found := all[name]
	return found
}

func (all entries) where(keep func(name string, e entry) bool) entries {
	kept := entries{}
	for name, e := range all {
		if keep(name, e) {
			kept[name] = e
		}
	}
	return kept
}

func (all entries) without(others entries) entries {
	kept := union(all)
	for name := range others {
		delete(kept, name)
	}
	return kept
}

func (all entries) alsoIn(others entries) entries {
	kept := make(entries, min(len(all), len(others)))
	for name := range others {
		if e, found := all[name]; found {
			kept[name] = e
		}
	}
	return kept
}

// union takes an entry that several have from the last of them.
func union(sets ...entries) entries {
	all := entries{}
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

// keysOnly returns entries of which only the identities are known.
func keysOnly(identities []string) entries {
	all := make(entries, len(identities))
	for _, name := range identities {
		all[name] = entry{key: name, isOpaque: true}
	}
	return all
}

// normalize returns the one spelling that is sent and compared. An invalid key or value stays as it is.
func (t *resourceType) normalize(e entry) entry {
	// Terraform puts every string in Unicode normal form C and Fastly does not, so both sides are compared in that form.
	e.key, e.value = cty.NormalizeString(e.key), cty.NormalizeString(e.value)
	if t.normalizeKey != nil {
		if normalized, err := t.normalizeKey(e); err == nil {
			e = normalized
		}
	}
	if t.normalizeValue != nil {
		if normalized, err := t.normalizeValue(e.value); err == nil {
			e.value = normalized
		}
	}
	return e
}

func (t *resourceType) index(list []entry) entries {
	indexed := make(entries, len(list))
	for _, e := range list {
		indexed[t.normalize(entry{key: e.key, subnet: e.subnet}).identity()] = e
	}
	return indexed
}

// sameContent compares two entries that have the same identity.
func (t *resourceType) sameContent(a, b entry) bool {
	return !a.isOpaque && !b.isOpaque && a.negated == b.negated && (a.value == b.value || t.normalize(a).value == t.normalize(b).value)
}

// missingOrChanged returns the entries of wanted that current lacks, or has with other content.
func (t *resourceType) missingOrChanged(wanted, current entries) entries {
	return wanted.where(func(name string, e entry) bool {
		held, found := current[name]
		return !found || !t.sameContent(held, e)
	})
}

// matchedTo returns all, with each entry that names has only in another spelling moved to that identity.
func (t *resourceType) matchedTo(names, all entries) entries {
	if t.meaning == nil {
		return all
	}
	unmatched := map[string]string{}
	for _, name := range names.without(all).identities() {
		unmatched[t.meaning(name)] = name
	}
	if len(unmatched) == 0 {
		return all
	}
	matched := maps.Clone(all)
	for _, name := range all.without(names).identities() {
		if other, found := unmatched[t.meaning(name)]; found && !matched.has(other) {
			matched[other] = all[name]
			delete(matched, name)
		}
	}
	return matched
}

// meanings returns one name for each entry, which is the same in every resource however it spells the entry.
func (t *resourceType) meanings(all entries) []string {
	if t.meaning == nil {
		return slices.Collect(maps.Keys(all))
	}
	return crud.Distinct(all.identities(), t.meaning)
}

// withoutMeanings is without, whatever the spelling.
func (t *resourceType) withoutMeanings(all, others entries) entries {
	if t.meaning == nil || len(all) == 0 {
		return all.without(others)
	}
	meant := keysOnly(t.meanings(others))
	return all.where(func(name string, _ entry) bool { return !meant.has(t.meaning(name)) })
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
