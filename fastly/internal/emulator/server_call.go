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

// jsonObject is a JSON object that is being built for a reply.
type jsonObject = map[string]any

// rawReply is a reply body that is sent as it is, without being encoded as JSON.
type rawReply struct{ contentType, text string }

type response struct {
	status int
	header http.Header
	body   []byte
}

// call holds one request while it is served: what was sent, the service and version that its path names, and
// the status and headers of its reply.
type call struct {
	request Request
	header  http.Header
	// origin is the scheme and host of the request, which links to other pages repeat.
	origin string
	// connectedAt is when the client opened its connection. It is nil for a request that a test makes with Do.
	connectedAt *time.Time
	route       *route
	// pathValues holds the decoded values of the route's wildcards, by name.
	pathValues map[string]string
	query      url.Values
	now        time.Time

	params    params
	upload    *packageMetadata
	bodyError error

	options Options
	account *account
	service *service
	version *version

	status      int
	replyHeader http.Header
}

func (s *Server) newCall(method string, target *url.URL, header http.Header) *call {
	c := &call{
		request:     Request{Method: method, Path: target.EscapedPath(), Query: target.RawQuery, Token: header.Get("Fastly-Key")},
		header:      header,
		query:       target.Query(),
		now:         s.options.Now().UTC(),
		options:     s.options,
		account:     s.account,
		status:      http.StatusOK,
		replyHeader: http.Header{},
	}
	c.route, c.pathValues = s.router.find(method, c.request.Path)
	return c
}

// readBody parses the request's body. It always reads to the end, because only then does net/http notice
// that a client has gone away.
func (c *call) readBody(body io.Reader) {
	// A Content-Type that cannot be parsed is not an error: the body is then read as a form.
	mediaType, attributes, _ := mime.ParseMediaType(c.header.Get("Content-Type"))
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

// findServiceAndVersion looks up the service and the version that the path names, so that no handler has to.
// It also refuses a write to a deleted service.
func (c *call) findServiceAndVersion() (err error) {
	if id, named := c.pathValues["service"]; named {
		if c.service = c.account.services[id]; c.service == nil {
			return badRequest("Cannot find service '%s'", id)
		}
		if c.request.IsWrite() {
			err = c.service.checkNotDeleted()
		}
	}
	if number, named := c.pathValues["version"]; named && err == nil {
		c.version, err = c.service.findVersion(number)
	}
	return err
}

func (c *call) respond(result any, err error) response {
	contentType := cmp.Or(c.route.contentType, jsonType)
	if err != nil {
		refusal := messageError(http.StatusInternalServerError, "Internal error", err.Error())
		errors.As(err, &refusal)
		c.status, contentType, result = refusal.status, refusal.contentType, refusal.body
		if refusal.body == nil {
			result = nil
		}
	}
	answer := response{status: c.status, header: c.replyHeader}
	switch result := result.(type) {
	case nil:
		return answer
	case rawReply:
		contentType, answer.body = result.contentType, []byte(result.text)
	default:
		answer.body = mustJSON(result)
	}
	answer.header.Set("Content-Type", contentType)
	return answer
}

// mustJSON encodes a value that the emulator built itself. Such a value can always be encoded, so an error
// is a bug.
func mustJSON(value any) []byte {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return encoded
}

func statusOK() jsonObject { return jsonObject{"status": "ok"} }

// orNull renders an empty string as null.
func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}
