package catalog

import (
	"regexp"
	"slices"
	"strings"
)

// These are patterns rather than calls to url.Parse, because a URL may be part of a longer text, and people leave characters
// such as / and # in a password unescaped. A user name alone counts too, because it is often a token.
var (
	urlUserInfo      = regexp.MustCompile(`(://)(?:[^\s"/?#]*:[^\s"]*|[^\s"/?#]+)(@)`)
	urlQueryPassword = regexp.MustCompile(`(?i)([?&](?:\w+[_-])?(?:password|passwd|pwd|token|secret|api_?key)=)[^\s"&#]+`)
	urlInText        = regexp.MustCompile(`://[^\s"]+`)
)

// HideURLPasswords returns text with "[secret]" in place of the credentials in any URL that it has.
func HideURLPasswords(text string) string {
	if !strings.Contains(text, "://") {
		return text // Even with no match, the pattern would copy the text twice.
	}
	return urlInText.ReplaceAllStringFunc(text, func(address string) string {
		return urlQueryPassword.ReplaceAllString(urlUserInfo.ReplaceAllString(address, "${1}[secret]${2}"), "${1}[secret]")
	})
}

// HoldsSecret reports whether a value must never be printed or exported: the field is a secret, or the value has a URL with a
// password in it. It is false of VCL, which is kept whole, and of names, by which objects are told apart.
func (f *Field) HoldsSecret(value Value) bool {
	if f.IsSecret() || f.IsVCL || f.Name == NameField || f.RefersTo != "" {
		return f.IsSecret()
	}
	texts := append([]string{value.Text}, value.List...)
	if f.Name == endpointURL.Name && !urlInText.MatchString(value.Text) {
		texts = append(texts, "://"+value.Text) // The URL of a logging endpoint may lack its scheme.
	}
	return slices.ContainsFunc(texts, func(text string) bool { return HideURLPasswords(text) != text })
}
