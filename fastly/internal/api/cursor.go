package api

import (
	"context"
	"net/url"
	"slices"
)

type cursorPage[T any] struct {
	Data    []T
	Entries []T // what a Compute ACL calls its data
	Meta    *struct {
		NextCursor string `json:"next_cursor"`
	}
}

// ListByCursor reads every page.
func ListByCursor[T any](ctx context.Context, c *Client, path string, query url.Values) (all []T, err error) {
	recognised := true
	err = EachPage(ctx, c, Request{Path: path, Query: query}, func(page cursorPage[T]) url.Values {
		recognised = page.Meta != nil || page.Data != nil || page.Entries != nil
		all = append(all, slices.Concat(page.Data, page.Entries)...)
		if page.Meta == nil || page.Meta.NextCursor == "" {
			return nil
		}
		return url.Values{"cursor": {page.Meta.NextCursor}}
	})
	if err == nil && !recognised {
		err = notAList(path)
	}
	return all, err
}

// notAList keeps a reply of another shape from passing for an empty list.
func notAList(path string) error {
	return &Error{Method: "GET", Path: path, Reason: "unexpected reply: it is not a list"}
}
