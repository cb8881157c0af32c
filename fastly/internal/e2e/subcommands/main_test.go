// Package subcommands tests the built binary's subcommands, and the configuration that export and Terraform write for an import.
package subcommands

import (
	"testing"

	"terraform-provider-fastly/fastly/internal/acctest"
)

func TestMain(m *testing.M) { acctest.Main(m) }

// object is a JSON object, for a request's body or a state that a test writes itself.
type object = map[string]any
