// Package planjson reads the output of terraform show -json, for the subcommands that take a saved plan.
//
// Read plan.go first. document.go decodes the outline, tree.go a value when it is needed, and value.go reads that with its marks.
// limit.go bounds the blocks of a service, and resources.go gives the engine's view of a resource.
// outcome.go lists the resources that a plan or a state leaves, and config.go follows the references in a plan's configuration.
// marks.go decides which values are sensitive in a set that Terraform marks as a whole, and unmarked.go finds those that are proved not to be.
package planjson

import (
	"fmt"
	"io"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-fastly/fastly/internal/input"
)

// HowToSave tells a user how to make the file that Read reads.
const HowToSave = "run terraform plan -out=tfplan, then terraform show -json tfplan > plan.json"

// Read reads a plan that was saved as JSON.
func Read(path string, standardInput io.Reader) (*Document, error) {
	name, content, err := input.Plan.ReadText(path, standardInput)
	if err != nil {
		return nil, input.Advise(err, "to save a plan, "+HowToSave)
	}
	return Decode(name, content)
}

// Decode decodes the JSON of a plan that succeeded. Its errors name the file and never quote the content, because a plan holds secrets.
func Decode(name string, content []byte) (*Document, error) {
	plan, failed, err := DecodeEvenIfFailed(name, content)
	if failed {
		return nil, FailedError(name)
	}
	return plan, err
}

// FailedError is the error of a command that needs a whole plan.
func FailedError(name string) error {
	return fmt.Errorf("%q is a plan that failed, so its list of changes is incomplete: fix the errors and plan again", name)
}

// DecodeEvenIfFailed is Decode for a plan that may have stopped at an error, and then has only the changes planned until then.
func DecodeEvenIfFailed(name string, content []byte) (_ *Document, failed bool, _ error) {
	plan, ok := DecodeDocument(content)
	if !ok || !plan.IsPlan() || !plan.HasKnownFormat() {
		return nil, false, fmt.Errorf("%q is not the whole output of terraform show -json for a saved plan: %s", name, HowToSave)
	}
	if err := plan.CheckBlocks(name); err != nil {
		return nil, false, err
	}
	return plan, plan.Errored, nil
}

// Managed returns a plan's changes, or its drift, without the data sources and the entries that hold no change.
func Managed(resources []*ResourceChange) (managed []*ResourceChange) {
	for _, resource := range resources {
		if resource != nil && resource.Change != nil && resource.Mode == tfjson.ManagedResourceMode {
			managed = append(managed, resource)
		}
	}
	return managed
}
