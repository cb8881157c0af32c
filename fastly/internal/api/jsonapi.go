package api

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// TLS, invitations and service authorizations use JSON:API, which nests an object's members under
// "attributes" and "relationships". This file converts between that and a flat wire struct, which has:
//
//   - the object's ID under "id",
//   - each attribute under its own name,
//   - each relationship under its own name, as a Relationship with the omitzero option,
//   - the related objects that came with the reply, flat in the same way, under "included".

const jsonAPIMediaType = "application/vnd.api+json"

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
	targets := []Record{}
	for _, id := range r.IDs {
		targets = append(targets, Record{"id": id, "type": r.objectType})
	}
	switch {
	case r.toMany:
		return json.Marshal(Record{"data": targets})
	case len(targets) > 0:
		return json.Marshal(Record{"data": targets[0]})
	}
	return json.Marshal(Record{"data": nil})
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

// toJSONAPIDocument turns a flat wire struct into the body of a write. The ID is empty for a create.
func toJSONAPIDocument(objectType, id string, object any) (Record, error) {
	attributes, err := toRecord(object)
	if err != nil {
		return nil, err
	}
	delete(attributes, "id")
	relationships := Record{}
	for field := range reflect.TypeOf(object).Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if value, isSent := attributes[name]; isSent && field.Type == reflect.TypeFor[Relationship]() {
			relationships[name] = value
			delete(attributes, name)
		}
	}
	return Record{"data": struct {
		ID            string `json:"id,omitempty"`
		Type          string `json:"type"`
		Attributes    Record `json:"attributes,omitempty"`
		Relationships Record `json:"relationships,omitempty"`
	}{id, objectType, attributes, relationships}}, nil
}

// flattenJSONAPIDocument returns the one object in a reply, in the flat form.
func flattenJSONAPIDocument(body json.RawMessage) (json.RawMessage, error) {
	var document struct {
		Data     json.RawMessage
		Included []json.RawMessage
	}
	if err := decodeJSON(body, &document); err != nil {
		return nil, err
	}
	if err := Expect(document.Data != nil, "an ID"); err != nil {
		return nil, err
	}
	flat, err := flattenJSONAPIObjects([]json.RawMessage{document.Data}, document.Included)
	if err != nil {
		return nil, err
	}
	return flat[0], nil
}

// flattenJSONAPIObjects returns objects in the flat form, each with those of the included objects that it is related to.
func flattenJSONAPIObjects(objects, included []json.RawMessage) ([]json.RawMessage, error) {
	parsed := make([]jsonAPIObject, len(objects)+len(included))
	for i, raw := range slices.Concat(objects, included) {
		if err := decodeJSON(raw, &parsed[i]); err != nil {
			return nil, err
		}
	}
	flat := make([]json.RawMessage, len(objects))
	for i, object := range parsed[:len(objects)] {
		var related []Record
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

type jsonAPIObject struct {
	ID            string
	Attributes    Record
	Relationships map[string]Relationship
}

func (o jsonAPIObject) flatten() Record {
	members := Record{}
	maps.Copy(members, o.Attributes)
	for name, relationship := range o.Relationships {
		members[name] = ToMany("", relationship.IDs...)
	}
	members["id"] = o.ID
	return members
}

func (o jsonAPIObject) isRelatedTo(id string) bool {
	for _, relationship := range o.Relationships {
		if slices.Contains(relationship.IDs, id) {
			return true
		}
	}
	return false
}
