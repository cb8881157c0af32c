package api

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"terraform-provider-fastly/fastly/internal/api/jsonapi"
	"terraform-provider-fastly/fastly/internal/emulator"
)

type namedObject struct {
	ID   string `json:"id,omitempty"`
	Name string `json:"name"`
}

func (o namedObject) ObjectID() string { return o.ID }

func sameName(sent, listed namedObject) bool { return sent.Name == listed.Name }

var (
	// The emulator lets services share a name, so a duplicate or a wrong adoption shows.
	servicesByName = Collection[namedObject]{Path: "/service", Paging: LinkHeaderPaging, Encoding: FormEncoding, Matches: sameName}
	configStores   = Collection[namedObject]{Path: "/resources/stores/config", Paging: UnpagedArray, Encoding: FormEncoding, Matches: sameName}
)

func (a *account) create(collection Collection[namedObject], name string) string {
	a.t.Helper()
	created, err := collection.Create(a.t.Context(), a.client, namedObject{Name: name})
	require.NoError(a.t, err)
	return created.ID
}

func TestManyCreatesListTheCollectionOnce(t *testing.T) {
	a := newAccount(t, emulator.Options{})
	var group errgroup.Group
	for i := range 50 {
		group.Go(func() error {
			return errorOf(configStores.Create(t.Context(), a.client, namedObject{Name: strconv.Itoa(i)}))
		})
	}
	require.NoError(t, group.Wait())
	assert.Equal(t, 50, a.countSent(http.MethodPost, ""))
	assert.Equal(t, 1, a.countSent(http.MethodGet, ""))

	a.client.sharedLists.Store(configStores.listKey(namedObject{}), sharedList[namedObject]{readAt: time.Now().Add(-maxSharedListAge)})
	a.create(configStores, "late")
	assert.Equal(t, 2, a.countSent(http.MethodGet, ""), "an old list is read again")
}

func TestCreateWithAFilterNeverListsEverything(t *testing.T) {
	a := newAccount(t, emulator.Options{})
	filtered := configStores
	filtered.Filter = func(sent namedObject) url.Values { return url.Values{"name": {sent.Name}} }
	filtered.MissMayBeNotFound = true
	a.create(filtered, "a")
	a.failFirst(http.MethodPost, lostReply)
	a.create(filtered, "b")
	var sent []string
	for _, request := range a.Requests() {
		sent = append(sent, request.Method+" "+request.Query)
	}
	assert.Equal(t, []string{"GET name=a", "POST ", "GET name=b", "POST ", "GET name=b"}, sent)
}

func TestCreateMakesNoDuplicate(t *testing.T) {
	withEachFault(t, http.MethodPost, func(t *testing.T, a *account, fault emulator.Fault) {
		id := a.create(servicesByName, "shop")
		assert.Equal(t, []string{id}, a.shops())
		assert.Equal(t, expectedAttempts(fault), a.countSent(http.MethodPost, ""))
	})
}

func TestCreateAdoptsNoObjectThatExistedBefore(t *testing.T) {
	for name, addShop := range map[string]func(*account, *clock){
		"in the shared list":     func(a *account, _ *clock) { a.addService("shop") },
		"created by this client": func(a *account, _ *clock) { a.create(servicesByName, "shop") },
		"added by someone else after the shared list": func(a *account, clock *clock) {
			a.create(servicesByName, "other")
			a.addService("shop")
			clock.advance(time.Minute)
		},
	} {
		for _, fault := range []emulator.Fault{{Drop: true}, lostReply} {
			clock := new(clock)
			a := newAccount(t, emulator.Options{Now: clock.now})
			addShop(a, clock)
			before := a.shops()
			a.failFirst(http.MethodPost, fault)
			id := a.create(servicesByName, "shop")
			assert.ElementsMatch(t, append(before, id), a.shops(), name)
		}
	}
}

func TestCreateDoesNotChooseBetweenTwoNewObjects(t *testing.T) {
	a := newAccount(t, emulator.Options{})
	a.Inject(func(r emulator.Request) *emulator.Fault {
		if !r.IsWrite() {
			return nil
		}
		a.addService("shop")
		return &lostReply
	})
	assert.ErrorContains(t, errorOf(servicesByName.Create(t.Context(), a.client, namedObject{Name: "shop"})), "someone else has made the same object")
	assert.Len(t, a.shops(), 2)
}

func TestADuplicateIsFoundOnlyWhileItExists(t *testing.T) {
	a := newAccount(t, emulator.Options{})
	existing := a.addService("shop")
	for _, want := range []string{existing, ""} {
		found, err := servicesByName.FindDuplicate(t.Context(), a.client, namedObject{Name: "shop"})
		require.NoError(t, err)
		assert.Equal(t, want, found)
		a.Do(http.MethodDelete, Path("service", existing), nil)
	}
}

func TestAFilteredLookUpServesOneCreate(t *testing.T) {
	a := newAccount(t, emulator.Options{})
	filtered := configStores
	filtered.Filter = func(sent namedObject) url.Values { return url.Values{"name": {sent.Name}} }
	filtered.MissMayBeNotFound = true
	duplicate := func() string {
		id, err := filtered.FindDuplicate(t.Context(), a.client, namedObject{Name: "a"})
		require.NoError(t, err)
		return id
	}
	assert.Empty(t, duplicate())
	id := a.create(filtered, "a")
	assert.Equal(t, 1, a.countSent(http.MethodGet, ""))
	assert.Equal(t, id, duplicate())
}

func TestWritesWaitForTheCollectionsLockKey(t *testing.T) {
	a := newAccount(t, emulator.Options{})
	locked := configStores
	locked.UpdateMethod, locked.LockKey = http.MethodPut, "{service_id}"
	locked = locked.Bind(func(string) string { return a.v1.Service })
	id := a.create(locked, "first")

	for name, write := range map[string]func(context.Context) error{
		"update": func(ctx context.Context) error { return locked.Update(ctx, a.client, id, namedObject{Name: "new"}) },
		"delete": func(ctx context.Context) error { return locked.Delete(ctx, a.client, id) },
	} {
		finish := a.startBlockedWrite()
		a.ResetRequests()
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		assert.ErrorIs(t, write(ctx), context.DeadlineExceeded, name)
		assert.Empty(t, a.Requests(), name)
		cancel()
		finish()
	}
}

func TestJSONAPIObjectsAreFlatInGo(t *testing.T) {
	var sent []byte
	client := newTestClient(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "application/vnd.api+json", r.Header.Get("Accept"))
		sent, _ = io.ReadAll(r.Body)
		replyWith(http.StatusOK, `{
			"data": {"id": "1", "attributes": {"name": "a"}, "relationships": {"parts": {"data": [{"id": "p"}]}}},
			"included": [{"id": "p", "attributes": {"name": "part"}}, {"id": "unrelated"}]
		}`)(w, r)
	}))
	things := Collection[linkedObject]{Path: "/things", Encoding: JSONAPIEncoding("thing")}
	read, err := things.Get(t.Context(), client, "1")
	require.NoError(t, err)
	assert.Equal(t, linkedObject{
		namedObject: namedObject{"1", "a"}, Parts: jsonapi.Relationship{IDs: []string{"p"}, Reported: true}, Included: []namedObject{{"p", "part"}},
	}, read)

	require.NoError(t, things.Update(t.Context(), client, "1", linkedObject{namedObject: namedObject{Name: "b"}, Owner: jsonapi.ToOne("user", "")}))
	assert.JSONEq(t, `{"data": {"id": "1", "type": "thing", "attributes": {"name": "b"}, "relationships": {"owner": {"data": null}}}}`, string(sent))
}

type linkedObject struct {
	namedObject
	Owner    jsonapi.Relationship `json:"owner,omitzero"`
	Parts    jsonapi.Relationship `json:"parts,omitzero"`
	Included []namedObject        `json:"included,omitempty"`
}
