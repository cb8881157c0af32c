package catalog

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPasswordsInURLsAreFound(t *testing.T) {
	for text, hidden := range map[string]string{
		"https://user:pw@example.com/a":             "https://[secret]@example.com/a",
		"HTTPS://user:p/w#?@x@example.com":          "HTTPS://[secret]@example.com",
		"https://token@example.com":                 "https://[secret]@example.com",
		`set x = "http://u:pw@example.com";`:        `set x = "http://[secret]@example.com";`,
		"https://example.com/?a=1&Password=pw&b=2":  "https://example.com/?a=1&Password=[secret]&b=2",
		"https://example.com/in?access_token=pw":    "https://example.com/in?access_token=[secret]",
		"https://example.com:8443/logs?format=json": "",
		"https://example.com/@team":                 "",
		`{"u":"https://h:1","@timestamp":"%t"}`:     "",
		"ask ops@example.com":                       "",
	} {
		assert.Equal(t, hidden != "", endpointURL.HoldsSecret(Value{Text: text}), text)
		if hidden == "" {
			hidden = text
		}
		assert.Equal(t, hidden, HideURLPasswords(text))
	}
	assert.True(t, endpointURL.HoldsSecret(Value{Text: "user:pw@example.com"}))
}
