package servicetest

import (
	"io"
	"net/http"
	"net/http/httptest"
)

// Network takes a client's requests straight to a handler, for tests that send so many that sockets would take half their time.
type Network struct{ Handler http.Handler }

// RoundTrip fails where a connection would: if the request is cancelled before its reply, or the handler aborts.
func (n Network) RoundTrip(request *http.Request) (response *http.Response, err error) {
	ctx := request.Context()
	received := request.WithContext(ctx)
	if received.Body == nil {
		received.Body = http.NoBody
	}
	defer func() { _ = received.Body.Close() }()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	defer func() {
		switch reason := recover(); {
		case reason != nil && reason != http.ErrAbortHandler: //nolint:errorlint // net/http compares it so too.
			panic(reason)
		case ctx.Err() != nil:
			response, err = nil, ctx.Err()
		case reason != nil:
			response, err = nil, io.ErrUnexpectedEOF
		}
	}()
	recorder := httptest.NewRecorder()
	n.Handler.ServeHTTP(recorder, received)
	return recorder.Result(), nil
}
