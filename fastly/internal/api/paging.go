package api

import (
	"context"
	"crypto/sha256"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
)

const maxPages = 10_000

var nextLink = regexp.MustCompile(`rel="?next\b`)

// ListNumbered reads every page of a bare array that is paged by page, per_page and a Link header.
func ListNumbered[T any](ctx context.Context, c *Client, path string, perPage int) ([]T, error) {
	var all []T
	request := Request{Path: path, Query: url.Values{"per_page": {strconv.Itoa(perPage)}, "page": {"1"}}}
	number := 1
	err := eachPage(ctx, c, request, func(page []T, answer reply) url.Values {
		all = append(all, page...)
		if !slices.ContainsFunc(answer.header.Values("Link"), nextLink.MatchString) {
			return nil
		}
		number++
		return url.Values{"page": {strconv.Itoa(number)}}
	})
	return all, err
}

// EachPage reads pages until visit, which returns the query parameters of the next one, returns nil.
// A next page is only ever asked of the same path, so no reply can send the token elsewhere.
func EachPage[Page any](ctx context.Context, c *Client, r Request, visit func(Page) url.Values) error {
	return eachPage(ctx, c, r, func(page Page, _ reply) url.Values { return visit(page) })
}

func eachPage[Page any](ctx context.Context, c *Client, r Request, visit func(Page, reply) url.Values) error {
	query := url.Values{}
	maps.Copy(query, r.Query)
	r.Query = query
	seen := map[[sha256.Size]byte]bool{}
	for {
		var page Page
		answer, err := c.exchange(ctx, r, &page)
		if err != nil {
			return err
		}
		digest := sha256.Sum256(answer.body)
		if seen[digest] || len(seen) == maxPages {
			return &Error{Method: r.method(), Path: r.Path, Status: answer.status, Reason: "unexpected reply: its pages never end"}
		}
		seen[digest] = true
		next := visit(page, answer)
		if next == nil {
			return nil
		}
		maps.Copy(query, next)
	}
}
