package entries

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"terraform-provider-fastly/fastly/internal/crud"
)

// entry is one key and its value. In a service's ACL the key is an address and the value a comment.
type entry struct {
	key, value string

	// Only a service's ACL has these.
	subnet  string
	negated bool
	id      string
}

// name tells an entry from the others in its container, once it is tidied.
func (e entry) name() string {
	if e.subnet == "" {
		return e.key
	}
	return e.key + "/" + e.subnet
}

// entries are spelled as their source spells them, and indexed by their tidied names.
type entries map[string]entry

func (e entries) names() []string { return slices.Sorted(maps.Keys(e)) }

// without returns the entries whose names others lacks.
func (e entries) without(others entries) entries {
	rest := maps.Clone(e)
	maps.DeleteFunc(rest, func(name string, _ entry) bool { return others.has(name) })
	return rest
}

func (e entries) has(name string) bool {
	_, found := e[name]
	return found
}

// tidy gives the one spelling that is sent and compared. What cannot be tidied stays as it is.
func (k *collection) tidy(e entry) entry {
	// Terraform composes accents in everything that it holds; Fastly does not.
	e.key, e.value, e.id = cty.NormalizeString(e.key), cty.NormalizeString(e.value), ""
	if tidied, err := k.tidyKey(e); err == nil {
		e = tidied
	}
	if tidied, err := k.tidyValue(e.value); err == nil {
		e.value = tidied
	}
	return e
}

func (k *collection) index(list []entry) entries {
	indexed := make(entries, len(list))
	for _, e := range list {
		indexed[k.tidy(e).name()] = e
	}
	return indexed
}

// differing returns the entries of wanted that held lacks, or has with other content.
func (k *collection) differing(wanted, held entries) entries {
	rest := maps.Clone(wanted)
	maps.DeleteFunc(rest, func(name string, e entry) bool { return held.has(name) && k.tidy(held[name]) == k.tidy(e) })
	return rest
}

// entriesIn reads a raw configuration, plan or state. Entries whose key alone is known come apart.
func (k *collection) entriesIn(object cty.Value) (known, pending []entry) {
	all := crud.RawAttribute(object, k.attribute)
	if all.IsNull() || !all.IsKnown() {
		return nil, nil
	}
	for elements := all.ElementIterator(); elements.Next(); {
		key, value := elements.Element()
		switch {
		case value.IsNull():
		case !k.inBlocks && value.IsKnown():
			known = append(known, entry{key: key.AsString(), value: value.AsString()})
		case !k.inBlocks:
			pending = append(pending, entry{key: key.AsString()})
		case value.GetAttr("ip").IsKnown() && value.GetAttr("subnet").IsKnown():
			e := entry{
				key: crud.KnownString(value.GetAttr("ip")), subnet: crud.KnownString(value.GetAttr("subnet")), value: crud.KnownString(value.GetAttr("comment")),
				negated: value.GetAttr("negated").RawEquals(cty.True), id: crud.KnownString(value.GetAttr("id")),
			}
			if value.GetAttr("comment").IsKnown() && value.GetAttr("negated").IsKnown() {
				known = append(known, e)
			} else {
				pending = append(pending, e)
			}
		}
	}
	return known, pending
}

func (k *collection) indexOf(object cty.Value) entries {
	known, _ := k.entriesIn(object)
	return k.index(known)
}

// forState is the value of the collection's attribute.
func (k *collection) forState(all entries) any {
	if k.inBlocks {
		return crud.Map(slices.Collect(maps.Values(all)), func(e entry) any {
			return crud.Values{"id": e.id, "ip": e.key, "subnet": e.subnet, "negated": e.negated, "comment": e.value}
		})
	}
	values := make(crud.Values, len(all))
	for _, e := range all {
		if !reservedKey(e.key) {
			values[e.key] = e.value
		}
	}
	return values
}

// reservedKey is true of the keys under which the SDK counts a collection's elements.
func reservedKey(key string) bool { return key == "%" || key == "#" }

const (
	maxNamed = 5
)

// sample names the first few entries, and counts the rest.
func (e entries) sample() string {
	names := e.names()
	text := strings.Join(crud.Map(names[:min(len(names), maxNamed)], crud.Quote), ", ")
	if len(names) > maxNamed {
		text += fmt.Sprintf(" and %d more", len(names)-maxNamed)
	}
	return text
}
