// Package carryover keeps an update from wiping what the provider does not know.
//
// Fastly adds members to its objects, and people set them in its control panel. An update that replaces an object would
// wipe those that the wire struct does not declare, so Copy takes them from the stored object into the request.
// A map in a wire struct declares all of its keys.
package carryover

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/api/wire"
)

// metadata names the members that Fastly fills in by itself in many of its APIs.
var metadata = []string{"id", "object", "links", "customer_id", "created_at", "updated_at", "deleted_at", "created_by", "updated_by"}

// Copy adds to body the members of stored, at any depth, that T does not declare, and returns them.
// Of such members at the top level, it takes only those for which wouldBeWiped returns true.
func Copy[T any](stored, body map[string]any, wouldBeWiped func(name string) bool) (Members, error) {
	declared := declaredMembers(reflect.TypeFor[T]())
	stored = maps.Clone(stored)
	maps.DeleteFunc(stored, func(name string, _ any) bool { return declared[name] == nil && !wouldBeWiped(name) })
	carried := Members{}
	return carried, carried.copy("", reflect.TypeFor[T](), stored, body)
}

// HasNested reports whether a body has an object inside it, alone or in an array. An update replaces those, because most
// of Fastly's APIs do not merge them.
func HasNested(body map[string]any) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(body)), holdsObject)
}

func holdsObject(value any) bool {
	elements, _ := value.([]any)
	_, isObject := value.(map[string]any)
	return isObject || slices.ContainsFunc(elements, holdsObject)
}

// declaredMembers returns the types of a struct's fields by their JSON names.
func declaredMembers(wireType reflect.Type) map[string]reflect.Type {
	members := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(wireType) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" {
			name = strings.ToLower(field.Name)
		}
		members[name] = field.Type
	}
	return members
}

// Members has the values that were copied into a request, by their paths.
type Members map[string]any

// String lists the paths, and none of the values.
func (carried Members) String() string {
	return strings.Join(slices.Sorted(maps.Keys(carried)), ", ")
}

// Texts returns the strings among the values. Any of them may be a secret.
func (carried Members) Texts() (texts []string) {
	for _, value := range carried {
		if text, isText := value.(string); isText {
			texts = append(texts, text)
		}
	}
	return texts
}

// copy adds to sent, at any depth, the members of stored that the wire type does not declare.
func (carried Members) copy(prefix string, wireType reflect.Type, stored, sent any) error {
	switch wireType.Kind() {
	case reflect.Pointer:
		return carried.copy(prefix, wireType.Elem(), stored, sent)
	case reflect.Slice:
		from, _ := stored.([]any)
		to, _ := sent.([]any)
		return carried.copyElements(prefix, wireType.Elem(), from, to)
	case reflect.Struct:
		from, _ := stored.(map[string]any)
		to, isSent := sent.(map[string]any)
		if !isSent {
			return nil
		}
		declared := declaredMembers(wireType)
		for name, value := range from {
			if member := declared[name]; member != nil {
				if err := carried.copy(prefix+name+".", member, value, to[name]); err != nil {
					return err
				}
			} else if value != nil && !slices.Contains(metadata, name) {
				to[name], carried[prefix+name] = value, value
			}
		}
	}
	return nil
}

// sameType tells apart the elements of an array that holds several shapes, such as a firewall rule's conditions.
func sameType(a, b any) bool { return reflect.DeepEqual(memberOf(a, "type"), memberOf(b, "type")) }

func memberOf(object any, name string) any {
	members, _ := object.(map[string]any)
	return members[name]
}

// copyElements pairs the elements of two arrays by their IDs, or else by their declared members. Of the rest, one stored
// and one sent element of the same type are an edit. With more of them it cannot tell an edit from a removal, and refuses.
func (carried Members) copyElements(prefix string, wireType reflect.Type, stored, sent []any) error {
	if !holdsObject(stored) {
		return nil
	}
	var unpaired []any
	sent = slices.Clone(sent)
	for _, element := range stored {
		known := declaredPart(wireType, element)
		at := slices.IndexFunc(sent, func(other any) bool {
			if id := memberOf(other, "id"); id != nil {
				return reflect.DeepEqual(id, memberOf(element, "id"))
			}
			return reflect.DeepEqual(known, other)
		})
		if at < 0 {
			unpaired = append(unpaired, element)
			continue
		}
		if err := carried.copy(prefix, wireType, element, sent[at]); err != nil {
			return err
		}
		sent = slices.Delete(sent, at, at+1)
	}
	for _, element := range unpaired {
		edits := slices.DeleteFunc(slices.Clone(sent), func(other any) bool { return memberOf(other, "id") != nil || !sameType(element, other) })
		rivals := slices.DeleteFunc(slices.Clone(unpaired), func(other any) bool { return !sameType(element, other) })
		atRisk := Members{}
		var err error
		if len(edits) == 1 && len(rivals) == 1 {
			err = carried.copy(prefix, wireType, element, edits[0])
		} else if len(edits) > 0 {
			err = atRisk.copy(prefix, wireType, element, declaredPart(wireType, element))
		}
		if err != nil {
			return err
		}
		if len(atRisk) > 0 {
			return fmt.Errorf("the object has a value for %s, which this provider does not know. Several of those blocks change at once, so it is not clear which should keep it, "+
				"and nothing was written. Change one block in each apply, or use terraform apply -replace to drop the value", atRisk)
		}
	}
	return nil
}

// declaredPart returns a stored object as a request would send it, or nil if it does not fit the wire type.
func declaredPart(wireType reflect.Type, stored any) (part any) {
	typed := reflect.New(wireType).Interface()
	if wire.Recode(stored, typed) != nil || wire.Recode(typed, &part) != nil {
		return nil
	}
	return part
}
