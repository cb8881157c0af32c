package crud

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/api"
)

type list struct {
	ID   string `json:"id,omitempty"`
	Name string `json:"name"`
}

func (l list) ObjectID() string { return l.ID }

// listResource has a parent in its path.
func listResource() Resource {
	return Lifecycle[list]{
		Noun:       "the list",
		Schema:     Attributes{"workspace_id": RequiredForceNew(""), "name": RequiredString("")},
		Collection: api.Collection[list]{Path: "/workspaces/{workspace_id}/lists", Paging: api.UnpagedData, Matches: func(_, _ list) bool { return true }},
		Expand:     func(d *schema.ResourceData) list { return list{Name: GetString(d, "name")} },
		Flatten:    func(_ *schema.ResourceData, l list) Values { return Values{"name": l.Name} },
		Secrets:    func(sent list) []string { return []string{sent.Name} },
	}.Resource()
}

// scriptedAPI answers each request with the next of its replies, and records the request. It is also the SDK's meta value.
type scriptedAPI struct {
	client   *api.Client
	requests []string
}

type scriptedReply struct {
	status int
	body   string
}

func (s *scriptedAPI) Client() *api.Client { return s.client }

func newScriptedAPI(t *testing.T, replies ...scriptedReply) *scriptedAPI {
	s := &scriptedAPI{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		reply := replies[len(s.requests)]
		s.requests = append(s.requests, strings.TrimSpace(r.Method+" "+r.RequestURI+" "+string(body)))
		w.WriteHeader(reply.status)
		_, _ = io.WriteString(w, reply.body)
	}))
	t.Cleanup(server.Close)
	var err error
	s.client, err = api.New(api.Config{BaseURL: server.URL, Token: "token", MaxRetries: 1, RetryWait: time.Microsecond})
	require.NoError(t, err)
	return s
}

func TestLifecycleOfAnObjectWithAParent(t *testing.T) {
	stored, missing := scriptedReply{http.StatusOK, `{"id":"1","name":"stored"}`}, scriptedReply{http.StatusNotFound, `{"title":"Not found"}`}
	fastly := newScriptedAPI(t, scriptedReply{http.StatusOK, `{"data":[]}`}, stored, missing, stored, stored, stored, missing, missing)
	resource := listResource()
	d := schema.TestResourceDataRaw(t, resource.Schema, Values{"workspace_id": "a/b", "name": "stored"})
	d.MarkNewResource()
	require.Empty(t, resource.CreateContext(t.Context(), d, fastly))
	assert.Equal(t, "stored", d.Get("name"))

	d = resource.Data(d.State())
	require.Empty(t, resource.UpdateContext(t.Context(), d, fastly))
	require.Empty(t, resource.DeleteContext(t.Context(), d, fastly))
	require.Empty(t, resource.ReadContext(t.Context(), d, fastly))
	assert.Empty(t, d.Id())

	const lists = " /workspaces/a%2Fb/lists"
	assert.Equal(t, []string{
		"GET" + lists, "POST" + lists + ` {"name":"stored"}`, "GET" + lists + "/1", "GET" + lists + "/1",
		"PATCH" + lists + `/1 {"name":"stored"}`, "GET" + lists + "/1", "DELETE" + lists + "/1", "GET" + lists + "/1",
	}, fastly.requests)
}

func TestAReadBackMayLagButNotDisagree(t *testing.T) {
	old, written := scriptedReply{http.StatusOK, `{"id":"1","name":"old"}`}, scriptedReply{http.StatusOK, `{"id":"1","name":"new"}`}
	for last, failures := range map[scriptedReply]int{written: 0, old: 1} {
		resource := listResource()
		d := schema.TestResourceDataRaw(t, resource.Schema, Values{"workspace_id": "w", "name": "new"})
		d.SetId("1")
		fastly := newScriptedAPI(t, append([]scriptedReply{written, old}, slices.Repeat([]scriptedReply{last}, 8)...)...)
		assert.Len(t, resource.UpdateContext(t.Context(), d, fastly), failures)
	}
}

func TestRefusedWriteRepeatsNoSecret(t *testing.T) {
	resource := listResource()
	d := schema.TestResourceDataRaw(t, resource.Schema, Values{"workspace_id": "w", "name": "hunter2"})
	d.SetId("1")
	diagnostics := resource.UpdateContext(t.Context(), d, newScriptedAPI(t, scriptedReply{http.StatusBadRequest, `{"title":"hunter2 is wrong"}`}))
	require.Len(t, diagnostics, 1)
	assert.Contains(t, diagnostics[0].Detail, "[secret] is wrong")
}

func TestImportIDStartsWithTheParents(t *testing.T) {
	resource := listResource()
	d := resource.Data(nil)
	d.SetId(" w/1\n")
	_, err := resource.Importer.StateContext(t.Context(), d, &scriptedAPI{})
	require.NoError(t, err)
	assert.Equal(t, []string{"w", "1"}, []string{GetString(d, "workspace_id"), d.Id()})

	_, err = resource.Importer.StateContext(t.Context(), d, &scriptedAPI{})
	assert.EqualError(t, err, `the import ID "1" is not of the form {workspace_id}/{id}`)
}
