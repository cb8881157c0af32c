// Package pinned tests what works on a version that the configuration names by number:
// the pinned resources, the version actions and the data source. It also tests the listing of services.
package pinned

import (
	"testing"

	"terraform-provider-fastly/fastly/internal/acctest"
)

func TestMain(m *testing.M) { acctest.Main(m) }
