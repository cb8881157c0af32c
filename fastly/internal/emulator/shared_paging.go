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

// pagedSet is a map that remembers the order in which its members were added. It caches each sorted order,
// so that reading all the pages of a long list sorts it only once.
type pagedSet[T any] struct {
	members map[string]pagedMember[T]
	added   int
	// sorted caches the members in order, by the value of the sort parameter. Every write clears it.
	sorted map[string][]T
}

type pagedMember[T any] struct {
	value    T
	position int
}

// listOptions describes how one endpoint pages, sorts and renders its members.
type listOptions[T any] struct {
	defaultSize, maxSize int
	// sortKey returns the value to sort a member by. Members with equal values, such as "", stay in the
	// order of their creation.
	sortKey func(member T, column string) string
	render  func(T) jsonObject
}

func newPagedSet[T any]() *pagedSet[T] {
	return &pagedSet[T]{members: map[string]pagedMember[T]{}, sorted: map[string][]T{}}
}

// get returns nil for a key that the set lacks.
func (s *pagedSet[T]) get(key string) T { return s.members[key].value }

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

func (s *pagedSet[T]) sortedBy(column string, key func(T, string) string) []T {
	if s.sorted[column] == nil {
		members := slices.SortedFunc(maps.Values(s.members), func(a, b pagedMember[T]) int {
			return cmp.Or(cmp.Compare(key(a.value, column), key(b.value, column)), a.position-b.position)
		})
		s.sorted[column] = mapSlice(members, func(member pagedMember[T]) T { return member.value })
	}
	return s.sorted[column]
}

// page answers with one page as a plain JSON array. It adds a Link header when there is more than one page.
func (s *pagedSet[T]) page(c *call, l listOptions[T]) (any, error) {
	page, pageValid := c.positiveQueryInt("page", 1)
	size, sizeValid := c.positiveQueryInt("per_page", l.defaultSize)
	if !pageValid || !sizeValid {
		return nil, badRequest("'page' and 'per_page' must be positive integers")
	}
	size = min(size, l.maxSize)
	members := s.sortedBy(c.query.Get("sort"), l.sortKey)
	last := max(1, (len(members)+size-1)/size)
	setLinkHeader(c, page, last)
	if c.query.Get("direction") == "descend" {
		members = slices.Clone(members)
		slices.Reverse(members)
	}
	return mapSlice(nthPage(members, page-1, size), l.render), nil
}

// nthPage returns the page with the given index, counted from 0. A page past the end is empty.
func nthPage[T any](all []T, index, size int) []T {
	// The index is capped first, so that a huge one cannot overflow.
	rest := all[min(min(index, len(all))*size, len(all)):]
	return rest[:min(size, len(rest))]
}

// positiveQueryInt reads a query parameter that has to be a positive integer if it is given.
func (c *call) positiveQueryInt(name string, defaultValue int) (n int, valid bool) {
	n, err := strconv.Atoi(cmp.Or(c.query.Get(name), strconv.Itoa(defaultValue)))
	return n, err == nil && n >= 1
}

func setLinkHeader(c *call, page, last int) {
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

func (s *pagedSet[T]) inCreationOrder() []T {
	return slices.Clone(s.sortedBy("", func(T, string) string { return "" }))
}

// cursorPage returns one page of all, which must be sorted by key. The cursor is the last key of the
// previous page, in base64.
func cursorPage[T any](c *call, all []T, key func(T) string, defaultLimit, maxLimit int) (page []T, meta jsonObject, err error) {
	limit, limitValid := c.positiveQueryInt("limit", defaultLimit)
	after, cursorErr := base64.StdEncoding.DecodeString(c.query.Get("cursor"))
	if !limitValid || cursorErr != nil {
		return nil, jsonObject{}, storeProblem(http.StatusBadRequest, "Invalid limit or cursor")
	}
	limit = min(limit, maxLimit)
	start, seen := slices.BinarySearchFunc(all, string(after), func(member T, after string) int { return cmp.Compare(key(member), after) })
	if seen {
		start++
	}
	page, meta = all[start:], jsonObject{"limit": limit}
	if len(page) > limit {
		page = page[:limit]
		meta["next_cursor"] = base64.StdEncoding.EncodeToString([]byte(key(page[limit-1])))
	}
	return page, meta, nil
}

// countedCursorPage is cursorPage for a list whose meta gives the total. It sorts all by key.
func countedCursorPage[T any](c *call, all []T, key func(T) string, defaultLimit, maxLimit int) (page []T, meta jsonObject, err error) {
	slices.SortFunc(all, func(a, b T) int { return cmp.Compare(key(a), key(b)) })
	page, meta, err = cursorPage(c, all, key, defaultLimit, maxLimit)
	meta["total"] = len(all)
	return page, meta, err
}

// passesOptionalFilter reports whether a value equals the filter. An empty filter lets every value pass.
func passesOptionalFilter(value, filter string) bool { return filter == "" || value == filter }

func identity(key string) string { return key }

// mapSlice converts each member. It never returns nil, so that an empty list is encoded as [] and not as
// null.
func mapSlice[T, Out any](members []T, convert func(T) Out) []Out {
	out := make([]Out, len(members))
	for i, member := range members {
		out[i] = convert(member)
	}
	return out
}
