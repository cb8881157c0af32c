// Package jsonapi converts between a flat wire struct and JSON:API, which TLS, invitations and service authorizations use.
// JSON:API nests an object's members under "attributes" and "relationships". The flat struct has:
//
//   - the object's ID under "id",
//   - each attribute under its own name,
//   - each relationship under its own name, as a Relationship with the omitzero option,
//   - the related objects that came with the reply, flat in the same way, under "included".
package jsonapi

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/api/wire"
)

// MediaType is the content type of a document.
const MediaType = "application/vnd.api+json"

// Relationship is a JSON:API relationship, which leads to no object, to one or to many.
type Relationship struct {
	IDs []string
	// Reported is true if a reply had the relationship, even an empty one. Fastly leaves some out.
	Reported bool

	objectType string
	toMany     bool
}

// ToOne is a relationship to one object. Sending it with an empty ID clears the relationship.
func ToOne(objectType, id string) Relationship {
	if id == "" {
		return Relationship{objectType: objectType}
	}
	return Relationship{IDs: []string{id}, objectType: objectType}
}

// ToMany is a relationship to any number of objects.
func ToMany(objectType string, ids ...string) Relationship {
	return Relationship{IDs: ids, objectType: objectType, toMany: true}
}

// ID returns the first related ID, or an empty string if there is none.
func (r Relationship) ID() string {
	if len(r.IDs) == 0 {
		return ""
	}
	return r.IDs[0]
}

// MarshalJSON writes the relationship as JSON:API does.
func (r Relationship) MarshalJSON() ([]byte, error) {
	targets := []map[string]any{}
	for _, id := range r.IDs {
		targets = append(targets, map[string]any{"id": id, "type": r.objectType})
	}
	switch {
	case r.toMany:
		return json.Marshal(map[string]any{"data": targets})
	case len(targets) > 0:
		return json.Marshal(map[string]any{"data": targets[0]})
	}
	return json.Marshal(map[string]any{"data": nil})
}

// UnmarshalJSON reads a relationship whose data is an array, an object or null.
func (r *Relationship) UnmarshalJSON(text []byte) error {
	type target struct{ ID string }
	var many struct{ Data []target }
	if json.Unmarshal(text, &many) != nil {
		var one struct{ Data target }
		if err := json.Unmarshal(text, &one); err != nil {
			return err
		}
		many.Data = []target{one.Data}
	}
	*r = Relationship{Reported: true}
	for _, related := range many.Data {
		r.IDs = append(r.IDs, related.ID)
	}
	return nil
}

// Document turns a flat wire struct into the body of a write. The ID is empty for a create.
func Document(objectType, id string, object any) (map[string]any, error) {
	var attributes map[string]any
	if err := wire.Recode(object, &attributes); err != nil {
		return nil, err
	}
	delete(attributes, "id")
	relationships := map[string]any{}
	for field := range reflect.TypeOf(object).Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if value, isSent := attributes[name]; isSent && field.Type == reflect.TypeFor[Relationship]() {
			relationships[name] = value
			delete(attributes, name)
		}
	}
	return map[string]any{"data": struct {
		ID            string         `json:"id,omitempty"`
		Type          string         `json:"type"`
		Attributes    map[string]any `json:"attributes,omitempty"`
		Relationships map[string]any `json:"relationships,omitempty"`
	}{id, objectType, attributes, relationships}}, nil
}

// FlattenDocument returns the one object in a reply, in the flat form.
func FlattenDocument(body json.RawMessage) (json.RawMessage, error) {
	var document struct {
		Data     json.RawMessage
		Included []json.RawMessage
	}
	if err := wire.Decode(body, &document); err != nil {
		return nil, err
	}
	if document.Data == nil {
		return nil, errors.New("it lacks an ID")
	}
	flat, err := FlattenObjects([]json.RawMessage{document.Data}, document.Included)
	if err != nil {
		return nil, err
	}
	return flat[0], nil
}

// FlattenObjects returns objects in the flat form, each with those of the included objects that it is related to.
func FlattenObjects(objects, included []json.RawMessage) ([]json.RawMessage, error) {
	parsed := make([]nestedObject, len(objects)+len(included))
	for i, raw := range slices.Concat(objects, included) {
		if err := wire.Decode(raw, &parsed[i]); err != nil {
			return nil, err
		}
	}
	flat := make([]json.RawMessage, len(objects))
	for i, object := range parsed[:len(objects)] {
		var related []map[string]any
		for _, other := range parsed[len(objects):] {
			if object.isRelatedTo(other.ID) {
				related = append(related, other.flatten())
			}
		}
		members := object.flatten()
		members["included"] = related
		var err error
		if flat[i], err = json.Marshal(members); err != nil {
			return nil, err
		}
	}
	return flat, nil
}

type nestedObject struct {
	ID            string
	Attributes    map[string]any
	Relationships map[string]Relationship
}

func (o nestedObject) flatten() map[string]any {
	members := map[string]any{}
	maps.Copy(members, o.Attributes)
	for name, relationship := range o.Relationships {
		members[name] = ToMany("", relationship.IDs...)
	}
	members["id"] = o.ID
	return members
}

func (o nestedObject) isRelatedTo(id string) bool {
	for _, relationship := range o.Relationships {
		if slices.Contains(relationship.IDs, id) {
			return true
		}
	}
	return false
}
