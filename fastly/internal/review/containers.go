package review

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/ownership"
	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// container says how a resource type holds the contents of a dictionary, an ACL, a store or a dynamic snippet.
// The contents become objects of a kind that the catalog lacks, so that they are compared and described as blocks are.
type container struct {
	idArgument string
	rule       ownership.Rule
	kind       *catalog.Kind
	// read returns the contents on one side of a change, and adds their marks.
	read reader
}

type reader func(kind *catalog.Kind, side planjson.Value, m marks) contents

// contents is what a resource holds on one side of a change.
type contents struct {
	model.Listing
	// count and at give the objects in the order in which the resource has them. Each may overwrite the last, as in a Listing.
	count int
	at    func(position int) catalog.Object
}

func contentsOf(kind *catalog.Kind, objects ...catalog.Object) contents {
	return contents{model.ListingOf(kind, objects), len(objects), func(position int) catalog.Object { return objects[position] }}
}

const snippetContentType = "fastly_service_dynamic_snippet_content"

var (
	valueField   = catalog.Field{Name: "value"}
	negatedField = catalog.Field{Name: "negated", Type: catalog.Bool}
	commentField = catalog.Field{Name: "comment"}
	versionField = catalog.Field{Name: "value_wo_version", Type: catalog.Number}

	containers = map[string]container{
		"fastly_service_dictionary_items":        {"dictionary_id", ownership.Items, keyed("item", valueField), fromMap("items")},
		"fastly_kvstore_items":                   {"store_id", ownership.AlwaysDeclared, keyed("item", valueField), fromMap("items")},
		"fastly_configstore_entries":             {"store_id", ownership.Entries, keyed("entry", valueField), fromMap("entries")},
		"fastly_compute_acl_entries":             {"compute_acl_id", ownership.Entries, keyed("entry", valueField), fromMap("entries")},
		"fastly_service_acl_entries":             {"acl_id", ownership.Entries, keyed("entry", negatedField, commentField), fromACLEntries},
		"fastly_service_private_dictionary_item": {"dictionary_id", ownership.AlwaysDeclared, keyed("item", versionField), fromAttributes("key")},
		"fastly_secretstore_secret":              {"store_id", ownership.AlwaysDeclared, keyed("secret", versionField), fromAttributes("name")},
		snippetContentType: {"snippet_id", ownership.SnippetContent, &catalog.Kind{
			Name: "snippet_content", Shape: catalog.TopLevel, Fields: catalog.Fields{*catalog.For(catalog.Delivery).Get(catalog.VCL).Fields.Get("content")},
		}, fromAttributes("")},
	}
)

func keyed(name string, fields ...catalog.Field) *catalog.Kind {
	return &catalog.Kind{Name: name, Fields: append(catalog.Fields{{Name: catalog.NameField}}, fields...)}
}

func textOf(value planjson.Value) catalog.Value {
	return catalog.Value{Text: value.Text(), Unknown: value.IsUnknown()}
}

// markWhole hides the keys too, because a sensitive key is what makes Terraform mark a whole map.
func markWhole(kind *catalog.Kind, keys []string, attribute string, m marks) {
	reason := fmt.Sprintf("No keys or values are shown: Terraform marks all of %s as sensitive, and does not say whether the secret is in a key.", attribute)
	for _, key := range keys {
		m.reasons[place{kind.Name, key, ""}] = reason
	}
}

func fromMap(attribute string) reader {
	return func(kind *catalog.Kind, side planjson.Value, m marks) contents {
		all, whole := side.Member(attribute), m.hasWhole(attribute)
		if all.IsUnknown() {
			return contentsOf(kind, catalog.UnknownObject())
		}
		// The keys of a map are already sorted, and in their canonical form.
		keys, values := make([]string, 0, all.Len()), make([]planjson.Value, 0, all.Len())
		for key, value := range all.Members() {
			if value.IsNull() {
				continue
			}
			if keys, values = append(keys, key), append(values, value); !whole && value.IsSensitive() {
				m.addField(kind.Name, key, &valueField)
			}
		}
		if whole {
			markWhole(kind, keys, attribute, m)
		}
		reused := catalog.Object{}
		item := func(i int) catalog.Object {
			reused[catalog.NameField], reused[valueField.Name] = catalog.Value{Text: keys[i]}, textOf(values[i])
			return reused
		}
		return contents{model.Listing{Keys: keys, Object: item}, len(keys), item}
	}
}

// fromACLEntries reads both the entry blocks and the entries map, so that a move from one form to the other is no change.
func fromACLEntries(kind *catalog.Kind, side planjson.Value, m marks) contents {
	const blockName, mapName = "entry", "entries"
	blocks, comments := side.Member(blockName), side.Member(mapName)
	if blocks.IsUnknown() || slices.ContainsFunc(blocks.Elements(), planjson.Value.IsUnknown) || comments.IsUnknown() {
		return contentsOf(kind, catalog.UnknownObject())
	}
	entries := make([]aclEntry, 0, blocks.Len()+comments.Len())
	for _, block := range blocks.Elements() {
		ip, subnet := block.Member("ip"), block.Member("subnet")
		entries = append(entries, aclEntry{name: aclEntryName(ip.Text(), subnet.Text()), isUnknown: ip.IsUnknown() || subnet.IsUnknown(), isBlock: true, value: block})
	}
	for key, comment := range comments.Members() {
		ip, subnet, negated := catalog.SplitACLKey(key)
		entries = append(entries, aclEntry{name: aclEntryName(ip, subnet), isNegated: negated, value: comment})
	}
	dropFullSubnets(entries)
	keys := make([]string, len(entries))
	for i, entry := range entries {
		keys[i] = entry.name
	}
	switch {
	case m.hasWhole(blockName):
		markWhole(kind, keys, blockName, m)
	case m.hasWhole(mapName):
		markWhole(kind, keys, mapName, m)
	default:
		for _, entry := range entries {
			if !entry.isBlock && entry.value.IsSensitive() {
				m.addField(kind.Name, entry.name, &commentField)
			}
		}
	}
	keyOf := func(i int) (string, bool) { return entries[i].name, !entries[i].isUnknown }
	reused := catalog.Object{}
	object := func(i int) catalog.Object {
		entry := entries[i]
		name := catalog.Value{Text: entry.name, Unknown: entry.isUnknown}
		if entry.isBlock {
			return entry.value.Object(kind.Fields).With(catalog.NameField, name)
		}
		reused[catalog.NameField], reused[negatedField.Name], reused[commentField.Name] = name, catalog.Value{Bool: entry.isNegated}, textOf(entry.value)
		return reused
	}
	return contents{model.NewListing(len(entries), keyOf, object), len(entries), object}
}

type aclEntry struct {
	name string
	// value is the block, or else the comment in the map. isUnknown is about the name.
	value                         planjson.Value
	isBlock, isNegated, isUnknown bool
}

func aclEntryName(ip, subnet string) string {
	ip, subnet, _ = catalog.NormalizeACLEntry(ip, subnet) // A plan that succeeded has no invalid entry.
	return catalog.ACLKey(ip, subnet, false)
}

// dropFullSubnets names a single address in one way, as the provider does, unless the ACL has an entry for each spelling.
func dropFullSubnets(entries []aclEntry) {
	addresses := map[string]bool{}
	for _, entry := range entries {
		if !strings.Contains(entry.name, "/") {
			addresses[entry.name] = true
		}
	}
	for i, entry := range entries {
		if addresses[entry.name] {
			continue
		}
		if prefix, err := netip.ParsePrefix(entry.name); err == nil && prefix.IsSingleIP() && !addresses[prefix.Addr().String()] {
			entries[i].name = prefix.Addr().String()
		}
	}
}

// fromAttributes reads a resource that holds one thing, which the given attribute names.
func fromAttributes(keyAttribute string) reader {
	return func(kind *catalog.Kind, side planjson.Value, m marks) contents {
		if side.IsNull() {
			return contents{}
		}
		object := side.Object(kind.Fields).With(catalog.NameField, textOf(side.Member(keyAttribute)))
		for i := range kind.Fields {
			if field := &kind.Fields[i]; m.hasAttribute(field.Name) || field.Name == catalog.NameField && m.hasAttribute(keyAttribute) {
				m.addField(kind.Name, kind.Key(object), field)
			}
		}
		return contentsOf(kind, object)
	}
}
