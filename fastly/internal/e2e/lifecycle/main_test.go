// Package lifecycle takes resources from create to destroy, and opens the state that an earlier release or the official provider wrote.
// Read lifecycle_bulk_test.go first.
package lifecycle

import (
	"testing"

	"terraform-provider-fastly/fastly/internal/acctest"
)

func TestMain(m *testing.M) { acctest.Main(m) }

// object is a JSON object, for a request's body or a state that a test writes itself.
type object = map[string]any
