package resourcetest

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/stretchr/testify/require"
)

// Result is what a command would print.
type Result struct {
	// Errors and Warnings have the summary and the detail of each diagnostic.
	Errors, Warnings string
	// Planned is the plan of the last resource, or what a data source has read.
	Planned Value
	// Changes and Replaces say whether the plan changes any resource, and whether it replaces one.
	Changes, Replaces bool
	// Applied is true if the plan was accepted and the apply started.
	Applied bool

	t *testing.T
}

// add reports whether there has been no error so far.
func (r *Result) add(diagnostics []*tfprotov5.Diagnostic) bool {
	for _, d := range diagnostics {
		text := d.Summary + ": " + d.Detail + "\n"
		if d.Severity == tfprotov5.DiagnosticSeverityError {
			r.Errors += text
		} else {
			r.Warnings += text
		}
	}
	return r.Errors == ""
}

// OK stops the test if there was an error.
func (r *Result) OK() *Result {
	r.t.Helper()
	return r.Fails("")
}

// Fails stops the test unless an error has the text. For a table's sake, an empty text asks for no error.
func (r *Result) Fails(text string) *Result {
	r.t.Helper()
	if text == "" {
		require.Empty(r.t, r.Errors)
	}
	require.Contains(r.t, r.Errors, text)
	return r
}

// Refused is Fails for an error that has to come from the plan, before anything is written.
func (r *Result) Refused(text string) *Result {
	r.t.Helper()
	require.False(r.t, text != "" && r.Applied, "The plan was accepted. The apply's errors: %s", r.Errors)
	return r.Fails(text)
}

// Warns stops the test unless a warning has the text. An empty text asks for no warning.
func (r *Result) Warns(text string) *Result {
	r.t.Helper()
	if text == "" {
		require.Empty(r.t, r.Warnings)
	}
	require.Contains(r.t, r.Warnings, text)
	return r
}

// Hides stops the test if any diagnostic has one of the texts.
func (r *Result) Hides(texts ...string) *Result {
	r.t.Helper()
	for _, text := range texts {
		require.NotContains(r.t, r.Errors+r.Warnings, text)
	}
	return r
}
