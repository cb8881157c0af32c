// Package contents tests what changes at once, outside any version: items, entries, dynamic snippet content, stores and purges.
package contents

import (
	"testing"

	"terraform-provider-fastly/fastly/internal/acctest"
)

func TestMain(m *testing.M) { acctest.Main(m) }

// object is a JSON object, for a request's body or a state that a test writes itself.
type object = map[string]any

// table has the values that are live, or that a configuration declares, by key.
type table = map[string]string
