package service

import (
	"context"
	"maps"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// readVersion returns the objects of the owned kinds in a version, and of any other kind that costs no request.
// It takes each kind from the details if they embed it, then from state if that has it cached, and only then from Fastly.
func (e Engine) readVersion(ctx context.Context, prior State, details api.Details, number int, owned scope, ignore Patterns) (Blocks, error) {
	if len(owned.ownedKinds) == 0 {
		return Blocks{}, nil
	}
	content, inState, embedded := Blocks{}, prior.expanded(), details.VersionDetails(number)
	var unread catalog.Kinds
	for _, kind := range owned.allKinds {
		if !isStoredInVersion(kind) {
			continue
		}
		objects, complete := objectsInDetails(kind, embedded)
		switch {
		case complete:
			content[kind.Name] = objects
		case !owned.hasToRead(kind):
		case prior.hasCached(number, kind, ignore):
			content[kind.Name] = inState[kind.Name]
		default:
			unread = append(unread, kind)
		}
	}
	listed, err := e.readKinds(ctx, prior.version(number), nil, unread)
	if err != nil {
		return nil, err
	}
	maps.Copy(content, listed)
	return prior.complete(content, details), nil
}

// complete returns the objects that were read with the values that only state knows.
func (s State) complete(read Blocks, details api.Details) Blocks {
	content, inState := maps.Clone(read), s.expanded()
	if settings, wasRead := read[catalog.ImageOptimizer]; wasRead && settings == nil {
		// Image Optimizer's settings cannot be read while the product is off.
		content[catalog.ImageOptimizer] = inState[catalog.ImageOptimizer]
	}
	noticeChangedDefaults(s.kinds(), content, inState, details.VersionDetails(s.Cloned))
	return keepStateOnlyValues(s.kinds(), content, inState)
}

// isStoredInVersion returns false for the kinds that take effect at once, and for ordered headers, which Fastly holds as headers.
func isStoredInVersion(kind *catalog.Kind) bool {
	return !kind.Versionless && kind.Shape != catalog.Ordered
}

// hasToRead returns true for the owned kinds and for two more: owned blocks may have inline conditions, and directors that
// someone else owns may have our backends.
func (owned scope) hasToRead(kind *catalog.Kind) bool {
	return owned.ownedKinds[kind.Name] || kind.Name == catalog.Condition || kind.Name == catalog.Director
}

// noticeChangedDefaults finds the values that the configuration left to Fastly and that someone has changed since the
// state's own version. It puts them in inState, where they count as set, so that the plan shows them as drift.
func noticeChangedDefaults(kinds catalog.Kinds, content, inState Blocks, ours api.VersionDetails) {
	for _, kind := range kinds {
		for i := range kind.Fields {
			field := &kind.Fields[i]
			if !field.DefaultedByFastly {
				continue
			}
			objects, _ := objectsInDetails(kind, ours)
			then, now := byKey(kind, objects), byKey(kind, content[kind.Name])
			for position, object := range inState[kind.Name] {
				if key := kind.Key(object); then[key] != nil && !field.Equal(then[key][field.Name], now[key][field.Name]) {
					inState[kind.Name][position] = object.With(field.Name, now[key][field.Name])
				}
			}
		}
	}
}

// keepStateOnlyValues completes the objects that Fastly returned with the values that only state knows.
func keepStateOnlyValues(kinds catalog.Kinds, content, inState Blocks) Blocks {
	complete := Blocks{}
	for _, kind := range kinds {
		earlier := byKey(kind, inState[kind.Name])
		for _, read := range content[kind.Name] {
			object, before := kind.Defaults(), earlier[kind.Key(read)]
			maps.Copy(object, before)
			for i := range kind.Fields {
				field := &kind.Fields[i]
				value, present := read[field.Name]
				if present && inVersion(field) && !isWithheldKey(field, value) && !wasLeftToFastly(field, before) {
					object[field.Name] = value
				}
			}
			complete[kind.Name] = append(complete[kind.Name], object)
		}
	}
	return complete
}

// isWithheldKey returns true for a private key that reads as empty, because Fastly may leave keys out of its replies.
func isWithheldKey(field *catalog.Field, value catalog.Value) bool {
	return field.Secrecy == catalog.Fingerprinted && value.Empty()
}

// wasLeftToFastly returns true for a field that state has empty and that Fastly fills with a default of its own, which is no drift.
func wasLeftToFastly(field *catalog.Field, inState catalog.Object) bool {
	return field.DefaultedByFastly && inState != nil && inState[field.Name].Empty()
}

// toStateBlocks flattens and sorts a version's objects for state.
func (s State) toStateBlocks(content Blocks, order []catalog.Object) Blocks {
	blocks := flatten(s.kinds(), content, order)
	for _, kind := range s.kinds() {
		earlier := byKey(kind, s.Blocks[kind.Name])
		objects := make([]catalog.Object, len(blocks[kind.Name]))
		for position, read := range blocks[kind.Name] {
			objects[position] = keepSpelling(kind, read, earlier[kind.Key(read)])
		}
		if kind.Shape == catalog.Named {
			slices.SortFunc(objects, func(a, b catalog.Object) int { return strings.Compare(a.Name(), b.Name()) })
		}
		blocks[kind.Name] = objects
	}
	return blocks
}

// keepSpelling returns the object that was read, with the spelling in state of each value that means the same. A private key
// becomes its fingerprint.
func keepSpelling(kind *catalog.Kind, read, before catalog.Object) catalog.Object {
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
