package acctest

import "fmt"

// ImportsOnly is how a plan counts one import that changes nothing.
const ImportsOnly = "1 to import, 0 to add, 0 to change, 0 to destroy"

// GenerateConfig has Terraform write the configuration of an existing object into a new workspace.
func GenerateConfig(w *Workspace, address, id string) (*Workspace, Result) {
	adopter := w.Sibling()
	adopter.Config(fmt.Sprintf("import {\nto = %s\nid = %q\n}", address, id))
	return adopter, adopter.Run("plan", "-generate-config-out=generated.tf")
}
