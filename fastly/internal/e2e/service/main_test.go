// Package service tests the service resources: their blocks, versions, domains, checks and failures.
// Read lifecycle_test.go first. It is a typical test.
package service

import (
	"testing"

	"terraform-provider-fastly/fastly/internal/acctest"
)

func TestMain(m *testing.M) { acctest.Main(m) }

// object is a JSON object, for a request's body or a state that a test writes itself.
type object = map[string]any
