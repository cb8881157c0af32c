package api

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-fastly/fastly/internal/api/jsonapi"
	"terraform-provider-fastly/fastly/internal/api/wire"
	"terraform-provider-fastly/fastly/internal/parallel"
)

// Paging is one of the ways in which Fastly's APIs split a list into pages. It is always named and never
// guessed from a reply, because a wrong guess would take the first page for the whole list.
type Paging int

const (
	// UnpagedArray is a bare array that holds everything, as for config stores.
	UnpagedArray Paging = iota + 1
	// UnpagedData is one reply with everything in data, as for object storage keys.
	UnpagedData
	// LinkHeaderPaging is a bare array for each page from 1, with a Link header while there is more, as for services.
	LinkHeaderPaging
	// CursorPaging sends meta.next_cursor back as cursor until it is empty, as for KV stores, alerts and DNS zones.
	CursorPaging
	// JSONAPIPaging counts page[number] from 1, as for TLS.
	JSONAPIPaging
	// PagesFromZero counts page from 0 until it has meta.total objects, as for API security.
	PagesFromZero
	// PagesFromZeroOrOne is for the Next-Gen WAF, where the number of the first page is not known.
	// It asks without a number, goes on from page 1, and drops the objects that it has already seen.
	PagesFromZeroOrOne
	// PagesOrHigherLimit is for the Next-Gen WAF lists that are only known to take limit, such as signals. It starts as
	// PagesFromZeroOrOne does, because a high limit may be refused. It raises the limit if Fastly ignores the page number.
	PagesOrHigherLimit
)

// mayRepeat reports whether a page may hold objects that an earlier page held.
func (p Paging) mayRepeat() bool { return p == PagesFromZeroOrOne || p == PagesOrHigherLimit }

const (
	maxPages        = 10_000
	maxReadsOfAList = 5
	// maxPagesAhead is the most pages that are asked for on the word of one reply.
	maxPagesAhead = 100
)

var (
	nextLink        = regexp.MustCompile(`rel="?next\b`)
	lastLink        = regexp.MustCompile(`[?&]page=(\d+)[^>]*>;\s*rel="?last\b`)
	errEndlessPages = errors.New("its pages never end")
)

// List reads every page of a list. A list that ends short of the total that Fastly gives for it is an error.
// Once a reply says how many numbered pages there are, the others are asked for together.
// When an object is deleted between two numbered pages, another moves to a page that has been read, and is missed. So a list of several
// such pages is read until two reads in a row have the same objects.
// Every page is asked of r's own path, so no reply can send the token elsewhere.
func List[T any](ctx context.Context, c *Client, r Request, paging Paging) ([]T, error) {
	var previous []string
	for range maxReadsOfAList {
		list, err := readPages[T](ctx, c, r, paging)
		if err != nil {
			return nil, err
		}
		if list.pagesRead == 1 || paging == CursorPaging || ctx.Value(readOnceKey{}) != nil {
			return list.objects, nil
		}
		identities := list.identities()
		if previous != nil && slices.Equal(identities, previous) {
			return list.objects, nil
		}
		previous = identities
	}
	return nil, &Error{Method: r.method(), Path: r.Path, Reason: "objects keep being added to the list or deleted from it while its pages are read, so some could be missed: try again when it changes less"}
}

type readOnceKey struct{}

// WithPagesReadOnce saves List its second read, for a caller that compares the list with state and so notices a missed object.
func WithPagesReadOnce(ctx context.Context) context.Context {
	return context.WithValue(ctx, readOnceKey{}, true)
}

// page has the members of every kind of paging.
type page struct {
	Data     []json.RawMessage
	Entries  []json.RawMessage // A Compute ACL has this in place of data.
	Included []json.RawMessage
	Links    struct{ Next string }
	Meta     *pageMeta
}

type pageMeta struct {
	NextCursor  string `json:"next_cursor"`
	Limit       Int    `json:"limit"`
	TotalPages  Int    `json:"total_pages"`
	Total       *Int   `json:"total"`
	RecordCount *Int   `json:"record_count"`
}

// pagedList is a list while its pages are being read.
type pagedList[T any] struct {
	paging  Paging
	objects []T
	raw     []json.RawMessage // The same objects, not decoded.
	// total is the lowest that any page gave, so that an object added or deleted between pages causes no error.
	total     *Int
	pagesRead int
	// raisesLimit is set once Fastly has ignored the page number. See PagesOrHigherLimit.
	raisesLimit bool
	lastHeader  http.Header
	seenPages   map[[sha256.Size]byte]bool
	seenIDs     map[string]bool
}

func readPages[T any](ctx context.Context, c *Client, r Request, paging Paging) (*pagedList[T], error) {
	if paging == 0 {
		return nil, fmt.Errorf("the provider names no paging for %s, which is a bug in the provider", r.Path)
	}
	list := &pagedList[T]{paging: paging, seenPages: map[[sha256.Size]byte]bool{}, seenIDs: map[string]bool{}}
	r.Query = mergeQueries(paging.firstQuery(), r.Query)
	readPage := func(ctx context.Context, query url.Values) (reply, error) {
		request := r
		request.Query = mergeQueries(r.Query, query)
		return c.doWithReply(ctx, request, new(json.RawMessage))
	}
	for next := []url.Values{nil}; ; {
		answers, err := parallel.Map(ctx, next, readPage)
		if list.pagesRead > 0 && IsNotFound(err) {
			// The first page has shown that the list exists, so this must not pass for Fastly's word that it has gone.
			return nil, &Error{Method: r.method(), Path: r.Path, Status: http.StatusNotFound, Reason: "the list has a first page, but a later one was not found: try again"}
		}
		if err != nil {
			return nil, err
		}
		for _, answer := range answers {
			next, err = list.addPage(answer.body, answer.header)
			if err == nil && next == nil && list.isShort() {
				err = fmt.Errorf("the list ends after %d of the %d objects that Fastly says it has", len(list.objects), *list.total)
			}
			if err != nil {
				return nil, &Error{Method: r.method(), Path: r.Path, Status: answer.status, Reason: "unexpected reply: " + err.Error()}
			}
			if next == nil {
				return list, nil
			}
		}
	}
}

func (p Paging) firstQuery() url.Values {
	switch p {
	case LinkHeaderPaging:
		return url.Values{"page": {"1"}, "per_page": {"100"}}
	case JSONAPIPaging:
		return url.Values{"page[size]": {"100"}}
	case PagesFromZero:
		return url.Values{"page": {"0"}}
	}
	return nil
}

// addPage takes in one reply. It returns the query parameters of each page that is known to follow, or nil after the last.
func (l *pagedList[T]) addPage(body json.RawMessage, header http.Header) (next []url.Values, err error) {
	digest := sha256.Sum256(body)
	if l.pagesRead == maxPages || l.seenPages[digest] && !l.paging.mayRepeat() {
		return nil, errEndlessPages
	}
	l.seenPages[digest], l.lastHeader = true, header
	l.pagesRead++

	current, err := l.paging.decodePage(body)
	if err != nil {
		return nil, err
	}
	for _, total := range []*Int{current.Meta.Total, current.Meta.RecordCount} {
		if total != nil && (l.total == nil || *total < *l.total) {
			l.total = total
		}
	}
	countBefore := len(l.objects)
	if err := l.addObjects(current.Data); err != nil {
		return nil, err
	}
	// Only page 1, which is the second one asked for, may be the first page over again.
	if len(current.Data) > 0 && len(l.objects) == countBefore && l.pagesRead > 2 {
		switch {
		case l.paging != PagesOrHigherLimit:
			return nil, errEndlessPages
		case l.raisesLimit && l.mayHaveMore(current):
			return nil, fmt.Errorf("the list stops at %d objects, whatever page or limit is asked for, so it may not be whole", len(l.objects))
		}
		l.raisesLimit = true
	}
	return l.nextQueries(current), nil
}

// addObjects shares one decoder among the objects of a page, which were checked with the page, because a list may have thousands.
func (l *pagedList[T]) addObjects(all []json.RawMessage) error {
	var fresh [][]byte
	for _, raw := range all {
		if !l.paging.mayRepeat() || !l.isRepeat(raw) {
			fresh = append(fresh, raw)
		}
	}
	decoder := wire.NewDecoder(bytes.Join(fresh, []byte("\n")))
	for _, raw := range fresh {
		if string(raw) == "null" {
			return wire.ErrEmpty
		}
		var object T
		if err := wire.DecodeNext(decoder, &object); err != nil {
			return err
		}
		l.objects, l.raw = append(l.objects, object), append(l.raw, raw)
	}
	return nil
}

// decodePage leaves the page's objects in Data, and never leaves Meta nil.
func (p Paging) decodePage(body json.RawMessage) (decoded page, err error) {
	if p == UnpagedArray || p == LinkHeaderPaging {
		decoded.Meta = &pageMeta{}
		err = wire.Decode(body, &decoded.Data)
		return decoded, err
	}
	if err := wire.Decode(body, &decoded); err != nil {
		return decoded, err
	}
	// A reply of another shape must not pass for an empty list.
	if decoded.Data == nil && (p == JSONAPIPaging || decoded.Entries == nil && decoded.Meta == nil) {
		return decoded, errors.New("it is not a list")
	}
	if decoded.Meta == nil {
		decoded.Meta = &pageMeta{}
	}
	decoded.Data = append(decoded.Data, decoded.Entries...)
	if p == JSONAPIPaging {
		decoded.Data, err = jsonapi.FlattenObjects(decoded.Data, decoded.Included)
	}
	return decoded, err
}

func (l *pagedList[T]) nextQueries(current page) []url.Values {
	links := strings.Join(l.lastHeader.Values("Link"), ",")
	switch {
	case l.paging == CursorPaging && current.Meta.NextCursor != "":
		return []url.Values{{"cursor": {current.Meta.NextCursor}}}
	// Some JSON:API lists have no links, and some have no count of pages.
	case l.paging == JSONAPIPaging && (current.Links.Next != "" || l.pagesRead < int(current.Meta.TotalPages)):
		return numberedPages("page[number]", l.pagesRead+1, int(current.Meta.TotalPages))
	case l.paging == LinkHeaderPaging && nextLink.MatchString(links):
		return numberedPages("page", l.pagesRead+1, lastPageIn(links))
	case l.raisesLimit && l.mayHaveMore(current):
		return []url.Values{{"limit": {strconv.Itoa(l.higherLimit())}}}
	case l.paging == PagesFromZero && l.total != nil && l.mayHaveMore(current):
		return numberedPages("page", l.pagesRead, l.pagesRead+(int(*l.total)-len(l.objects)-1)/len(current.Data))
	case (l.paging == PagesFromZero || l.paging.mayRepeat()) && l.mayHaveMore(current):
		return numberedPages("page", l.pagesRead, 0)
	}
	return nil
}

// numberedPages always has the page first, even if last is lower because it is not known.
func numberedPages(parameter string, first, last int) (queries []url.Values) {
	for number := first; number <= max(first, last) && len(queries) < maxPagesAhead; number++ {
		queries = append(queries, url.Values{parameter: {strconv.Itoa(number)}})
	}
	return queries
}

// lastPageIn returns 0 if a Link header does not give the number of the last page.
func lastPageIn(links string) (number int) {
	if match := lastLink.FindStringSubmatch(links); match != nil {
		number, _ = strconv.Atoi(match[1])
	}
	return number
}

// mayHaveMore goes by the total. A list that has no total, such as a workspace's thresholds, goes on while its pages are full.
func (l *pagedList[T]) mayHaveMore(current page) bool {
	if len(current.Data) == 0 {
		return false
	}
	if l.total != nil {
		return l.isShort()
	}
	return len(current.Data) >= int(current.Meta.Limit)
}

// higherLimit asks for no more than is needed, because the highest limit that Fastly takes is not known.
func (l *pagedList[T]) higherLimit() int {
	if l.total != nil {
		return int(*l.total)
	}
	return 2 * len(l.objects)
}

func (l *pagedList[T]) isShort() bool { return l.total != nil && len(l.objects) < int(*l.total) }

// identities returns the ID of each object, or its key if it is an item, sorted.
func (l *pagedList[T]) identities() []string {
	all := make([]string, len(l.raw))
	for i, raw := range l.raw {
		var object struct {
			ID  json.RawMessage
			Key json.RawMessage `json:"item_key"`
		}
		if all[i] = string(raw); json.Unmarshal(raw, &object) == nil {
			all[i] = cmp.Or(string(object.ID)+string(object.Key), all[i])
		}
	}
	slices.Sort(all)
	return all
}

// isRepeat reports whether an object with the same ID was seen before, and remembers this one.
func (l *pagedList[T]) isRepeat(raw json.RawMessage) bool {
	var object struct{ ID string }
	if json.Unmarshal(raw, &object) != nil || object.ID == "" {
		return false
	}
	repeated := l.seenIDs[object.ID]
	l.seenIDs[object.ID] = true
	return repeated
}

// mergeQueries returns a new query in which the parameters of overrides replace those of base.
func mergeQueries(base, overrides url.Values) url.Values {
	merged := url.Values{}
	maps.Copy(merged, base)
	maps.Copy(merged, overrides)
	return merged
}
