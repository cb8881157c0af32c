package affected

import (
	"encoding/json"
	"fmt"
	"os"

	tfjson "github.com/hashicorp/terraform-json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// HowToSaveAPlan tells a user how to make the file that InPlanFile reads.
const HowToSaveAPlan = "run terraform plan -out=tfplan, then terraform show -json tfplan > plan.json"

// readPlan reads a plan that was saved as JSON.
func readPlan(path string) (*tfjson.Plan, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%w: to save a plan, %s", err, HowToSaveAPlan)
	}
	return DecodePlan(path, AsUTF8(content))
}

// DecodePlan decodes the JSON of a plan. Its errors name the path and never quote the content, because a plan holds secrets.
func DecodePlan(path string, content []byte) (*tfjson.Plan, error) {
	// The JSON of a state decodes without an error too, so only the planned values show that this is a plan.
	var plan tfjson.Plan
	if json.Unmarshal(content, &plan) != nil || plan.PlannedValues == nil {
		return nil, fmt.Errorf("%q is not a Terraform plan in JSON format: %s", path, HowToSaveAPlan)
	}
	// tfjson.Plan has no field for "errored", so it is decoded separately.
	var outcome struct{ Errored bool }
	if json.Unmarshal(content, &outcome) != nil || outcome.Errored {
		return nil, fmt.Errorf("%q is a plan that failed, so its list of changes is incomplete: fix the errors and plan again", path)
	}
	return &plan, nil
}

// AsUTF8 honours a byte order mark, because Windows PowerShell writes redirected output as UTF-16. Content that cannot be
// converted is returned as it is, for its parser to refuse.
func AsUTF8(content []byte) []byte {
	converted, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return content
	}
	return converted
}
