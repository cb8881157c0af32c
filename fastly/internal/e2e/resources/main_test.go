// Package resources tests what is particular to each ordinary resource, by area of Fastly's API.
// What they all have in common is tested in package lifecycle.
package resources

import (
	"testing"

	"terraform-provider-fastly/fastly/internal/acctest"
)

func TestMain(m *testing.M) { acctest.Main(m) }

// object is a JSON object, for a request's body or a state that a test writes itself.
type object = map[string]any

// table has the values that are live, or that a configuration declares, by key.
type table = map[string]string
