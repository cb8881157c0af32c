package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"

	"github.com/hashicorp/go-retryablehttp"
)

// Request is one operation. A read is repeated freely. A write is repeated after
// a failure that may have taken effect only if it is Repeatable or has Landed.
type Request struct {
	Method string // GET when empty
	Path   string // made by Path
	Query  url.Values
	Header http.Header

	// At most one of these is the body.
	Form   Record
	JSON   any
	Upload *Upload

	// Service names the service that a write changes, where Path does not start with it.
	Service string
	// Idempotent says that sending the write twice does no harm.
	Idempotent bool
	// TookEffect finds out whether an attempt in doubt took effect. If so the request succeeds, with nothing decoded.
	TookEffect func(context.Context) (bool, error)
	// CheckBeforeRetry is asked after every wait, and stops the request with its error.
	CheckBeforeRetry func(context.Context) error
	// RetryNotFound retries a 404 briefly, for something that was only just made.
	RetryNotFound bool
	// Verify judges the decoded reply; its error is reported with the status and path.
	Verify func() error
}

// Upload is a file that is streamed as a multipart form, and opened anew for each attempt.
type Upload struct {
	Field, Filename string
	Size            int64
	Open            func() (io.ReadCloser, error)
}

// Path joins segments into a request's path, so that each stays one segment whatever it holds.
func Path(segments ...string) string {
	var path strings.Builder
	for _, segment := range segments {
		// How Fastly reads a raw plus is unknown.
		escaped := strings.ReplaceAll(url.PathEscape(segment), "+", "%2B")
		if segment == "." || segment == ".." {
			escaped = strings.ReplaceAll(segment, ".", "%2E")
		}
		path.WriteString("/" + escaped)
	}
	return path.String()
}

func (r Request) method() string { return cmp.Or(r.Method, http.MethodGet) }

func (r Request) isWrite() bool { return r.method() != http.MethodGet }

// service returns the service whose write lock the request needs, if any.
func (r Request) service() string {
	if rest, found := strings.CutPrefix(r.Path, "/service/"); found {
		id, _, _ := strings.Cut(rest, "/")
		return id
	}
	return r.Service
}

func (c *Client) build(ctx context.Context, r Request) (*retryablehttp.Request, error) {
	address := c.config.BaseURL + r.Path
	if len(r.Query) > 0 {
		address += "?" + r.Query.Encode()
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, r.method(), address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", c.config.UserAgent)
	if c.config.Token != "" {
		request.Header.Set("Fastly-Key", c.config.Token)
	}
	switch {
	case r.Form != nil:
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		err = request.SetBody([]byte(r.Form.form().Encode()))
	case r.JSON != nil:
		request.Header.Set("Content-Type", "application/json")
		var body []byte
		if body, err = json.Marshal(r.JSON); err == nil {
			err = request.SetBody(body)
		}
	case r.Upload != nil:
		err = r.Upload.attach(request)
	}
	maps.Copy(request.Header, r.Header)
	return request, err
}

// attach frames the file without reading it, so that the length is known and memory stays flat.
func (u *Upload) attach(request *retryablehttp.Request) error {
	var frame bytes.Buffer
	form := multipart.NewWriter(&frame)
	if _, err := form.CreateFormFile(u.Field, u.Filename); err != nil {
		return err
	}
	split := frame.Len()
	if err := form.Close(); err != nil {
		return err
	}
	err := request.SetBody(retryablehttp.ReaderFunc(func() (io.Reader, error) {
		file, err := u.Open()
		if err != nil {
			return nil, err
		}
		return struct {
			io.Reader
			io.Closer
		}{io.MultiReader(bytes.NewReader(frame.Bytes()[:split]), file, bytes.NewReader(frame.Bytes()[split:])), file}, nil
	}))
	request.ContentLength = int64(frame.Len()) + u.Size
	request.Header.Set("Content-Type", form.FormDataContentType())
	return err
}

// Record is one JSON object or form at the wire's edge.
type Record map[string]any

// form spells the record as Fastly's classic endpoints read it.
func (r Record) form() url.Values {
	form := url.Values{}
	for name, value := range r {
		switch value := value.(type) {
		case bool:
			form.Set(name, map[bool]string{false: "0", true: "1"}[value])
		case []string:
			form[name+"[]"] = value
		case map[string]any:
			for member, values := range Record(value).form() {
				form[name+"["+member+"]"] = values
			}
		default:
			form.Set(name, fmt.Sprint(value))
		}
	}
	return form
}
