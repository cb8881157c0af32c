package report

import "terraform-provider-fastly/fastly/internal/service/model"

// This file has the model that the renderers share. It holds only what may be shown, so no renderer can leak a secret.
// Policy checks read it as JSON, which the review guide documents, so keys and enumerated values must not change.
// In every sentence, text that comes from a user is in Go's quotes. The Markdown renderer relies on that.

// Report is the output of the summary or the diff subcommand.
type Report struct {
	Title     string     `json:"title"`
	Dangers   []Danger   `json:"dangers"`
	Resources []Resource `json:"resources"`
	Notes     []string   `json:"notes"`
	// Gate is nil without --fail-on.
	Gate *Gate `json:"gate,omitempty"`
	// Visitors is nil without --requests.
	Visitors *Visitors `json:"visitors,omitempty"`
}

// Danger is something that a reviewer should see first.
type Danger struct {
	Type    DangerType `json:"type"`
	Address string     `json:"address"`
	Message string     `json:"message"`
}

// Resource is one resource of a plan, or the pair of versions that diff compares.
type Resource struct {
	Address string `json:"address"`
	Type    string `json:"type,omitempty"`
	// Action is create, update, replace, delete, forget, no-op or Compared.
	Action          string `json:"action"`
	PreviousAddress string `json:"previous_address,omitempty"`
	Imported        bool   `json:"imported,omitempty"`
	Deposed         bool   `json:"deposed,omitempty"`
	// Detailed is false if Changes is empty only because the command does not read this type of resource.
	Detailed bool `json:"detailed"`
	// StateOnly is true if the apply is sure to write nothing to Fastly for this resource.
	StateOnly bool     `json:"state_only"`
	Outcome   string   `json:"outcome"`
	Version   *Version `json:"version,omitempty"`
	Notes     []string `json:"notes,omitempty"`
	// Command is a diff command, which shows what the report cannot.
	Command string   `json:"command,omitempty"`
	Changes []Change `json:"changes"`
}

const commandIntroduction = "To compare the versions, run:"

// Compared is the Action of the one Resource in the report of diff.
const Compared = "compare"

// Version says what an apply does with a service's versions.
type Version struct {
	New       bool `json:"new"`
	Activated bool `json:"activated"`
	Staged    bool `json:"staged"`
	// Unknown is true if arguments that decide the above are not known until apply. Each is then true if it may happen.
	Unknown bool `json:"unknown"`
}

// Change is the difference in one object, item or entry.
type Change struct {
	Action Action `json:"action"`
	Kind   string `json:"kind"`
	// Name is empty if the kind has no names, or if the name is hidden or unknown. Label says which.
	Name          string  `json:"name,omitempty"`
	Label         string  `json:"label"`
	UndoesOutside bool    `json:"undoes_outside_change,omitempty"`
	Fields        []Field `json:"fields"`
	// HidesUnmarkedText is true if the name or a field is hidden because it may have come from Fastly, and HidesUnproved if because it may be marked.
	HidesUnmarkedText, HidesUnproved bool `json:"-"`

	digest string // It tells apart changes that look the same, and is never shown.
}

// Action is what a Change does.
type Action string

// These are the actions.
const (
	Create    Action = "create"
	Update    Action = "update"
	Recreate  Action = "recreate"
	Delete    Action = "delete"
	Undecided Action = "unknown"
)

var actions = map[model.Action]Action{
	model.Create: Create, model.Update: Update, model.Recreate: Recreate, model.Delete: Delete, model.Undecided: Undecided,
}

// Field is the difference in one attribute.
type Field struct {
	Name string `json:"name"`
	// Before and After are each a string, an int, a bool or a []string. They are nil if there is no value to show.
	Before        any    `json:"before,omitempty"`
	After         any    `json:"after,omitempty"`
	Hidden        Hidden `json:"hidden,omitempty"`
	Unknown       bool   `json:"unknown,omitempty"`
	Immediate     bool   `json:"immediate,omitempty"`
	UndoesOutside bool   `json:"undoes_outside_change,omitempty"`
	// Lines and Diff take the place of the values for VCL, and for other text that has several lines.
	Lines *LineCounts `json:"lines,omitempty"`
	Diff  []string    `json:"diff,omitempty"`

	isProduct bool // The values are written as on and off.
}

// Hidden is the reason why a Field lacks values, or is empty.
type Hidden string

// These are the reasons.
const (
	Sensitive Hidden = "sensitive"
	// PossiblySensitive is for text that may have come from Fastly, where nothing marks a secret, and for a value that may be marked.
	PossiblySensitive Hidden = "possibly_sensitive"
	// OldText is PossiblySensitive for the old value alone, so the Field still has the new one.
	OldText    Hidden = "old_text"
	credential Hidden = "credential"
)

// LineCounts counts the lines of a diff.
type LineCounts struct {
	Added   int `json:"added"`
	Removed int `json:"removed"`
}
