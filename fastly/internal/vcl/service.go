package vcl

// Source is one piece of the user's text.
type Source struct {
	// Block and Argument say where the text is, such as `snippet "redirects"` and "content". For a file, Block is its path.
	Block, Argument string
	Text            string
	// Unknown is true if the text is not known yet. It may then hold anything that its place allows.
	Unknown bool
}

// Service is all that Fastly makes one program of.
type Service struct {
	Files      []File
	Snippets   []Snippet
	Conditions []Condition
	Headers    []HeaderRule
	// LogFormats are the formats of the logging endpoints for which Fastly generates a log statement.
	LogFormats []Source

	// These have the names as the configuration writes them, which is not always how VCL does.
	Backends, Directors, Dictionaries, ACLs, LoggingEndpoints Names
	// Code says whether Files and Snippets are all the VCL that the service has. With Open, the rest may declare anything.
	Code Completeness
	// MainUnknown is true if there may be a main file that Files lacks, or whose place among them is not known.
	MainUnknown bool
}

// File is a file of custom VCL.
type File struct {
	Name string
	Main bool
	Source
}

// Snippet is a regular or a dynamic snippet.
type Snippet struct {
	// Type is "init", "none", or a built-in subroutine without its prefix, such as "recv".
	Name, Type string
	Priority   int
	// Dynamic is true if others may change the text. The text is checked, and may also declare anything that its type allows.
	Dynamic bool
	Source
}

// Condition is the statement of a condition.
type Condition struct {
	// UsedIn has the built-in subroutines in which Fastly evaluates it, such as "recv". With none, it gets only warnings about its syntax.
	UsedIn []string
	Source
}

// HeaderRule is a rule that Fastly turns into a set or an unset statement.
type HeaderRule struct {
	// Type is "request", "fetch", "cache" or "response". Action is "set", "append", "delete", "regex" or "regex_repeat".
	Type, Action       string
	Destination, Value Source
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
