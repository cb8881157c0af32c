// Package kv has the requests for the items of a KV store, whose values can only be read one by one. The list of keys has no
// generations or digests, so nothing but a read of each value shows a change made elsewhere.
package kv

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

// ParallelWrites is how many writes to send at once. Fastly has answered many with 429. Reads are limited only by the client.
const ParallelWrites = 8

// Item is one key of a store, with what it holds. Value need not be text.
type Item struct{ Key, Value, Metadata string }

// Path returns the API path of a store.
func Path(storeID string) string { return api.Path("resources", "stores", "kv", storeID) }

// Find is Get for a caller that also has to know that the store exists.
func Find(ctx context.Context, client *api.Client, storeID string, keys []string) ([]Item, error) {
	// One page of keys shows that the store is there. If it is the only page, it also saves asking for the keys that it lacks.
	page, isOnlyPage, err := firstKeys(ctx, client, storeID)
	if err != nil {
		return nil, err
	}
	if isOnlyPage {
		slices.Sort(page)
		keys = slices.DeleteFunc(keys, func(key string) bool {
			_, isListed := slices.BinarySearch(page, key)
			return !isListed
		})
	}
	return Get(ctx, client, storeID, keys)
}

func firstKeys(ctx context.Context, client *api.Client, storeID string) (keys []string, isOnlyPage bool, err error) {
	var page struct {
		Data []string
		Meta struct {
			NextCursor string `json:"next_cursor"`
		}
	}
	err = client.Do(ctx, api.Request{Path: Path(storeID) + "/keys", Verify: func() error { return api.Expect(page.Data != nil, "a list of keys") }}, &page)
	return page.Data, page.Meta.NextCursor == "", err
}

// SomeKeys returns only the first page, because a KV store may have millions of keys.
func SomeKeys(ctx context.Context, client *api.Client, storeID string) ([]string, error) {
	keys, _, err := firstKeys(ctx, client, storeID)
	return keys, err
}

// Empty sends one request for each key, because Fastly has no call that deletes several.
func Empty(ctx context.Context, client *api.Client, storeID string) error {
	keys, err := Keys(ctx, client, storeID, "")
	if err != nil {
		return err
	}
	return forEachKey(ctx, client, keys, ParallelWrites, func(ctx context.Context, _ int, key string) error {
		return client.Delete(ctx, api.Request{Path: Path(storeID) + api.Path("keys", key)})
	})
}

// forEachKey sends requests in parallel, and skips a key that the store lacks.
func forEachKey(ctx context.Context, client *api.Client, keys []string, parallel int, send func(ctx context.Context, i int, key string) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallel)
	for i, key := range keys {
		group.Go(func() error { return crud.IgnoreNotFound(HideKey(ctx, client, key, send(ctx, i, key))) })
	}
	return group.Wait()
}

// Keys returns every key that starts with prefix.
func Keys(ctx context.Context, client *api.Client, storeID, prefix string) ([]string, error) {
	request := api.Request{Path: Path(storeID) + "/keys"}
	if prefix != "" {
		request.Query = url.Values{"prefix": {prefix}}
	}
	return api.List[string](ctx, client, request, api.CursorPaging)
}

// Get returns the items that the store has under keys. It reads their metadata, because a write erases what it does not repeat.
func Get(ctx context.Context, client *api.Client, storeID string, keys []string) ([]Item, error) {
	items := make([]Item, len(keys))
	err := forEachKey(ctx, client, keys, client.MaxParallelRequests(), func(ctx context.Context, i int, key string) error {
		var reply api.RawReply
		err := client.Do(ctx, api.Request{Path: Path(storeID) + api.Path("keys", key), Header: http.Header{"Accept": {"*/*"}}}, &reply)
		if err == nil {
			items[i] = Item{Key: key, Value: string(reply.Body), Metadata: reply.Header.Get("Metadata")}
		}
		return err
	})
	return slices.DeleteFunc(items, func(item Item) bool { return item.Key == "" }), err
}

// HideKey takes a key out of the error of a request whose path ends with it, unless plans may show keys.
func HideKey(ctx context.Context, client *api.Client, key string, err error) error {
	if failure, ok := errors.AsType[*api.Error](err); ok && !shim.ShowsText(ctx) {
		if parent, found := strings.CutSuffix(failure.Path, api.Path(key)); found {
			failure.Path = parent + "/{key}"
		}
		failure.Reason = client.Redact(api.WithSecrets(ctx, key), failure.Reason)
	}
	return err
}

// Delete deletes one key, if the store has it.
func Delete(ctx context.Context, client *api.Client, storeID, key string) error {
	return crud.IgnoreNotFound(HideKey(ctx, client, key, client.Delete(ctx, api.Request{Path: Path(storeID) + api.Path("keys", key)})))
}

// Create writes one item, and fails if the store has its key.
func Create(ctx context.Context, client *api.Client, storeID, key, value string) error {
	return HideKey(ctx, client, key, client.Do(ctx, api.Request{
		Method: http.MethodPut, Path: Path(storeID) + api.Path("keys", key), Query: url.Values{"add": {"true"}},
		Header: http.Header{"Content-Type": {"application/octet-stream"}}, Raw: []byte(value),
		TookEffect: func(ctx context.Context) (bool, error) {
			found, err := Get(ctx, client, storeID, []string{key})
			return len(found) == 1 && found[0].Value == value, err
		},
	}, nil))
}

// Overwrite writes items in one request, whether or not the store has their keys.
func Overwrite(ctx context.Context, client *api.Client, storeID string, batch []Item) error {
	var lines []byte
	for _, item := range batch {
		line, err := json.Marshal(struct {
			Key      string `json:"key"`
			Value    []byte `json:"value"`
			Metadata string `json:"metadata,omitempty"`
		}{item.Key, []byte(item.Value), item.Metadata})
		if err != nil {
			return err
		}
		lines = append(append(lines, line...), '\n')
	}
	ctx = api.WithSecrets(ctx, crud.Map(batch, func(item Item) string { return base64.StdEncoding.EncodeToString([]byte(item.Value)) })...)
	var reply struct{ Errors []struct{ Reason string } }
	request := api.Request{
		Method: http.MethodPut, Path: Path(storeID) + "/batch", Header: http.Header{"Content-Type": {"application/x-ndjson"}}, Raw: lines, Idempotent: true, LockKey: storeID,
	}
	// It is not known which status a partly refused batch has, so a success is checked for errors too.
	if err := client.Do(ctx, request, &reply); err != nil || len(reply.Errors) == 0 {
		return err
	}
	return fmt.Errorf("the KV store refused %d of the items in a batch, and may have kept the others. The first reason is: %s",
		len(reply.Errors), client.Redact(ctx, reply.Errors[0].Reason))
}
