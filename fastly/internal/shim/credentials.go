package shim

import (
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// CarriesCredentials is true of the arguments that are not credentials by name, but with which Fastly signs in to an origin or
// a logging endpoint. A generated configuration never has their text, whatever it says.
func CarriesCredentials(kind *catalog.Kind, field *catalog.Field, object catalog.Object) bool {
	value := object[field.Name]
	switch {
	case value.Empty():
		return false
	case kind.Name == "healthcheck":
		return field.Name == "headers" || field.Name == "path" && strings.Contains(value.Text, "?")
	case kind.Name == catalog.Header || kind.Name == catalog.OrderedHeader:
		// A response's headers go to every client, and a source with no string in it only names variables.
		isLiteral := field.Name == "substitution" || field.Name == "source" && strings.Contains(value.Text, `"`)
		return isLiteral && (object["type"].Text == "request" || object["type"].Text == "fetch")
	}
	return strings.HasPrefix(kind.Name, "logging_") && field.Name == "url"
}

// withholdCredentials leaves a placeholder, which a plan refuses. With a blank, the first apply would clear the argument.
func withholdCredentials(kinds catalog.Kinds, blocks map[string][]catalog.Object) {
	const text = PlaceholderPrefix + "fill this in)"
	for _, kind := range kinds {
		for _, object := range blocks[kind.Name] {
			for i := range kind.Fields {
				field := &kind.Fields[i]
				switch value := object[field.Name]; {
				case field.IsSecret() || !field.HoldsSecret(value) && !CarriesCredentials(kind, field, object):
				case field.Type == catalog.Text:
					object[field.Name] = catalog.Value{Text: text}
				default:
					object[field.Name] = catalog.Value{List: []string{text}}
				}
			}
		}
	}
}
