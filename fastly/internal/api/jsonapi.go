package api

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
)

const jsonAPIType = "application/vnd.api+json"

// Object is a JSON:API object, as TLS, invitations and service authorizations use.
type Object struct {
	ID            string                  `json:"id,omitempty"`
	Type          string                  `json:"type"`
	Attributes    Record                  `json:"attributes,omitempty"`
	Relationships map[string]Relationship `json:"relationships,omitempty"`
	// Included is what came with the object in a reply, and is related to it.
	Included []Object `json:"-"`
}

// Text is an attribute that is a string, and otherwise empty.
func (o Object) Text(attribute string) string {
	text, _ := o.Attributes[attribute].(string)
	return text
}

// Related is the first ID in a relationship, if there is one.
func (o Object) Related(relationship string) string {
	if ids := o.Relationships[relationship].IDs; len(ids) > 0 {
		return ids[0]
	}
	return ""
}

// Relationship leads to one object, to none, or to many.
type Relationship struct {
	IDs      []string
	wireType string
	many     bool
}

// ToOne with an empty ID clears the relationship.
func ToOne(wireType, id string) Relationship {
	if id == "" {
		return Relationship{}
	}
	return Relationship{IDs: []string{id}, wireType: wireType}
}

// ToMany leads to all of ids.
func ToMany(wireType string, ids ...string) Relationship {
	return Relationship{IDs: ids, wireType: wireType, many: true}
}

// MarshalJSON writes the relationship's data member.
func (r Relationship) MarshalJSON() ([]byte, error) {
	targets := []Object{}
	for _, id := range r.IDs {
		targets = append(targets, Object{ID: id, Type: r.wireType})
	}
	switch {
	case r.many:
		return json.Marshal(Record{"data": targets})
	case len(targets) > 0:
		return json.Marshal(Record{"data": targets[0]})
	}
	return json.Marshal(Record{"data": nil})
}

// UnmarshalJSON takes data that is an array, an object or null.
func (r *Relationship) UnmarshalJSON(text []byte) error {
	var many struct{ Data []Object }
	if json.Unmarshal(text, &many) != nil {
		var one struct{ Data Object }
		if err := json.Unmarshal(text, &one); err != nil {
			return err
		}
		many.Data = []Object{one.Data}
	}
	for _, target := range many.Data {
		r.IDs = append(r.IDs, target.ID)
	}
	return nil
}

func (o Object) with(included []Object) Object {
	for _, other := range included {
		for _, relationship := range o.Relationships {
			if slices.Contains(relationship.IDs, other.ID) {
				o.Included = append(o.Included, other)
				break
			}
		}
	}
	return o
}

func objectRequest(path string, query url.Values) Request {
	return Request{Path: path, Query: query, Header: http.Header{"Accept": {jsonAPIType}}}
}

// ObjectWrite is the request that sends an object. An update can be repeated.
func ObjectWrite(method, path string, object Object) Request {
	request := objectRequest(path, nil)
	request.Header.Set("Content-Type", jsonAPIType)
	request.Method, request.JSON, request.Idempotent = method, Record{"data": object}, method == http.MethodPatch
	return request
}

// Object reads one object.
func (c *Client) Object(ctx context.Context, path string, query url.Values) (Object, error) {
	var document struct {
		Data     Object
		Included []Object
	}
	request := objectRequest(path, query)
	request.Verify = func() error { return Expect(document.Data.ID != "", "an ID") }
	err := c.Do(ctx, request, &document)
	return document.Data.with(document.Included), err
}

type objectPage struct {
	Data, Included []Object
	Links          struct{ Next string }
	Meta           struct {
		TotalPages int `json:"total_pages"`
	}
}

// Objects reads every page of a collection.
func (c *Client) Objects(ctx context.Context, path string, filter url.Values) (all []Object, err error) {
	query := url.Values{"page[size]": {"100"}}
	maps.Copy(query, filter)
	number, recognised := 1, true
	err = EachPage(ctx, c, objectRequest(path, query), func(page objectPage) url.Values {
		recognised = page.Data != nil
		for _, object := range page.Data {
			all = append(all, object.with(page.Included))
		}
		// Some lists have no links, and some no count.
		if number++; page.Links.Next == "" && number > page.Meta.TotalPages {
			return nil
		}
		return url.Values{"page[number]": {strconv.Itoa(number)}}
	})
	if err == nil && !recognised {
		err = notAList(path)
	}
	return all, err
}

// CreateObject is CreateOnce for a JSON:API collection. Filter narrows the list in which alike looks.
func (c *Client) CreateObject(ctx context.Context, r Request, filter url.Values, alike func(Object) bool) (string, error) {
	return c.CreateOnce(ctx, r, filter.Encode(), func(ctx context.Context) (ids []string, err error) {
		objects, err := c.Objects(ctx, r.Path, filter)
		for _, object := range objects {
			if alike(object) {
				ids = append(ids, object.ID)
			}
		}
		return ids, err
	})
}
