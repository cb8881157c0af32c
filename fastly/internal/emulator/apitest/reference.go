package apitest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest/testenv"
)

// ReferencePath returns a path in the folder of facts about the API. It skips the test if there is no such folder.
func ReferencePath(t *testing.T, elements ...string) string {
	root := testenv.ReferenceDir(t)
	return filepath.Join(root, "fastly-api", filepath.Join(elements...))
}

// ReadJSON decodes a file.
func ReadJSON[T any](t *testing.T, path string) (decoded T) {
	raw, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(raw, &decoded), path)
	return decoded
}

// PublishedObject is one type of API object, as endpoints.json describes it.
type PublishedObject struct {
	Collection string
	Recordings []string
	Operations []struct{ Method, Path string }
	Fields     map[string]PublishedField
}

// PublishedField is one field of a PublishedObject.
type PublishedField map[string]any

// DefaultValue prefers the recorded default to the documented one, as the legend of endpoints.json says to.
func (f PublishedField) DefaultValue() (any, bool) {
	if value, recorded := f["recorded_default"]; recorded {
		return value, true
	}
	value, listed := f["default"]
	return value, listed
}

// LoadReference returns the objects of endpoints.json, by name.
func LoadReference(t *testing.T) map[string]PublishedObject {
	return ReadJSON[struct{ Objects map[string]PublishedObject }](t, ReferencePath(t, "endpoints.json")).Objects
}
