package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"
)

// maxSharedListAge is how long a list may stand for what is there before a create.
const maxSharedListAge = time.Minute

// Create creates an object exactly once, and returns it.
//
// Fastly has no idempotency keys, so a POST whose reply is lost cannot simply be repeated. Create lists the
// collection instead, and takes an object as its own if it matches, was not there before, and is not older than
// the POST. It repeats the POST only if there is no such object, and fails if there are several.
//
// To know what was there before, Create lists the objects that Filter selects, unless Find or FindDuplicate has just done
// so, as when Terraform plans again during an apply. Without a filter, creates share one list, so that creating n objects
// does not read the whole collection n times. An object that another client adds after a list was read is told apart
// by its created_at alone, so creates of objects that have none share no list.
func (c Collection[T]) Create(ctx context.Context, client *Client, object T) (created T, err error) {
	request, err := c.withBody(Request{Method: http.MethodPost, Path: c.Path}, "", object)
	if err != nil {
		return created, err
	}
	// Creates that look in the same list run one at a time, so that none can take another's object for its own.
	unlock, err := c.lockCreates(ctx, client, object)
	if err != nil {
		return created, err
	}
	defer unlock()

	existing, isShared := c.sharedMatches(client, object)
	if !isShared {
		if existing, err = c.Find(ctx, client, object); err != nil {
			return created, err
		}
	}
	if len(c.filterFor(object)) > 0 {
		// Such a list is cheap to read again, so it serves one create.
		defer client.sharedLists.Delete(c.listKey(object))
	}

	var body json.RawMessage
	sentAt := time.Now()
	request.Verify = func() error { return c.decode(body, &created) }
	request.TookEffect = func(ctx context.Context) (found bool, err error) {
		created, found, err = c.findCreated(ctx, client, object, existing, sentAt)
		return found, err
	}
	if err := client.Do(ctx, request, &body); err != nil {
		return *new(T), err
	}
	client.created.Store(c.ObjectPath(created.ObjectID()), true)
	if !bytes.Contains(body, []byte(`"created_at"`)) {
		client.sharedLists.Delete(c.listKey(object))
	}
	return created, nil
}

func (c Collection[T]) lockCreates(ctx context.Context, client *Client, object T) (unlock func(), err error) {
	return client.Lock(ctx, "create "+c.listKey(object))
}

// listKey names the list in which an object is looked for.
func (c Collection[T]) listKey(object T) string { return c.Path + "?" + c.filterFor(object).Encode() }

// FindDuplicate returns the ID of an object that matches object, or an empty string. It shares its list with Create.
func (c Collection[T]) FindDuplicate(ctx context.Context, client *Client, object T) (string, error) {
	unlock, err := c.lockCreates(ctx, client, object)
	if err != nil {
		return "", err
	}
	defer unlock()
	// Only a fresh list can show a duplicate, because a replacement may have deleted a match since.
	if matches, isShared := c.sharedMatches(client, object); isShared && len(matches) == 0 {
		return "", nil
	}
	existing, err := c.Find(ctx, client, object)
	if len(existing) == 0 {
		return "", err
	}
	return existing[0].ObjectID(), err
}

// Find lists the objects that match object now, and keeps the list for Create.
func (c Collection[T]) Find(ctx context.Context, client *Client, object T) ([]T, error) {
	listed, err := c.List(ctx, client, c.filterFor(object))
	if err := c.unlessMiss(err); err != nil {
		return nil, err
	}
	client.sharedLists.Store(c.listKey(object), sharedList[T]{listed, time.Now()})
	return c.matchesAmong(listed, object), nil
}

// unlessMiss drops the error of a filtered list if it only says that nothing matches.
func (c Collection[T]) unlessMiss(err error) error {
	if failure, ok := errors.AsType[*Error](err); ok && c.MissMayBeNotFound && failure.Status == http.StatusNotFound {
		return nil
	}
	return err
}

func (c Collection[T]) filterFor(object T) url.Values {
	if c.Filter == nil {
		return nil
	}
	return c.Filter(object)
}

func (c Collection[T]) matchesAmong(listed []T, object T) []T {
	return slices.DeleteFunc(slices.Clone(listed), func(other T) bool { return !c.Matches(object, other) })
}

// sharedList is a collection, or what a filter selects of it, as it was at one time.
type sharedList[T any] struct {
	objects []T
	readAt  time.Time
}

// sharedMatches returns the matching objects of a recent list, and whether there is such a list.
func (c Collection[T]) sharedMatches(client *Client, object T) (matches []T, isShared bool) {
	stored, _ := client.sharedLists.Load(c.listKey(object))
	shared, found := stored.(sharedList[T])
	if !found || time.Since(shared.readAt) >= maxSharedListAge {
		return nil, false
	}
	return c.matchesAmong(shared.objects, object), true
}

// findCreated looks for the object that a POST with a lost reply would have left.
func (c Collection[T]) findCreated(ctx context.Context, client *Client, sent T, existing []T, sentAt time.Time) (created T, found bool, err error) {
	list, err := readPages[T](ctx, client, c.listRequest(c.filterFor(sent)), c.Paging)
	if err != nil {
		return created, false, c.unlessMiss(err)
	}
	earliest := earliestCreationTime(sentAt, list.lastHeader)
	for i, candidate := range list.objects {
		id := candidate.ObjectID()
		_, createdForAnother := client.created.Load(c.ObjectPath(id))
		existed := slices.ContainsFunc(existing, func(other T) bool { return other.ObjectID() == id })
		if c.Matches(sent, candidate) && !existed && !createdForAnother && !createdBefore(list.raw[i], earliest) {
			if found {
				return *new(T), false, fmt.Errorf("the reply was lost, and someone else has made the same object meanwhile. Import %s or %s, whichever is this resource's", created.ObjectID(), id)
			}
			created, found = candidate, true
		}
	}
	return created, found, nil
}

// createdBefore is false for an object that does not say when it was created.
func createdBefore(object json.RawMessage, moment time.Time) bool {
	var stamps struct {
		CreatedAt time.Time `json:"created_at"`
	}
	return json.Unmarshal(object, &stamps) == nil && !stamps.CreatedAt.IsZero() && stamps.CreatedAt.Before(moment)
}

// earliestCreationTime returns the earliest created_at that a request sent at sentAt can have produced.
// Fastly's clock may differ from ours, so it is read from a reply that has just arrived. The margin allows
// for timestamps in whole seconds.
func earliestCreationTime(sentAt time.Time, latestReply http.Header) time.Time {
	if fastlyNow, err := http.ParseTime(latestReply.Get("Date")); err == nil {
		sentAt = fastlyNow.Add(-time.Since(sentAt))
	}
	return sentAt.Add(-2 * time.Second)
}
