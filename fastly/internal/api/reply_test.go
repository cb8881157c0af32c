package api

import (
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/api/wire"
)

// malformedBodies are not a valid reply to any request. Any text in them is "private", which no error may repeat.
var malformedBodies = []string{
	"<html>private</html>", "", " \n", "null", "{}", "[null]", "7", `"private"`, `{"id":"private`, `{"id":"id"} private`,
	`{"id":["private"],"status":["private"],"number":"private"}`, `{"id":"id","created_at":"private"}`, "\xff\x00",
	strings.Repeat("[", 20_000),
}

func TestMalformedReplyIsAnOrdinaryError(t *testing.T) {
	version := VersionRef{"id", 1}
	for _, body := range malformedBodies {
		client, ctx := newTestClient(t, replyWith(http.StatusOK, body)), t.Context()
		for request, err := range map[string]error{
			"GET /service":                       errorOf(client.Services(ctx)),
			"GET /service/id/details":            errorOf(client.Details(ctx, "id", 0)),
			"GET /service/id/version/1/validate": errorOf(client.Validate(ctx, version)),
			"POST /service":                      errorOf(client.CreateService(ctx, "name", "", "vcl")),
			"PUT /service/id/version/1/clone":    errorOf(client.Clone(ctx, version)),
			"PUT /service/id/version/1/activate": client.Activate(ctx, version, 0),
		} {
			if assert.ErrorContains(t, err, request+": status 200: unexpected reply", "%.40q", body) {
				assert.NotContains(t, err.Error(), "private")
				assert.Equal(t, !strings.HasPrefix(request, http.MethodGet), MayHaveTakenEffect(err), err)
			}
		}
	}
}

func errorOf[T any](_ T, err error) error { return err }

func TestMalformed404DoesNotMeanNotFound(t *testing.T) {
	for _, body := range malformedBodies {
		err := newTestClient(t, replyWith(http.StatusNotFound, body)).Get(t.Context(), "/x", nil)
		assert.EqualError(t, err, "GET /x: status 404: Not Found (the reply is not one of Fastly's errors)", "%.40q", body)
		assert.False(t, IsNotFound(err), "%.40q", body)
	}
}

func TestEndlessReplyIsCutOffAndNotRepeated(t *testing.T) {
	t.Parallel()
	var requests atomic.Int64
	client := newTestClient(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		for chunk := make([]byte, 1<<20); errorOf(w.Write(chunk)) == nil; {
		}
	}))
	assert.EqualError(t, client.Get(t.Context(), "/x", nil), "GET /x: status 200, but: the reply is larger than 64 MiB")
	assert.EqualValues(t, 1, requests.Load())
}

var errorBodies = map[string]string{
	`{"msg":"Record not found","detail":"No backend"}`:        "Record not found: No backend",
	`{"title":"No","detail":"No","status":400,"errors":null}`: "No",
	`{"errors":[{"title":"Invalid","detail":"Taken"}]}`:       "Invalid: Taken",
	`{"errors":[{"code":"x","reason":"Too long","index":3}]}`: "Too long",
}

func TestEveryShapeOfErrorGivesItsReason(t *testing.T) {
	for body, want := range errorBodies {
		reason, _ := Refusal(newTestClient(t, replyWith(http.StatusBadRequest, body)).Get(t.Context(), "/x", nil), http.StatusBadRequest)
		assert.Equal(t, want, reason)
	}
}

func FuzzError(f *testing.F) {
	for body := range errorBodies {
		f.Add(http.StatusBadRequest, []byte(body))
	}
	for _, body := range append(malformedBodies, `{"msg":"`+testToken+`"}`) {
		f.Add(http.StatusNotFound, []byte(body))
	}
	f.Fuzz(func(t *testing.T, status int, body []byte) {
		c := &call{client: &Client{config: Config{Token: testToken}}, Request: Request{Path: "/x"}}
		answer := reply{status: status, body: body}
		err := c.decode(answer, new(Details))
		if err == nil {
			require.Equal(t, 2, status/100)
			return
		}
		message := c.toError(t.Context(), answer, err).Error()
		assert.Contains(t, message, "GET /x: ")
		assert.NotContains(t, message, testToken)
		assert.Less(t, len(message), 2*maxReasonLength)
		assert.True(t, utf8.ValidString(message))
	})
}

func FuzzDetails(f *testing.F) {
	for _, body := range append(malformedBodies,
		`{"versions":[{"number":"2","active":true},null],"active_version":{"number":2,"domains":[{"name":"a"}],"settings":{}}}`,
		`{"versions":[{"number":1}],"version":{"number":"1","domains":[null],"backends":null,"vcls":3}}`,
	) {
		f.Add([]byte(body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		var details Details
		if wire.Decode(body, &details) != nil {
			return
		}
		assert.LessOrEqual(t, details.ActiveVersion(), details.LatestVersion())
		expansion := details.VersionDetails(details.LatestVersion())
		for key := range expansion {
			records, _ := expansion.Records(key)
			for _, record := range records {
				assert.NotNil(t, record)
			}
		}
	})
}

func FuzzInt(f *testing.F) {
	for _, text := range []string{"0", "12", "-3", "1.5", "1e3", "99999999999999999999", "true", "[1]"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var want int
		if wire.Decode([]byte(text), &want) != nil {
			var got Int
			if err := wire.Decode([]byte(text), &got); !strings.Contains(text, `"`) {
				assert.Error(t, err)
			}
			return
		}
		for _, spelling := range []string{text, strconv.Quote(strings.TrimSpace(text))} {
			var got Int
			require.NoError(t, wire.Decode([]byte(spelling), &got))
			assert.EqualValues(t, want, got)
		}
	})
}

func TestA404WithNoBodyNeedsTheListsWord(t *testing.T) {
	const store = "/resources/stores/kv/s"
	for _, c := range []struct {
		path  string
		lists map[string]string
		gone  bool
	}{
		{"/dns/v1/zones/z", map[string]string{"/dns/v1/zones": `{"data":[{"id":"other"}]}`}, true},
		{"/dns/v1/zones/z", map[string]string{"/dns/v1/zones": `{"data":[{"id":"z"}]}`}, false},
		{"/dns/v1/zones/z", nil, false},
		{"/resources/object-storage/access-keys/k", map[string]string{"/resources/object-storage/access-keys": `{"data":[{"access_key":"k"}]}`}, false},
		{"/resources/acls/a/entries", map[string]string{"/resources/acls": `{"data":[]}`}, true},
		{"/resources/acls/a/entries", map[string]string{"/resources/acls": `{"data":[{"id":"a"}]}`}, false},
		{store + "/keys/a%2Fb", map[string]string{store + "/keys": `{"data":["a/bc"]}`}, true},
		{store + "/keys/a%2Fb", map[string]string{store + "/keys": `{"data":["a/b"]}`}, false},
		{store + "/keys/a", map[string]string{store + "/keys": `{}`}, false},
		{store + "/keys/a", map[string]string{"/resources/stores/kv": `{"data":[]}`}, true},
		{store + "/keys/a", map[string]string{"/resources/stores/kv": `{"data":[{"id":"s"}]}`}, false},
		{"/resources/stores/secret/s/secrets/n", map[string]string{"/resources/stores/secret/s/secrets": `{"data":[{"name":"n"}]}`}, false},
		{"/resources/stores/secret/s/secrets/n", map[string]string{"/resources/stores/secret/s/secrets": `{"data":[{"name":"m"}]}`}, true},
		{"/resources/stores/config/c", map[string]string{"/resources/stores/config": `[]`}, false},
	} {
		client := newTestClient(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if list, found := c.lists[r.URL.Path]; found {
				replyWith(http.StatusOK, list)(w, r)
			} else {
				w.WriteHeader(http.StatusNotFound)
			}
		}))
		for _, err := range []error{client.Get(t.Context(), c.path, nil), client.Delete(t.Context(), Request{Path: c.path})} {
			assert.Error(t, err)
			assert.Equal(t, c.gone, IsNotFound(err), "%s with %v: %v", c.path, c.lists, err)
		}
	}
}
