package api

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/emulator"
)

func TestAnyNameIsOneSegment(t *testing.T) {
	a := newAccount(t, emulator.Options{})
	for _, name := range []string{"a b", "a/b", "a+b", "a%2Fb", "100%", "a#b?c=d", "it's", "é", ".", "..", "../domain"} {
		a.doDirectly(http.MethodPost, a.v1.Path("condition"), url.Values{"name": {name}, "type": {"REQUEST"}, "statement": {"true"}}, nil)
		var found Record
		require.NoError(t, a.client.Get(t.Context(), a.v1.Path("condition", name), &found), name)
		assert.Equal(t, name, found["name"])
	}
}

func TestFormEncoding(t *testing.T) {
	record := Record{"off": false, "on": true, "zero": 0, "empty": "", "methods": []string{"GET", "PUT"}, "response": map[string]any{"status": 429}}
	assert.Equal(t, url.Values{
		"off": {"0"}, "on": {"1"}, "zero": {"0"}, "empty": {""}, "methods[]": {"GET", "PUT"}, "response[status]": {"429"},
	}, record.form())
}

// trackedFile counts how many times it is open.
type trackedFile struct{ open atomic.Int64 }

func (f *trackedFile) Close() error {
	f.open.Add(-1)
	return nil
}

func (f *trackedFile) upload(content string) *Upload {
	return &Upload{Field: "package", Filename: "app.tar.gz", Size: int64(len(content)), Open: func() (io.ReadCloser, error) {
		f.open.Add(1)
		return struct {
			io.Reader
			io.Closer
		}{strings.NewReader(content), f}, nil
	}}
}

func TestUploadIsSentWholeOnEachAttempt(t *testing.T) {
	received := make(chan string, 1+testRetries)
	client := newTestClient(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Positive(t, r.ContentLength)
		if file, _, err := r.FormFile("package"); assert.NoError(t, err) {
			content, _ := io.ReadAll(file)
			received <- string(content)
		}
		if len(received) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	upload := new(trackedFile).upload("wasm\r\n")
	require.NoError(t, client.Do(t.Context(), Request{Method: http.MethodPut, Path: "/package", Upload: upload, Idempotent: true}, nil))
	require.Len(t, received, 2)
	assert.Equal(t, []string{"wasm\r\n", "wasm\r\n"}, []string{<-received, <-received})
}

func TestUploadIsStreamed(t *testing.T) {
	// The file has no content until the request has arrived, so a client that read it first would never send.
	file, feed := io.Pipe()
	client := newTestClient(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = feed.Write([]byte("wasm"))
		_ = feed.Close()
		body, _ := io.ReadAll(r.Body)
		assert.Contains(t, string(body), "\r\n\r\nwasm\r\n")
	}))
	upload := &Upload{Field: "package", Filename: "app.tar.gz", Size: 4, Open: func() (io.ReadCloser, error) { return io.NopCloser(file), nil }}
	assert.NoError(t, client.Do(t.Context(), Request{Method: http.MethodPut, Path: "/package", Upload: upload}, nil))
}

func TestRequestsArePacedOnlyAfterABurst(t *testing.T) {
	// The clock in this test is synctest's, so nothing really waits.
	synctest.Test(t, func(t *testing.T) {
		paced, start := newTransport(http.DefaultTransport, Config{MaxParallelRequests: 1, MaxRequestsPerMinute: 90}), time.Now()
		send := func(count int) time.Duration {
			for range count {
				require.NoError(t, paced.awaitTurn(t.Context()))
				paced.slots.Release(1)
			}
			return time.Since(start)
		}
		assert.Zero(t, send(30))
		assert.Equal(t, time.Minute, send(60))
	})
}
