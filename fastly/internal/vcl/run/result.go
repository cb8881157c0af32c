package run

import (
	"terraform-provider-fastly/fastly/internal/vcl/builtin"
	"terraform-provider-fastly/fastly/internal/vcl/syntax"
)

// Result is what became of a request.
type Result struct {
	Status int
	Reason string
	// Headers has the lines in order, with their names as they were written.
	Headers []Header
	Body    string
	// Backend is the last request to a backend, or nil if none was asked.
	Backend *BackendRequest
	// Cache is the subroutine that last followed vcl_hash: hit, miss or pass. It is empty if none did.
	Cache string
	// TTL is the number of seconds for which this request stored a response, or nil.
	TTL      *float64
	Restarts int
	Logs     []Log
	// Blocks are those that acted, once each and in order, such as `backend "api"`.
	Blocks []string
	// Assumptions has those that may have decided the response, and LogAssumptions those that only log lines rest on.
	Assumptions, LogAssumptions []string
	// Steps tells the story, if Options.Steps asks for it.
	Steps []Step
	// Lookups are those in dictionaries and ACLs, if Options.Steps asks for them.
	Lookups []builtin.Lookup
	// Stored describes the response that this request stored, if TTL is not nil.
	Stored Stored

	// Unknown has the fields that depend on what Terraform does not know yet. If that is All, UnknownBecause names the block.
	Unknown        Fields
	UnknownBecause string
	// Sensitive has the fields that hold something sensitive. A header and a log line also say so for themselves.
	Sensitive Fields
}

// Stored says which requests find a stored response, and for how many seconds after its TTL.
type Stored struct {
	// Key may hold secrets.
	Key                                string
	StaleIfError, StaleWhileRevalidate float64
}

// Log is a line that VCL logged.
type Log struct {
	// Endpoint is empty for a line that names none, which Fastly sends nowhere. Line is then the whole text.
	Endpoint string
	Line     Text
}

// Fields is a set of the fields of a Result.
type Fields uint16

// These are the fields of a Result as users see them, in the order in which they are printed.
const (
	Status Fields = 1 << iota
	Reason
	Headers
	Body
	Backend
	BackendMethod
	BackendURL
	BackendHeaders
	Cache
	TTL
	Restarts
	Logs
	Blocks
	Assumptions
	All = Assumptions<<1 - 1
)

// Has reports whether the set has all of some fields.
func (f Fields) Has(fields Fields) bool { return f&fields == fields }

// StepKind says what a Step is.
type StepKind uint8

// The kinds of step.
const (
	// Entered starts a built-in subroutine.
	Entered StepKind = iota
	// Matched is a condition that was true, or a case of a switch. Conditions that Fastly generates for no block are left out.
	Matched
	// Acted is a statement that did something. Text says what, as in "set req.http.A", "error 404", "return(pass)" or "log".
	// Code that Fastly generates for no block is included, with an empty Place.
	Acted
	// Left ends a built-in subroutine. Text is its action.
	Left
	// Event is what Fastly did between two subroutines. Text is a sentence, such as "The cache has no object for this key."
	Event
)

// Step is one thing that happened to a request.
type Step struct {
	Kind       StepKind
	Subroutine builtin.Scope
	// Place is set for Matched and Acted.
	Place syntax.Place
	// Text holds no value of the service's. If Place.Source is sensitive, the names in it are too.
	Text string
	// Value is what a statement assigned, logged or sent, or nil.
	Value *Text
	// Type is that of Value.
	Type builtin.Type
}

// Error is why a statement stopped a run.
type Error struct {
	Where  string
	Reason error
	// Sensitive is true if the statement has sensitive text, which Reason may quote.
	Sensitive bool
}

func (e *Error) Error() string { return e.Where + ": " + e.Reason.Error() }

func (e *Error) Unwrap() error { return e.Reason }
