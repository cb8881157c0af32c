package emulator

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestThereAreAtLeastTenIPv4Ranges(t *testing.T) {
	ranges := decode[struct{ Addresses []string }](newClient(t, Options{}).get("/public-ip-list"))
	assert.GreaterOrEqual(t, len(ranges.Addresses), 10)
}
