package service

import (
	"context"
	"maps"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// observe returns what a version holds of the kinds in scope, and of any other that costs no request.
func (a Account) observe(ctx context.Context, prior State, details api.Details, number int, in scope, ignore Patterns) (Blocks, error) {
	content, remembered, expansion := Blocks{}, prior.content(), details.VersionDetails(number)
	var unread catalog.Kinds
	for _, kind := range in.of {
		if kind.Versionless || kind.Shape == catalog.Ordered || len(in.kinds) == 0 {
			continue
		}
		// Our blocks lean on inline conditions, and others' directors on our backends.
		wanted := in.kinds[kind.Name] || kind.Name == catalog.Condition || kind.Name == catalog.Director
		if objects, whole := embedded(kind, expansion); whole {
			content[kind.Name] = objects
		} else if wanted && prior.knows(number, kind, ignore) {
			content[kind.Name] = remembered[kind.Name]
		} else if wanted {
			unread = append(unread, kind)
		}
	}
	v := &version{Account: a, VersionRef: prior.version(number)}
	lists, err := inParallel(ctx, unread, v.list)
	if err != nil {
		return nil, err
	}
	for i, kind := range unread {
		if content[kind.Name] = lists[i]; lists[i] == nil && kind.Name == catalog.ImageOptimizer {
			// Its settings cannot be read while the product is off.
			content[kind.Name] = remembered[kind.Name]
		}
	}
	noticeFilledIn(in.of, content, remembered, details.VersionDetails(prior.Cloned))
	return carry(in.of, content, remembered), nil
}

// noticeFilledIn makes a value that was left to Fastly count as set once it differs from the one in state's own version.
func noticeFilledIn(kinds catalog.Kinds, content, remembered Blocks, ours api.VersionDetails) {
	for _, kind := range kinds {
		for i := range kind.Fields {
			field := &kind.Fields[i]
			if !field.DefaultedByFastly {
				continue
			}
			objects, _ := embedded(kind, ours)
			then, now := byKey(kind, objects), byKey(kind, content[kind.Name])
			for position, object := range remembered[kind.Name] {
				if key := kind.Key(object); then[key] != nil && !field.Equal(then[key][field.Name], now[key][field.Name]) {
					remembered[kind.Name][position] = object.With(field.Name, now[key][field.Name])
				}
			}
		}
	}
}

// carry completes what Fastly returned with what only state can know.
func carry(kinds catalog.Kinds, content, remembered Blocks) Blocks {
	complete := Blocks{}
	for _, kind := range kinds {
		earlier := byKey(kind, remembered[kind.Name])
		for _, read := range content[kind.Name] {
			object, before := kind.Defaults(), earlier[kind.Key(read)]
			maps.Copy(object, before)
			for i := range kind.Fields {
				field := &kind.Fields[i]
				value, present := read[field.Name]
				withheld := field.Secrecy == catalog.Fingerprinted && value.Empty()
				filledIn := field.DefaultedByFastly && before != nil && before[field.Name].Empty()
				if present && inVersion(field) && !withheld && !filledIn {
					object[field.Name] = value
				}
			}
			complete[kind.Name] = append(complete[kind.Name], object)
		}
	}
	return complete
}

// absorb turns content into blocks for state, spelled as state has them wherever that means the same.
func (s State) absorb(content Blocks, order []catalog.Object) Blocks {
	blocks := fold(s.kinds(), content, order)
	for _, kind := range s.kinds() {
		earlier := byKey(kind, s.Blocks[kind.Name])
		objects := make([]catalog.Object, len(blocks[kind.Name]))
		for position, read := range blocks[kind.Name] {
			objects[position] = respell(kind, read, earlier[kind.Key(read)])
		}
		if kind.Shape == catalog.Named {
			slices.SortFunc(objects, func(a, b catalog.Object) int { return strings.Compare(a.Name(), b.Name()) })
		}
		blocks[kind.Name] = objects
	}
	return blocks
}

func respell(kind *catalog.Kind, read, before catalog.Object) catalog.Object {
	object := make(catalog.Object, len(kind.Fields))
	for i := range kind.Fields {
		field := &kind.Fields[i]
		value := read[field.Name]
		switch {
		case before != nil && field.Equal(before[field.Name], value):
			value = before[field.Name]
		case field.Secrecy == catalog.Fingerprinted:
			value = field.Canonical(value)
		}
		object[field.Name] = value
	}
	return object
}
