package api

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/api/wire"
)

// pagesByQuery serves a body for each query string, and fails the test on any other query.
type pagesByQuery map[string]string

func (p pagesByQuery) list(t *testing.T, paging Paging) (ids string, requests int, err error) {
	var count atomic.Int64
	client := newTestClient(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		count.Add(1)
		assert.Contains(t, p, r.URL.RawQuery)
		if paging == LinkHeaderPaging && r.URL.Query().Get("page") == "1" {
			w.Header()["Link"] = []string{`</x>; rel="first"`, `</x>; rel="next"`}
		}
		replyWith(http.StatusOK, p[r.URL.RawQuery])(w, r)
	}))
	listed, err := List[struct{ ID string }](WithPagesReadOnce(t.Context()), client, Request{Path: "/x"}, paging)
	for _, object := range listed {
		ids += object.ID
	}
	return ids, int(count.Load()), err
}

const (
	objectsAB  = `[{"id":"a"},{"id":"b"}]`
	objectC    = `[{"id":"c"}]`
	objectsABC = `[{"id":"a"},{"id":"b"},{"id":"c"}]`

	firstJSONAPIPage  = "page%5Bsize%5D=100"
	secondJSONAPIPage = "page%5Bnumber%5D=2&page%5Bsize%5D=100"
	firstNumberedPage = "page=1&per_page=100"
)

func dataPage(data, meta string) string { return `{"data":` + data + `,"meta":{` + meta + `}}` }

func TestEachPagingReadsTheWholeList(t *testing.T) {
	const ofThree = `"limit":2,"total":3`
	twoOfThree, onlyA, fullABC := dataPage(objectsAB, ofThree), dataPage(`[{"id":"a"}]`, `"limit":1`), dataPage(objectsABC, `"limit":3`)
	for name, test := range map[string]struct {
		paging Paging
		pages  pagesByQuery
	}{
		"bare array":  {UnpagedArray, pagesByQuery{"": objectsABC}},
		"one reply":   {UnpagedData, pagesByQuery{"": dataPage(objectsABC, "")}},
		"Link header": {LinkHeaderPaging, pagesByQuery{firstNumberedPage: objectsAB, "page=2&per_page=100": objectC}},
		"cursor":      {CursorPaging, pagesByQuery{"": dataPage(objectsAB, `"next_cursor":"n"`), "cursor=n": dataPage(objectC, `"next_cursor":""`)}},
		"cursor over entries": {CursorPaging, pagesByQuery{
			"": `{"entries":` + objectsAB + `,"meta":{"next_cursor":"n"}}`, "cursor=n": `{"entries":` + objectC + `}`,
		}},
		"cursor while an object is added": {CursorPaging, pagesByQuery{
			"": dataPage(objectsAB, `"next_cursor":"n","total":3`), "cursor=n": dataPage(objectC, `"total":4`),
		}},
		"JSON:API with links": {JSONAPIPaging, pagesByQuery{
			firstJSONAPIPage: `{"data":` + objectsAB + `,"links":{"next":"more"}}`, secondJSONAPIPage: `{"data":` + objectC + `,"links":{"next":null}}`,
		}},
		"JSON:API with a count": {JSONAPIPaging, pagesByQuery{
			firstJSONAPIPage: dataPage(objectsAB, `"total_pages":2`), secondJSONAPIPage: dataPage(objectC, `"total_pages":2`),
		}},
		"from zero":                  {PagesFromZero, pagesByQuery{"page=0": dataPage(objectsAB, ofThree), "page=1": dataPage(objectC, ofThree)}},
		"unknown start that is zero": {PagesFromZeroOrOne, pagesByQuery{"": dataPage(objectsAB, ofThree), "page=1": dataPage(objectC, ofThree)}},
		"unknown start that is one": {PagesFromZeroOrOne, pagesByQuery{
			"": dataPage(objectsAB, ofThree), "page=1": dataPage(objectsAB, ofThree), "page=2": dataPage(objectC, ofThree),
		}},
		"unknown start and no total": {PagesFromZeroOrOne, pagesByQuery{"": dataPage(objectsAB, `"limit":2`), "page=1": dataPage(objectC, `"limit":2`)}},
		"unknown start and a full last page": {PagesFromZeroOrOne, pagesByQuery{
			"": dataPage(objectsABC, `"limit":3`), "page=1": dataPage("[]", `"limit":3`),
		}},
		"page number that works": {PagesOrHigherLimit, pagesByQuery{"": twoOfThree, "page=1": twoOfThree, "page=2": dataPage(objectC, ofThree)}},
		"page number that is ignored": {PagesOrHigherLimit, pagesByQuery{
			"": twoOfThree, "page=1": twoOfThree, "page=2": twoOfThree, "limit=3": dataPage(objectsABC, `"limit":3,"total":3`),
		}},
		"page number that is ignored and no total": {PagesOrHigherLimit, pagesByQuery{
			"": onlyA, "page=1": onlyA, "page=2": onlyA, "limit=2": dataPage(objectsAB, `"limit":2`), "limit=4": dataPage(objectsABC, `"limit":4`),
		}},
		"page number that is ignored and exactly one full page": {PagesOrHigherLimit, pagesByQuery{
			"": fullABC, "page=1": fullABC, "page=2": fullABC, "limit=6": dataPage(objectsABC, `"limit":6`),
		}},
	} {
		t.Run(name, func(t *testing.T) {
			ids, requests, err := test.pages.list(t, test.paging)
			require.NoError(t, err)
			assert.Equal(t, "abc", ids)
			assert.Len(t, test.pages, requests)
		})
	}
}

// linkedPage answers with one object, whose ID is the number of the page, of a list that has that many pages at the moment.
func linkedPage(w http.ResponseWriter, r *http.Request, pages int) {
	number, _ := strconv.Atoi(r.URL.Query().Get("page"))
	if number < pages {
		w.Header().Set("Link", fmt.Sprintf(`</x?per_page=100&page=%d&sort=a>; rel="last", </x?page=%d>; rel="next"`, pages, number+1))
	}
	replyWith(http.StatusOK, map[bool]string{true: fmt.Sprintf("[%d]", number), false: "[]"}[number <= pages])(w, r)
}

func TestNumberedPagesAreAskedForTogetherAndKeepTheirOrder(t *testing.T) {
	for paging, serve := range map[Paging]func(w http.ResponseWriter, r *http.Request, wait func(number int)){
		LinkHeaderPaging: func(w http.ResponseWriter, r *http.Request, wait func(int)) {
			number, _ := strconv.Atoi(r.URL.Query().Get("page"))
			wait(number)
			linkedPage(w, r, 4)
		},
		JSONAPIPaging: func(w http.ResponseWriter, r *http.Request, wait func(int)) {
			number, _ := strconv.Atoi(cmp.Or(r.URL.Query().Get("page[number]"), "1"))
			wait(number)
			replyWith(http.StatusOK, dataPage(fmt.Sprintf(`[{"id":"%d"}]`, number), `"total_pages":4`))(w, r)
		},
		PagesFromZero: func(w http.ResponseWriter, r *http.Request, wait func(int)) {
			number, _ := strconv.Atoi(r.URL.Query().Get("page"))
			wait(number + 1)
			replyWith(http.StatusOK, dataPage(fmt.Sprintf("[%d]", number+1), `"total":4`))(w, r)
		},
	} {
		// Page 2 gets its reply only once page 4 has been asked for.
		lastIsAskedFor := make(chan struct{})
		client := newTestClient(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			serve(w, r, func(number int) {
				switch number {
				case 2:
					select {
					case <-lastIsAskedFor:
					case <-r.Context().Done():
					}
				case 4:
					close(lastIsAskedFor)
				}
			})
		}))
		// The timeout only lets a broken test fail rather than hang.
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
		listed, err := List[json.RawMessage](WithPagesReadOnce(ctx), client, Request{Path: "/x"}, paging)
		cancel()
		require.NoError(t, err, paging)
		assert.Equal(t, []string{"1", "2", "3", "4"}, regexp.MustCompile(`\d`).FindAllString(fmt.Sprintf("%s", listed), -1), paging)
	}
}

func TestAListWhoseLengthChangesAfterItsFirstPageIsReadToItsEnd(t *testing.T) {
	for _, row := range []struct{ before, after, requests int }{{3, 5, 5}, {6, 3, 6}, {1e9, 2, 1 + maxPagesAhead}} {
		var requests atomic.Int64
		client := newTestClient(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			linkedPage(w, r, map[bool]int{true: row.before, false: row.after}[requests.Add(1) == 1])
		}))
		listed, err := List[int](WithPagesReadOnce(t.Context()), client, Request{Path: "/x"}, LinkHeaderPaging)
		require.NoError(t, err)
		assert.Equal(t, []int{1, 2, 3, 4, 5}[:row.after], listed)
		assert.EqualValues(t, row.requests, requests.Load())
	}
}

func TestA404ForALaterPageDoesNotSayThatTheListHasGone(t *testing.T) {
	for missing, isGone := range map[string]bool{"1": true, "2": false} {
		client := newTestClient(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Query().Get("page") == missing {
				replyWith(http.StatusNotFound, `{"msg":"Record not found"}`)(w, r)
			} else {
				linkedPage(w, r, 3)
			}
		}))
		_, err := List[int](t.Context(), client, Request{Path: "/x"}, LinkHeaderPaging)
		require.Error(t, err)
		assert.Equal(t, isGone, IsNotFound(err), "page %s", missing)
	}
}

func TestAListMissesNoObjectWhenItsPagesShift(t *testing.T) {
	// Each list has two pages of two keys. The first key is deleted after each of the first few reads of page 1, and every value keeps changing.
	list := func(deletions int64) (keys string, err error) {
		var reads atomic.Int64
		client := newTestClient(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			first := min(reads.Load(), deletions) + 2
			if r.URL.Query().Get("page") == "1" {
				first = min(reads.Add(1)-1, deletions)
				w.Header().Set("Link", `</x>; rel="next"`)
			}
			replyWith(http.StatusOK, fmt.Sprintf(`[{"item_key":"%d","item_value":"%d"},{"item_key":"%d"}]`, first, reads.Load(), first+1))(w, r)
		}))
		items, err := client.DictionaryItems(t.Context(), "/x")
		for _, item := range items {
			keys += item.Key
		}
		return keys, err
	}
	for deletions, want := range []string{"0123", "1234", "2345"} {
		keys, err := list(int64(deletions))
		require.NoError(t, err)
		assert.Equal(t, want, keys)
	}
	_, err := list(100)
	assert.ErrorContains(t, err, "some could be missed")
}

func TestListThatEndsShortOfItsTotalIsAnError(t *testing.T) {
	short, empty := dataPage(objectC, `"total":2`), dataPage("[]", `"total":2`)
	for paging, pages := range map[Paging]pagesByQuery{
		UnpagedData:        {"": short},
		CursorPaging:       {"": short},
		JSONAPIPaging:      {firstJSONAPIPage: dataPage(objectC, `"record_count":2`)},
		PagesFromZero:      {"page=0": short, "page=1": empty},
		PagesFromZeroOrOne: {"": short, "page=1": empty},
	} {
		ids, _, err := pages.list(t, paging)
		assert.EqualError(t, err, "GET /x: status 200: unexpected reply: the list ends after 1 of the 2 objects that Fastly says it has", paging)
		assert.Empty(t, ids)
	}
}

func TestPagingLoopIsAnError(t *testing.T) {
	const want = "GET /x: status 200: unexpected reply: its pages never end"
	full := dataPage(objectsAB, `"limit":2`)
	for paging, pages := range map[Paging]pagesByQuery{
		LinkHeaderPaging:   {firstNumberedPage: objectC, "page=2&per_page=100": objectC},
		CursorPaging:       {"": dataPage("[]", `"next_cursor":"a"`), "cursor=a": dataPage("[]", `"next_cursor":"b"`), "cursor=b": dataPage("[]", `"next_cursor":"a"`)},
		PagesFromZeroOrOne: {"": full, "page=1": full, "page=2": full},
	} {
		_, _, err := pages.list(t, paging)
		assert.EqualError(t, err, want, paging)
	}
}

func TestListWhoseLimitCannotBeRaisedIsAnError(t *testing.T) {
	for meta, raised := range map[string]string{`"limit":2`: "limit=4", `"limit":2,"total":3`: "limit=3"} {
		full := dataPage(objectsAB, meta)
		_, _, err := pagesByQuery{"": full, "page=1": full, "page=2": full, raised: full}.list(t, PagesOrHigherLimit)
		assert.ErrorContains(t, err, "the list stops at 2 objects", meta)
	}
}

func TestPagingHasToBeNamed(t *testing.T) {
	_, requests, err := pagesByQuery{}.list(t, 0)
	assert.ErrorContains(t, err, "names no paging")
	assert.Zero(t, requests)
}

func BenchmarkDecodingAPageOfACLEntries(b *testing.B) {
	const entry = `{"id":"6yxNzlOpW1V7JfSwvLGtOc","acl_id":"6tUXdegLTf5BCig0zGFrU3","service_id":"SU1Z0isxPaozGVKXdv0eY","ip":"192.0.2.0","subnet":24,"negated":"0",` +
		`"comment":"an office","created_at":"2026-04-21T18:14:32Z","updated_at":"2026-04-21T18:14:32Z","deleted_at":null}`
	body := []byte("[" + strings.Repeat(entry+",", 99) + entry + "]")
	b.ReportAllocs()
	for b.Loop() {
		list := pagedList[ACLEntry]{paging: LinkHeaderPaging, seenPages: map[[32]byte]bool{}}
		_, err := list.addPage(body, nil)
		require.NoError(b, err)
	}
}

func TestEachObjectOfAPageIsDecodedByItself(t *testing.T) {
	read := func(body string) ([]Int, error) {
		list := pagedList[Int]{paging: UnpagedArray, seenPages: map[[32]byte]bool{}}
		_, err := list.addPage([]byte(body), nil)
		return list.objects, err
	}
	numbers, err := read(`[1,2,"3"]`)
	require.NoError(t, err)
	require.Equal(t, []Int{1, 2, 3}, numbers)
	_, err = read(`[1, null ]`)
	require.ErrorIs(t, err, wire.ErrEmpty)
}
