package program

import "terraform-provider-fastly/fastly/internal/vcl/syntax"

// Service is all that Fastly makes one program of. The order of its lists does not matter.
type Service struct {
	// ID and Version are what req.service_id and req.vcl.version give. They are unknown until the service or its new version exists.
	ID      Source
	Version Number
	// Domains are the hosts that the service serves. One may start with "*.".
	Domains Names

	DefaultHost                 Source
	DefaultTTL, StaleIfErrorTTL Number
	StaleIfError, HTTP3         Flag
	// Products says which products are enabled, by their arguments in product_enablement, such as "ngwaf".
	Products map[string]Flag

	Files           []File
	Snippets        []Snippet
	Conditions      []Condition
	Backends        []Backend
	Directors       []Director
	Dictionaries    []Dictionary
	ACLs            []Object
	Headers         []HeaderRule
	RequestSettings []RequestSetting
	CacheSettings   []CacheSetting
	ResponseObjects []ResponseObject
	Gzips           []Gzip
	RateLimiters    []RateLimiter
	Endpoints       []Endpoint

	// These have the names as the configuration writes them, which is not always how VCL does.
	BackendNames, DirectorNames, DictionaryNames, ACLNames, EndpointNames Names
	// Code says whether Files and Snippets are all the VCL that the service has. With Open, the rest may declare anything.
	Code Completeness
	// MainUnknown is true if there may be a main file that Files lacks, or whose place among them is not known.
	MainUnknown bool
	// IgnoredKinds are the types of block, such as "snippet", of which ignore_objects leaves some to someone else.
	IgnoredKinds []string
}

// Source is one piece of the user's text.
type Source = syntax.Source

// Number is the value of a numeric argument.
type Number struct {
	Value              int
	Unknown, Sensitive bool
}

// Flag is the value of a boolean argument. Value is false while it is unknown.
type Flag struct{ Value, Unknown bool }

// Object identifies one block. A dynamic block whose for_each is unknown is one object, of which everything is unknown.
type Object struct {
	// Block is the block as messages name it, such as `backend "origin"`.
	Block string
	// Name is "" while NameUnknown is true.
	Name        string
	NameUnknown bool
}

// File is a file of custom VCL.
type File struct {
	Name string
	Main bool
	// MainUnknown is true if it is not known yet whether this is the main file.
	MainUnknown bool
	Source
}

// Snippet is a regular or a dynamic snippet.
type Snippet struct {
	// Type is "init", "none", or a built-in subroutine without its prefix, such as "recv". It is "" while it is unknown.
	Name, Type string
	Priority   int
	// OrderUnknown is true while the priority or the name is unknown.
	OrderUnknown bool
	// Dynamic is true if others may change the text. The text is checked, and may also declare anything that its type allows.
	Dynamic bool
	// Unseen is true for a dynamic snippet whose content is kept elsewhere. It may hold anything, and a run takes it as empty.
	// Whoever supplies the content sets Text and clears this.
	Unseen bool
	// Note says what is in doubt about content that was supplied. It is an assumption of each request that reaches the snippet.
	Note string
	Source
}

// Condition is a condition, named or inline. The Block of an inline one names the block in which it is written.
type Condition struct {
	// Name is what other blocks refer to. It is "" while it is unknown.
	Name string
	// Type is "REQUEST", "CACHE", "RESPONSE" or "PREFETCH".
	Type     Source
	Priority Number
	// Source is the statement.
	Source
}

// Backend is an origin server.
type Backend struct {
	Object
	// Condition is the name of a condition, as is every field of a block whose name ends in Condition.
	Condition                     Source
	Address, OverrideHost, Shield Source
	Port, Weight                  Number
	UseSSL, AutoLoadBalance       Flag
	// HealthCheck is the name of the health check that monitors the backend.
	HealthCheck Source
}

// Director is a group of backends.
type Director struct {
	Object
	// Backends has the names of the members, unless BackendsUnknown is true.
	Backends        []string
	BackendsUnknown bool
	// Type is 1 for random, 3 for hash and 4 for client.
	Type, Quorum, Retries Number
	Shield                Source
}

// Dictionary is a table whose items are kept outside the service. VCL reads those of a write-only one like any other.
type Dictionary struct {
	Object
}

// HeaderRule is a rule that Fastly turns into a set or an unset statement.
type HeaderRule struct {
	Object
	// Type is "request", "fetch", "cache" or "response". Action is "set", "append", "delete", "regex" or "regex_repeat".
	Type, Action                                        Source
	Destination, Value, Regex, Substitution             Source
	IgnoreIfSet                                         Flag
	Priority                                            Number
	RequestCondition, CacheCondition, ResponseCondition Source
}

// RequestSetting is a rule for how requests are handled.
type RequestSetting struct {
	Object
	Condition                           Source
	Action, XFF, DefaultHost, HashKeys  Source
	MaxStaleAge                         Number
	ForceMiss, ForceSSL, BypassBusyWait Flag
}

// CacheSetting is a rule for how responses are cached.
type CacheSetting struct {
	Object
	Condition, Action Source
	TTL, StaleTTL     Number
}

// ResponseObject is a synthetic response.
type ResponseObject struct {
	Object
	RequestCondition, CacheCondition Source
	Response
}

// Response is what a response object or a rate limiter sends.
type Response struct {
	Status                       Number
	Reason, ContentType, Content Source
}

// Gzip is a rule for which responses are compressed.
type Gzip struct {
	Object
	Condition Source
	// ContentTypes and Extensions are separated by spaces. An empty one stands for Fastly's default list.
	ContentTypes, Extensions Source
}

// RateLimiter is a limit on how fast one client may send requests.
type RateLimiter struct {
	Object
	// Action is "log_only", "response" or "response_object".
	Action Source
	// ClientKey and Methods are separated by commas.
	ClientKey, Methods Source
	// Limit is in requests per second, Window in seconds, and Penalty in minutes.
	Limit, Window, Penalty Number
	Response               Response
	// ResponseObject and Dictionary are the names of other blocks.
	ResponseObject, Dictionary Source
}

// Endpoint is a logging endpoint.
type Endpoint struct {
	Object
	Condition, Format, Placement Source
	FormatVersion                Number
	NameSensitive                bool
}

// Completeness says how much it means that a name is missing from a list.
type Completeness int

// The degrees of completeness, from the most to the least.
const (
	Complete         Completeness = iota // A missing name is an error.
	ProbablyComplete                     // A missing name is a warning, because someone may have added the object at Fastly.
	Open                                 // A missing name is not reported.
)

// Names are the names of a service's objects of one kind.
type Names struct {
	Declared     []string
	Completeness Completeness
	// Ignored has patterns, with * for any text, for the names of objects that exist and that someone else manages.
	Ignored []string
	// Removed has the names that this change takes away. Using one gets a warning even where a missing name is not reported.
	Removed []string
}
