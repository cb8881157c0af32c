package catalog

import (
	"slices"
	"strings"
)

// IsIdentifier reports whether an argument's name says that it holds IDs, names or host names, which are no place for a secret.
func IsIdentifier(argument string) bool {
	switch argument[strings.LastIndexByte(argument, '_')+1:] {
	case "id", "ids", "host", "domain", "domains", "fqdn", "address", "login", "region", "signal", "field", "metric", "metrics", "buckets", "origins":
		return true
	}
	return strings.HasSuffix(strings.TrimSuffix(argument, "s"), "name") || strings.HasSuffix("_"+argument, "_applies_to")
}

// IsFreeText reports whether the field holds text in which someone may have put a secret.
func (f *Field) IsFreeText() bool {
	return f.Type != Number && f.Type != Bool && f.Allowed == nil && f.RefersTo == "" && f.Name != Shield && !IsIdentifier(f.Name)
}

var tlsVersions = []string{"1.0", "1.1", "1.2", "1.3"}

// IsChoice reports whether a value is one of a fixed few, and so cannot hold a secret. Fastly has the list of shields and of TLS versions.
func (f *Field) IsChoice(value Value) bool {
	if f.Type == Bool || f.Name == Shield {
		return true
	}
	text := f.Format(value)
	return slices.Contains(f.Allowed, text) || strings.HasSuffix(f.Name, "_tls_version") && slices.Contains(tlsVersions, text)
}
