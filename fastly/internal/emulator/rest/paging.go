package rest

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"iter"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// PagedSet is a map that remembers the order in which its members were added. It caches each sorted order,
// so that reading all the pages of a long list sorts it only once.
type PagedSet[T any] struct {
	members map[string]pagedMember[T]
	added   int
	// sorted caches the members in order, by the value of the sort parameter. Every write clears it.
	sorted map[string][]T
}

type pagedMember[T any] struct {
	value    T
	position int
}

// ListOptions describes how one endpoint pages, sorts and renders its members.
type ListOptions[T any] struct {
	DefaultSize, MaxSize int
	// SortKey returns the value to sort a member by. Members with equal values, such as "", stay in the
	// order of their creation.
	SortKey func(member T, column string) string
	Render  func(T) JSON
}

// NewPagedSet returns an empty set.
func NewPagedSet[T any]() *PagedSet[T] {
	return &PagedSet[T]{members: map[string]pagedMember[T]{}, sorted: map[string][]T{}}
}

// Get returns nil for a key that the set lacks.
func (s *PagedSet[T]) Get(key string) T { return s.members[key].value }

// Put adds or replaces a member. A member that is replaced keeps its place in the order.
func (s *PagedSet[T]) Put(key string, value T) {
	member, found := s.members[key]
	if !found {
		s.added++
		member.position = s.added
	}
	member.value = value
	s.members[key] = member
	clear(s.sorted)
}

// Remove removes a member, if the set has it.
func (s *PagedSet[T]) Remove(key string) {
	delete(s.members, key)
	clear(s.sorted)
}

// SortedBy returns the members in the order of a column. The result is cached, so the caller must not change it.
func (s *PagedSet[T]) SortedBy(column string, key func(T, string) string) []T {
	if s.sorted[column] == nil {
		members := slices.SortedFunc(maps.Values(s.members), func(a, b pagedMember[T]) int {
			return cmp.Or(cmp.Compare(key(a.value, column), key(b.value, column)), a.position-b.position)
		})
		s.sorted[column] = MapSlice(members, func(member pagedMember[T]) T { return member.value })
	}
	return s.sorted[column]
}

// Page answers with one page as a plain JSON array. It adds a Link header when there is more than one page.
func (s *PagedSet[T]) Page(c *Call, l ListOptions[T]) (any, error) {
	page, pageValid := c.positiveQueryInt("page", 1)
	size, sizeValid := c.positiveQueryInt("per_page", l.DefaultSize)
	if !pageValid || !sizeValid {
		return nil, BadRequest("'page' and 'per_page' must be positive integers")
	}
	size = min(size, l.MaxSize)
	members := s.SortedBy(c.Query.Get("sort"), l.SortKey)
	last := max(1, (len(members)+size-1)/size)
	setLinkHeader(c, page, last)
	if c.Query.Get("direction") == "descend" {
		members = slices.Clone(members)
		slices.Reverse(members)
	}
	return MapSlice(nthPage(members, page-1, size), l.Render), nil
}

// nthPage returns the page with the given index, counted from 0. A page past the end is empty.
func nthPage[T any](all []T, index, size int) []T {
	// The index is capped first, so that a huge one cannot overflow.
	rest := all[min(min(index, len(all))*size, len(all)):]
	return rest[:min(size, len(rest))]
}

// positiveQueryInt reads a query parameter that has to be a positive integer if it is given.
func (c *Call) positiveQueryInt(name string, defaultValue int) (n int, valid bool) {
	n, err := strconv.Atoi(cmp.Or(c.Query.Get(name), strconv.Itoa(defaultValue)))
	return n, err == nil && n >= 1
}

func setLinkHeader(c *Call, page, last int) {
	var links []string
	link := func(relation string, target int) {
		query := maps.Clone(c.Query)
		query.Set("page", strconv.Itoa(target))
		links = append(links, fmt.Sprintf("<%s%s?%s>; rel=%q", c.Origin, c.Request.Path, query.Encode(), relation))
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
		c.ReplyHeader.Set("Link", strings.Join(links, ", "))
	}
}

// InCreationOrder returns the members, oldest first, in a slice that the caller may change.
func (s *PagedSet[T]) InCreationOrder() []T {
	return slices.Clone(s.SortedBy("", func(T, string) string { return "" }))
}

// CursorPage returns one page of all, which must be sorted by key. The cursor is the last key of the
// previous page, in base64.
func CursorPage[T any](c *Call, all []T, key func(T) string, defaultLimit, maxLimit int) (page []T, meta JSON, err error) {
	limit, limitValid := c.positiveQueryInt("limit", defaultLimit)
	after, cursorErr := base64.StdEncoding.DecodeString(c.Query.Get("cursor"))
	if !limitValid || cursorErr != nil {
		return nil, JSON{}, Problem(http.StatusBadRequest, "Invalid limit or cursor")
	}
	limit = min(limit, maxLimit)
	start, seen := slices.BinarySearchFunc(all, string(after), func(member T, after string) int { return cmp.Compare(key(member), after) })
	if seen {
		start++
	}
	page, meta = all[start:], JSON{"limit": limit}
	if len(page) > limit {
		page = page[:limit]
		meta["next_cursor"] = base64.StdEncoding.EncodeToString([]byte(key(page[limit-1])))
	}
	return page, meta, nil
}

// CountedCursorPage is CursorPage for a list whose meta gives the total. It sorts all by key.
func CountedCursorPage[T any](c *Call, all []T, key func(T) string, defaultLimit, maxLimit int) (page []T, meta JSON, err error) {
	slices.SortFunc(all, func(a, b T) int { return cmp.Compare(key(a), key(b)) })
	page, meta, err = CursorPage(c, all, key, defaultLimit, maxLimit)
	meta["total"] = len(all)
	return page, meta, err
}

// PassesOptionalFilter reports whether a value equals the filter. An empty filter lets every value pass.
func PassesOptionalFilter(value, filter string) bool { return filter == "" || value == filter }

// Identity is the key function for a CursorPage of strings.
func Identity(key string) string { return key }

// MapSlice converts each member. It never returns nil, so that an empty list is encoded as [] and not as
// null.
func MapSlice[T, Out any](members []T, convert func(T) Out) []Out {
	out := make([]Out, len(members))
	for i, member := range members {
		out[i] = convert(member)
	}
	return out
}

// Len returns the number of members.
func (s *PagedSet[T]) Len() int { return len(s.members) }

// Keys returns the members' keys, sorted.
func (s *PagedSet[T]) Keys() []string { return slices.Sorted(maps.Keys(s.members)) }

// All yields each member with its key, in no order.
func (s *PagedSet[T]) All() iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for key, member := range s.members {
			if !yield(key, member.value) {
				return
			}
		}
	}
}

// PositionOf returns a number that is higher for a member that was added later.
func (s *PagedSet[T]) PositionOf(key string) int { return s.members[key].position }
