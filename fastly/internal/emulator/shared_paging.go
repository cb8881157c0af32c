package emulator

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// pagedSet is a map that remembers the order of creation, and sorts once for all pages of a listing.
type pagedSet[T any] struct {
	members map[string]pagedMember[T]
	added   int
	sorted  map[string][]pagedMember[T] // by sort parameter, until the next write
}

type pagedMember[T any] struct {
	value    T
	position int
}

// listing is how one endpoint pages, sorts and shows its members.
type listing[T any] struct {
	defaultSize, maxSize int
	sortKey              func(member T, column string) string // "" for creation order
	render               func(T) wire
}

func newPagedSet[T any]() *pagedSet[T] {
	return &pagedSet[T]{members: map[string]pagedMember[T]{}, sorted: map[string][]pagedMember[T]{}}
}

func (s *pagedSet[T]) get(key string) (T, bool) {
	member, found := s.members[key]
	return member.value, found
}

func (s *pagedSet[T]) put(key string, value T) {
	member, found := s.members[key]
	if !found {
		s.added++
		member.position = s.added
	}
	member.value = value
	s.members[key] = member
	clear(s.sorted)
}

func (s *pagedSet[T]) remove(key string) {
	delete(s.members, key)
	clear(s.sorted)
}

func (s *pagedSet[T]) sortedBy(column string, key func(T, string) string) []pagedMember[T] {
	if s.sorted[column] == nil {
		s.sorted[column] = slices.SortedFunc(maps.Values(s.members), func(a, b pagedMember[T]) int {
			return cmp.Or(cmp.Compare(key(a.value, column), key(b.value, column)), a.position-b.position)
		})
	}
	return s.sorted[column]
}

// page answers with a bare array, and a Link header when there is more than one page.
func (s *pagedSet[T]) page(c *call, l listing[T]) (any, error) {
	page, pageValid := c.positiveQueryInt("page", 1)
	size, sizeValid := c.positiveQueryInt("per_page", l.defaultSize)
	if !pageValid || !sizeValid {
		return nil, badRequest("'page' and 'per_page' must be positive integers")
	}
	size = min(size, l.maxSize)
	members := s.sortedBy(c.query.Get("sort"), l.sortKey)
	last := max(1, (len(members)+size-1)/size)
	linkPages(c, page, last)

	out := []wire{}
	if page > last {
		return out, nil
	}
	descending := c.query.Get("direction") == "descend"
	for i := (page - 1) * size; i < min(page*size, len(members)); i++ {
		member := members[i]
		if descending {
			member = members[len(members)-1-i]
		}
		out = append(out, l.render(member.value))
	}
	return out, nil
}

// positiveQueryInt reads a query parameter that has to be a positive integer if it is given.
func (c *call) positiveQueryInt(name string, defaultValue int) (n int, valid bool) {
	n, err := strconv.Atoi(cmp.Or(c.query.Get(name), strconv.Itoa(defaultValue)))
	return n, err == nil && n >= 1
}

func linkPages(c *call, page, last int) {
	var links []string
	link := func(relation string, target int) {
		query := maps.Clone(c.query)
		query.Set("page", strconv.Itoa(target))
		links = append(links, fmt.Sprintf("<%s%s?%s>; rel=%q", c.origin, c.request.Path, query.Encode(), relation))
	}
	if page < last {
		link("last", last)
		link("next", page+1)
	}
	if page > 1 {
		link("prev", page-1)
		link("first", 1)
	}
	if links != nil {
		c.replyHeader.Set("Link", strings.Join(links, ", "))
	}
}

// inOrder returns the members in the order of their creation.
func (s *pagedSet[T]) inOrder() []T {
	return renderEach(s.sortedBy("", func(T, string) string { return "" }), func(member pagedMember[T]) T { return member.value })
}

// cursorPage cuts one page from members that are sorted by key. The cursor is the last key given.
func cursorPage[T any](c *call, all []T, key func(T) string, defaultLimit, maxLimit int) (page []T, meta wire, err error) {
	limit, limitValid := c.positiveQueryInt("limit", defaultLimit)
	after, cursorErr := base64.StdEncoding.DecodeString(c.query.Get("cursor"))
	if !limitValid || cursorErr != nil {
		return nil, wire{}, storeProblem(http.StatusBadRequest, "Invalid limit or cursor")
	}
	limit = min(limit, maxLimit)
	start, seen := slices.BinarySearchFunc(all, string(after), func(member T, after string) int { return cmp.Compare(key(member), after) })
	if seen {
		start++
	}
	page, meta = all[start:], wire{"limit": limit}
	if len(page) > limit {
		page = page[:limit]
		meta["next_cursor"] = base64.StdEncoding.EncodeToString([]byte(key(page[limit-1])))
	}
	return page, meta, nil
}

// passesOptionalFilter reports whether a value equals the filter. An empty filter lets every value pass.
func passesOptionalFilter(value, filter string) bool { return filter == "" || value == filter }

func itself(key string) string { return key }

// renderEach never returns nil, so that an empty list is not null.
func renderEach[T, Out any](members []T, render func(T) Out) []Out {
	out := make([]Out, len(members))
	for i, member := range members {
		out[i] = render(member)
	}
	return out
}
