package emulator

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"time"
)

const (
	formType    = "application/x-www-form-urlencoded"
	jsonType    = "application/json"
	problemType = "application/problem+json"

	// maxBodyBytes leaves room for a full batch of the longest dictionary items.
	maxBodyBytes = 64 << 20
)

// wire is a JSON object on its way out.
type wire = map[string]any

// document is a reply that is not JSON.
type document struct{ contentType, text string }

type response struct {
	status int
	header http.Header
	body   []byte
}

// call is one request on its way through a handler.
type call struct {
	request Request
	header  http.Header
	origin  string
	route   *route
	path    map[string]string
	query   url.Values
	now     time.Time

	params    params
	upload    *packageMetadata
	bodyError error

	withholdKeys    bool
	sparseDetails   bool
	invitationsOnly bool

	account *account
	service *service
	version *version

	status      int
	replyHeader http.Header
}

func (s *Server) newCall(method string, target *url.URL, header http.Header) *call {
	c := &call{
		request:         Request{Method: method, Path: target.EscapedPath(), Query: target.RawQuery, Token: header.Get("Fastly-Key")},
		header:          header,
		query:           target.Query(),
		now:             s.options.Now().UTC(),
		sparseDetails:   s.options.SparseDetails,
		invitationsOnly: s.options.InvitationsOnly,
		account:         s.account,
		status:          http.StatusOK,
		replyHeader:     http.Header{},
	}
	c.route, c.path = s.router.find(method, c.request.Path)
	return c
}

// readBody reads to the end, because only then does net/http notice a client that goes away.
func (c *call) readBody(body io.Reader) {
	mediaType, attributes, _ := mime.ParseMediaType(c.header.Get("Content-Type")) // anything unreadable is taken for a form
	if c.route.pattern == packagePath && c.request.IsWrite() {
		c.upload, c.bodyError = readUpload(body, attributes["boundary"])
		_, _ = io.Copy(io.Discard, body)
		return
	}
	raw, err := io.ReadAll(http.MaxBytesReader(nil, io.NopCloser(body), maxBodyBytes))
	c.request.Body = string(raw)
	if err == nil && !c.route.rawBody {
		c.params, err = parseParams(mediaType, raw)
	}
	if err != nil {
		c.bodyError = badRequest("Cannot read the request body: %v", err)
	}
}

// resolve looks up the service and version that the path names.
func (c *call) resolve() (err error) {
	if id, named := c.path["service"]; named {
		if c.service = c.account.services[id]; c.service == nil {
			return badRequest("Cannot find service '%s'", id)
		}
		if c.request.IsWrite() {
			err = c.service.checkNotDeleted()
		}
	}
	if number, named := c.path["version"]; named && err == nil {
		c.version, err = c.service.findVersion(number)
	}
	return err
}

func (c *call) respond(result any, err error) response {
	contentType := cmp.Or(c.route.contentType, jsonType)
	if err != nil {
		refusal := classicError(http.StatusInternalServerError, "Internal error", err.Error())
		errors.As(err, &refusal)
		c.status, contentType, result = refusal.status, refusal.contentType, refusal.body
	}
	answer := response{status: c.status, header: c.replyHeader}
	switch result := result.(type) {
	case nil:
		return answer
	case document:
		contentType, answer.body = result.contentType, []byte(result.text)
	default:
		answer.body = mustJSON(result)
	}
	answer.header.Set("Content-Type", contentType)
	return answer
}

// mustJSON encodes values that the emulator built itself, which cannot fail.
func mustJSON(value any) []byte {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return encoded
}

func statusOK() wire { return wire{"status": "ok"} }

// orNull renders an empty string as null.
func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}
