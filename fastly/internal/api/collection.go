package api

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"

	"terraform-provider-fastly/fastly/internal/api/carryover"
	"terraform-provider-fastly/fastly/internal/api/jsonapi"
	"terraform-provider-fastly/fastly/internal/api/wire"
)

// Object is the wire struct of something that a Collection holds.
type Object interface {
	// ObjectID returns the ID that follows the collection's path in the object's own path.
	ObjectID() string
}

// Collection describes one REST collection of Fastly's API, whose objects decode into T.
// It is a plain value: declare it once, and change a copy for a request that needs something more.
type Collection[T Object] struct {
	// Path takes the POST that creates an object. An object's own path is Path followed by its ID.
	// Path may name the collection's parents in braces, as in "/workspaces/{workspace_id}/lists". Bind fills them in.
	Path string
	// ListPath is where the objects are listed, if that is not Path.
	ListPath string
	// Paging names the way in which the list is split into pages.
	Paging Paging
	// Encoding is the format of the bodies. The default is plain JSON.
	Encoding Encoding
	// UpdateMethod is the HTTP method of an update. The default is PATCH.
	UpdateMethod string
	// PatchReplaces says that a PATCH clears the members that it leaves out, as a PUT of JSON is taken to.
	PatchReplaces bool
	// ReadOnly names the members of a reply that T lacks and that such an update must not send back. IDs and times need no mention.
	ReadOnly []string
	// LockKey makes writes wait for other writes with the same key. It is the ID of the service or
	// workspace that the writes change, or a name in braces for Bind to fill in.
	LockKey string

	// ListQuery, GetQuery and WriteQuery are added to the requests of each kind.
	ListQuery, GetQuery, WriteQuery url.Values

	// Matches reports whether a listed object could be the result of creating sent.
	// Create needs it to find the new object when Fastly's reply is lost.
	Matches func(sent, listed T) bool
	// Filter returns a query that narrows the list to the objects that may match sent. Set it wherever the API has one.
	Filter func(sent T) url.Values
	// MissMayBeNotFound is set if a Filter that selects nothing may give a 404, even one with no body. The API has to refuse
	// duplicates itself, because that 404 could also be a proxy's.
	MissMayBeNotFound bool
	// Verify rejects a reply to Get that has an ID but lacks something else that is essential.
	Verify func(T) error
}

// AccountLock is the LockKey of a collection that belongs to no service or workspace. Fastly does not say
// whether it can lose concurrent writes to such collections, as it can for a service.
const AccountLock = "account"

// Encoding is the format of a collection's request and reply bodies.
type Encoding struct {
	form        bool
	jsonAPIType string
}

// FormEncoding sends the members of a wire struct as a form, as Fastly's older endpoints expect. Replies are plain JSON.
var FormEncoding = Encoding{form: true}

// JSONAPIEncoding sends and reads JSON:API documents whose objects have the given type. See package jsonapi for the wire struct.
func JSONAPIEncoding(objectType string) Encoding { return Encoding{jsonAPIType: objectType} }

var placeholder = regexp.MustCompile(`\{\w+\}`)

// Parents returns the names in braces in the collection's path, in order.
func (c Collection[T]) Parents() (names []string) {
	for _, inBraces := range placeholder.FindAllString(c.Path, -1) {
		names = append(names, inBraces[1:len(inBraces)-1])
	}
	return names
}

// Bind returns a copy in which each name in braces is replaced by its value.
func (c Collection[T]) Bind(valueOf func(name string) string) Collection[T] {
	value := func(inBraces string) string { return valueOf(inBraces[1 : len(inBraces)-1]) }
	segment := func(inBraces string) string { return Path(value(inBraces))[1:] }
	c.Path = placeholder.ReplaceAllStringFunc(c.Path, segment)
	c.ListPath = placeholder.ReplaceAllStringFunc(c.ListPath, segment)
	c.LockKey = placeholder.ReplaceAllStringFunc(c.LockKey, value)
	return c
}

// ObjectPath returns the path of one object.
func (c Collection[T]) ObjectPath(id string) string { return c.Path + Path(id) }

// Get reads one object.
func (c Collection[T]) Get(ctx context.Context, client *Client, id string) (T, error) {
	return c.get(ctx, client, Request{Path: c.ObjectPath(id)})
}

// GetNew reads an object that was only just created. It retries a 404 briefly, because some APIs show a new object late.
func (c Collection[T]) GetNew(ctx context.Context, client *Client, id string) (T, error) {
	return c.get(ctx, client, Request{Path: c.ObjectPath(id), RetryNotFound: true})
}

// Poll is Get for a caller that waits for the object to change. It tells any cache on the way not to answer for Fastly.
func (c Collection[T]) Poll(ctx context.Context, client *Client, id string) (T, error) {
	return c.get(ctx, client, Request{Path: c.ObjectPath(id), Header: http.Header{"Cache-Control": {"no-cache"}}})
}

func (c Collection[T]) get(ctx context.Context, client *Client, r Request) (object T, err error) {
	var body json.RawMessage
	header := http.Header{}
	maps.Copy(header, c.Encoding.acceptHeader())
	maps.Copy(header, r.Header)
	r.Query, r.Header = c.GetQuery, header
	r.Verify = func() error {
		if err := c.decode(body, &object); err != nil || c.Verify == nil {
			return err
		}
		return c.Verify(object)
	}
	err = client.Do(ctx, r, &body)
	return object, err
}

// List reads every page of the collection. The filter, which may be nil, is added to the query.
func (c Collection[T]) List(ctx context.Context, client *Client, filter url.Values) ([]T, error) {
	return List[T](ctx, client, c.listRequest(filter), c.Paging)
}

func (c Collection[T]) listRequest(filter url.Values) Request {
	return Request{Path: cmp.Or(c.ListPath, c.Path), Query: mergeQueries(c.ListQuery, filter), Header: c.Encoding.acceptHeader()}
}

// Update sends the members of object that its JSON tags do not omit. Members that T does not declare keep their values.
func (c Collection[T]) Update(ctx context.Context, client *Client, id string, object T) error {
	return c.UpdateWith(ctx, client, id, object, nil)
}

// UpdateWith is Update for a plain JSON body in which some members have values that T cannot express.
func (c Collection[T]) UpdateWith(ctx context.Context, client *Client, id string, object T, members Record) error {
	request, err := c.UpdateRequest(id, object)
	if err != nil {
		return err
	}
	if c.Encoding != (Encoding{}) {
		// A form and a JSON:API document change only the members that they have.
		return client.Do(ctx, request, nil)
	}
	body, err := toRecord(object)
	if err != nil {
		return err
	}
	maps.Copy(body, members)
	carried, err := c.carryOver(ctx, client, id, body)
	if err != nil {
		return err
	}
	request.JSON = body
	err = client.Do(WithSecrets(ctx, carried.Texts()...), request, nil)
	if len(carried) > 0 && IsRefusal(err, http.StatusBadRequest, http.StatusUnprocessableEntity) {
		return fmt.Errorf("%w\n\nThe update also sent %s, which this provider does not know, as Fastly had it. "+
			"If that is what Fastly refuses, make the change in its control panel, or use terraform apply -replace", err, carried)
	}
	return err
}

// replacesObject reports whether an update clears the top-level members that it leaves out.
func (c Collection[T]) replacesObject() bool {
	return c.PatchReplaces || c.UpdateMethod == http.MethodPut
}

// carryOver adds to a JSON body what the update would otherwise wipe. It reads the object only if the update replaces
// something.
func (c Collection[T]) carryOver(ctx context.Context, client *Client, id string, body Record) (carryover.Members, error) {
	if !c.replacesObject() && !carryover.HasNested(body) {
		return nil, nil
	}
	var stored Record
	if err := client.Do(ctx, Request{Path: c.ObjectPath(id), Query: c.GetQuery}, &stored); err != nil {
		return nil, err
	}
	return carryover.Copy[T](stored, body, func(name string) bool { return c.replacesObject() && !slices.Contains(c.ReadOnly, name) })
}

// UpdateRequest returns the request of an update, for a caller that has to adjust it. It carries nothing over.
func (c Collection[T]) UpdateRequest(id string, object T) (Request, error) {
	request := Request{Method: cmp.Or(c.UpdateMethod, http.MethodPatch), Path: c.ObjectPath(id), Idempotent: true}
	return c.withBody(request, id, object)
}

// Delete deletes one object.
func (c Collection[T]) Delete(ctx context.Context, client *Client, id string) error {
	return client.Delete(ctx, Request{Path: c.ObjectPath(id), Query: c.WriteQuery, LockKey: c.LockKey})
}

// withBody completes a create or an update. The ID is empty for a create.
func (c Collection[T]) withBody(r Request, id string, object T) (_ Request, err error) {
	r.Query, r.LockKey = c.WriteQuery, c.LockKey
	switch {
	case c.Encoding.form:
		r.Form, err = toRecord(object)
	case c.Encoding.jsonAPIType != "":
		r.Header = http.Header{"Accept": {jsonapi.MediaType}, "Content-Type": {jsonapi.MediaType}}
		r.JSON, err = jsonapi.Document(c.Encoding.jsonAPIType, id, object)
	default:
		r.JSON = object
	}
	return r, err
}

// decode reads a reply that holds one object.
func (c Collection[T]) decode(body json.RawMessage, object *T) (err error) {
	if c.Encoding.jsonAPIType != "" {
		if body, err = jsonapi.FlattenDocument(body); err != nil {
			return err
		}
	}
	if err := wire.Decode(body, object); err != nil {
		return err
	}
	return Expect((*object).ObjectID() != "", "an ID")
}

func (e Encoding) acceptHeader() http.Header {
	if e.jsonAPIType == "" {
		return nil
	}
	return http.Header{"Accept": {jsonapi.MediaType}}
}

// toRecord returns the members of a wire struct under their JSON names.
func toRecord(object any) (record Record, err error) {
	err = wire.Recode(object, &record)
	return record, err
}
