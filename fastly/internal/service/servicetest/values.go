// Package servicetest has what the tests of the engine's packages share: short ways to write values, and an emulated account.
package servicetest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// Object makes an object from pairs of a field and its value, which is text, a number, a flag, a list, a block or a catalog.Value.
func Object(name string, pairs ...any) catalog.Object {
	made := catalog.Object{catalog.NameField: {Text: name}}
	for pair := range slices.Chunk(pairs, 2) {
		var value catalog.Value
		switch given := pair[1].(type) {
		case string:
			value.Text = given
		case int:
			value.Number = given
		case bool:
			value.Bool = given
		case []string:
			value.List = given
		case catalog.Object:
			value.Block = given
		default:
			value = given.(catalog.Value)
		}
		made[pair[0].(string)] = value
	}
	return made
}

// One returns blocks that have one object.
func One(kind, name string, pairs ...any) model.Blocks {
	return model.Blocks{kind: {Object(name, pairs...)}}
}

// Join returns the objects of all the blocks.
func Join(all ...model.Blocks) model.Blocks {
	joined := model.Blocks{}
	for _, blocks := range all {
		for kind, objects := range blocks {
			joined[kind] = append(joined[kind], objects...)
		}
	}
	return joined
}

// Kind returns the kind of that name.
func Kind(name string) *catalog.Kind { return catalog.For(catalog.AnyType).Get(name) }

// State returns a delivery service that owns every kind, and has the objects of all the blocks.
func State(all ...model.Blocks) model.State {
	return model.State{ID: "S", Type: catalog.Delivery, OwnsAllKinds: true, ManagesVersions: true, Blocks: Join(all...)}
}

// Describe writes changes as in "update backend/a port, delete acl/b". An object that is deleted before all writes has "first".
func Describe(changes []model.Change) string {
	verbs := map[model.Action]string{model.Create: "create", model.Update: "update", model.Recreate: "recreate", model.Delete: "delete", model.Undecided: "undecided"}
	var all []string
	for _, change := range changes {
		words := []string{verbs[change.Action], model.ObjectKey(change.Kind, change.Object())}
		for _, field := range change.Fields {
			words = append(words, field.Name)
		}
		if change.DeleteFirst {
			words = append(words, "first")
		}
		all = append(all, strings.Join(words, " "))
	}
	return strings.Join(all, ", ")
}

// AssertError checks that the error has the text, or that there is no error if the text is empty.
func AssertError(t *testing.T, err error, text string, about ...any) {
	t.Helper()
	if text == "" {
		assert.NoError(t, err, about...)
	} else {
		assert.ErrorContains(t, err, text, about...)
	}
}

// Package returns the base64 of a Compute package that has the code.
func Package(t *testing.T, code string) string {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	for name, content := range map[string]string{"app/fastly.toml": `name = "app"`, "app/bin/main.wasm": code} {
		require.NoError(t, archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))}))
		_, err := io.WriteString(archive, content)
		require.NoError(t, err)
	}
	require.NoError(t, errors.Join(archive.Close(), zipped.Close()))
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

// ChangesOfKind compares two lists of objects by name.
func ChangesOfKind(kind *catalog.Kind, before, after []catalog.Object) []model.Change {
	return model.Diff(catalog.Kinds{kind}, model.Blocks{kind.Name: before}, model.Blocks{kind.Name: after})
}
