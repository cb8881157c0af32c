package wire

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNoErrorQuotesTheBody(t *testing.T) {
	for body, want := range map[string]string{
		" null ":               "it is empty",
		`{"Port": secret`:      "it is not JSON, or is cut off",
		`{"Port": 1234.5}`:     "JSON value Port has the wrong type",
		`{"Expiry": "secret"}`: "it has a malformed timestamp",
	} {
		var out struct {
			Port   int
			Expiry time.Time
		}
		assert.EqualError(t, Decode([]byte(body), &out), want, body)
	}
}

func TestANumberKeepsAllOfItsDigits(t *testing.T) {
	var out any
	require.NoError(t, Recode(uint64(12345678901234567890), &out))
	assert.Equal(t, json.Number("12345678901234567890"), out)
}
