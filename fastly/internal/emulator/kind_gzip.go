package emulator

import "strings"

// There are no recordings of gzip, so the types of its fields are modelled on those of cache settings.
var gzipKind = &kind{
	path: "gzip", modelName: "Gzip", namespace: "gzip", vclOnly: true, versionAsString: true,
	details:   detailsLayout{key: "gzips", neverRecorded: true},
	fields:    schema{nameField, text("content_types"), text("extensions"), conditionField("cache").withDefault("")},
	normalize: []func(*objectWrite) error{fillEmptyGzipLists},
}

var defaultGzipLists = fieldValues{
	"extensions": "css js html eot ico otf ttf json",
	"content_types": "text/html application/x-javascript text/css application/javascript text/javascript application/json " +
		"application/vnd.ms-fontobject application/x-font-opentype application/x-font-truetype application/x-font-ttf application/xml " +
		"font/eot font/opentype font/otf image/svg+xml image/vnd.microsoft.icon text/plain text/xml",
}

// fillEmptyGzipLists gives a new object the default for each list that is empty. An update that empties a list
// leaves it empty, and the list then matches nothing.
func fillEmptyGzipLists(w *objectWrite) error {
	for name, defaultList := range defaultGzipLists {
		if w.prior == nil && strings.TrimSpace(w.next.values[name]) == "" {
			w.next.values[name] = defaultList
		}
	}
	return nil
}
