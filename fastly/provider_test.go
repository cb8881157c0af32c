package fastly_test

import (
	"testing"

	"terraform-provider-fastly/fastly/internal/acctest"
)

func TestProviderLoads(t *testing.T) {
	w := acctest.New(t)
	w.Apply(`resource "terraform_data" "x" {}`)
	w.UseBinary()
	w.Settled()
	w.Needs("1.0.0")
}
