// Package bench has the benchmarks that make bench runs. Read bench_test.go first.
package bench

import (
	"testing"

	"terraform-provider-fastly/fastly/internal/acctest"
)

func TestMain(m *testing.M) { acctest.Main(m) }
