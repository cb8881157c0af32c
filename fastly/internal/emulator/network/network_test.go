package network_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/emulator/apitest"
)

func TestThereAreAtLeastTenIPv4Ranges(t *testing.T) {
	ranges := apitest.Decode[struct{ Addresses []string }](apitest.NewClient(t, emulator.Options{}).Get("/public-ip-list"))
	assert.GreaterOrEqual(t, len(ranges.Addresses), 10)
}
