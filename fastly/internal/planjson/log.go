package planjson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-fastly/fastly/internal/input"
)

// LoggedError is an error in the output of terraform plan -json. It leaves out the snippet, which has source code and values.
type LoggedError struct {
	Severity, Summary, Detail, Address string
	Range                              *tfjson.Range
}

// messageStart is how Terraform and OpenTofu start each message.
var messageStart = []byte(`{"@level"`)

// ReadLog returns the errors in the output of terraform plan -json. It skips other lines, such as a wrapper's or those of standard error.
// It refuses a log that has neither an error nor the counts of the changes, as when Terraform was killed.
func ReadLog(path string, standardInput io.Reader) (logged []LoggedError, err error) {
	const howToSave = "run terraform plan -json -out=tfplan > plan.log"
	name, content, err := input.PlanLog.ReadText(path, standardInput)
	if err != nil {
		return nil, input.Advise(err, "to save a plan's log, "+howToSave)
	}
	hasCounts, isCutOff := false, false
	for line := range bytes.Lines(content) {
		if !bytes.HasPrefix(line, messageStart) && !bytes.HasPrefix(messageStart, line) {
			continue
		}
		var message struct {
			Type       string
			Diagnostic LoggedError
		}
		isCutOff = json.Unmarshal(line, &message) != nil || isCutOff
		hasCounts = hasCounts || message.Type == "change_summary"
		if message.Diagnostic.Severity == "error" {
			logged = append(logged, message.Diagnostic)
		}
	}
	// A plan that fails may log its counts too, and logs its errors last. So a message that is cut off may have been the only error.
	if logged == nil && (!hasCounts || isCutOff) {
		return nil, fmt.Errorf("%q is not the whole output of terraform plan -json, because it does not show how the plan ended: %s", name, howToSave)
	}
	return logged, nil
}
