package report

import (
	"encoding/json"
	"io"
)

// formatVersion is raised only if a key of the JSON goes or changes its meaning.
const formatVersion = 1

// WriteJSON renders a report for policy checks. Its lists are never null, so that a check can iterate over them.
func (r Report) WriteJSON(output io.Writer) error {
	r.Dangers, r.Resources, r.Notes = append([]Danger{}, r.Dangers...), append([]Resource{}, r.Resources...), append([]string{}, r.Notes...)
	for i := range r.Resources {
		r.Resources[i].Changes = append([]Change{}, r.Resources[i].Changes...)
	}
	return WriteJSON(output, struct {
		FormatVersion int `json:"format_version"`
		Report
	}{formatVersion, r})
}

// WriteJSON writes the output of any subcommand's --json.
func WriteJSON(output io.Writer, value any) error {
	encoder := json.NewEncoder(output)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
