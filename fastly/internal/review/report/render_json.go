package report

import (
	"bufio"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// formatVersion is raised only if a key of the JSON goes or changes its meaning.
const formatVersion = 1

// WriteJSON renders a report for policy checks. Its lists are never null, so that a check can iterate over them.
func (r Report) WriteJSON(output io.Writer) error {
	r.Dangers, r.Resources, r.Notes = append([]Danger{}, r.Dangers...), append([]Resource{}, r.Resources...), append([]string{}, r.Notes...)
	for i := range r.Resources {
		if r.Resources[i].Changes == nil {
			r.Resources[i].Changes = []Change{}
		}
	}
	return WriteJSON(output, struct {
		FormatVersion int `json:"format_version"`
		Report
	}{formatVersion, r})
}

// WriteJSON writes the output of any subcommand's --json.
func WriteJSON(output io.Writer, value any) error {
	// Unlike encoding/json, this writes as it goes, and does not hold the whole text twice.
	buffered := bufio.NewWriterSize(output, 64<<10)
	if err := json.MarshalWrite(buffered, value, jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false), jsontext.WithIndent("  ")); err != nil {
		return err
	}
	_ = buffered.WriteByte('\n') // Flush reports its error.
	return buffered.Flush()
}
