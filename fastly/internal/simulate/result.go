package simulate

import (
	"strings"

	"terraform-provider-fastly/fastly/internal/vcl/run"
)

// Result is what became of a request. Text that is empty stands for null in Backend, BackendMethod, BackendURL and Cache.
type Result struct {
	Status int
	Reason string
	// Headers are by their lower-case names. The lines of a header that has several are joined with a comma and a space.
	Headers map[string]string
	Body    string
	// Backend is the name of the block that was asked last, and the next three fields describe that request.
	Backend, BackendMethod, BackendURL string
	BackendHeaders                     map[string]string
	// Cache is hit, miss or pass.
	Cache string
	// TTL is the number of seconds for which the response was stored, or nil.
	TTL      *float64
	Restarts int
	Logs     []Log
	// Blocks are those that acted, in order.
	Blocks []string
	// Assumptions has those that may have decided the response, and LogAssumptions those that only log lines rest on.
	Assumptions, LogAssumptions []string

	// Unknown has the fields that depend on a value that Terraform does not know yet. UnknownBecause names it if that is All.
	Unknown        Fields
	UnknownBecause string

	// URL is that of the request, with the scheme and the host that the service saw.
	URL Text
	// Detail has the steps, the lines of the headers, and what is sensitive.
	Detail *run.Result

	hidesSensitive bool
	secrets        secrets
	// hostIsForeign is true if the request is for none of the service's domains.
	hostIsForeign bool
}

// Log is a line that was sent to a logging endpoint.
type Log struct {
	Endpoint string `json:"endpoint"`
	Line     string `json:"line"`
}

// Fields is a set of the fields of a Result.
type Fields = run.Fields

// These are the fields of a Result, in the order in which they are printed.
const (
	Status         = run.Status
	Reason         = run.Reason
	Headers        = run.Headers
	Body           = run.Body
	Backend        = run.Backend
	BackendMethod  = run.BackendMethod
	BackendURL     = run.BackendURL
	BackendHeaders = run.BackendHeaders
	Cache          = run.Cache
	TTL            = run.TTL
	Restarts       = run.Restarts
	Logs           = run.Logs
	Blocks         = run.Blocks
	Assumptions    = run.Assumptions
	All            = run.All
)

// Hidden and NotKnown are printed in place of a value that is sensitive, and of one that is unknown.
const (
	Hidden   = "(sensitive)"
	NotKnown = "(unknown)"
)

// Shown returns what may be printed of some text.
func Shown(text Text, showSensitive bool) string {
	switch {
	case text.Unknown:
		return NotKnown
	case text.Sensitive && !showSensitive:
		return Hidden
	}
	return text.Value
}

func resultOf(detail *run.Result, showSensitive bool, secret secrets) *Result {
	if detail.Backend != nil && secret.backends[detail.Backend.Backend] {
		detail.Sensitive |= Backend
	}
	field := func(field Fields, value string) string {
		return Shown(Text{Value: value, Sensitive: detail.Sensitive.Has(field)}, showSensitive)
	}
	result := &Result{
		Status: detail.Status, Reason: field(Reason, detail.Reason), Body: field(Body, detail.Body),
		Cache: detail.Cache, TTL: detail.TTL, Restarts: detail.Restarts, Blocks: detail.Blocks,
		Assumptions: detail.Assumptions, LogAssumptions: detail.LogAssumptions, Unknown: detail.Unknown, UnknownBecause: detail.UnknownBecause, Detail: detail,
		hidesSensitive: !showSensitive, secrets: secret,
	}
	result.Headers = result.headerMap(detail.Headers)
	if sent := detail.Backend; sent != nil {
		result.Backend, result.BackendMethod, result.BackendURL = sent.Backend, Shown(sent.Method, showSensitive), Shown(sent.URL, showSensitive)
		result.BackendHeaders = result.headerMap(sent.Headers)
	}
	for _, log := range detail.Logs {
		endpoint := Text{Value: log.Endpoint, Sensitive: log.Line.Sensitive && log.Endpoint != "" && !secret.plainEndpoints[log.Endpoint]}
		result.Logs = append(result.Logs, Log{Shown(endpoint, showSensitive), Shown(log.Line, showSensitive)})
	}
	return result
}

func (r *Result) headerMap(lines []Header) map[string]string {
	headers := make(map[string]string, len(lines))
	for _, line := range lines {
		name, value := strings.ToLower(r.ShownName(line)), Shown(line.Text, !r.hidesSensitive)
		if earlier, has := headers[name]; has {
			value = earlier + ", " + value
		}
		headers[name] = value
	}
	return headers
}

// CacheKey is the UnknownBecause of a request that may or may not have the key of an earlier one.
const CacheKey = run.CacheKey
