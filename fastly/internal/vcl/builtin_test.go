package vcl

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-fastly/fastly/internal/acctest/testenv"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// UnmarshalJSON reads a scope as the reference files write it, which is "all" or a list.
func (s *scope) UnmarshalJSON(text []byte) error {
	*s = scopeOf(strings.NewReplacer(`"`, "", "[", "", "]", "").Replace(string(text)))
	return nil
}

type referenceEntry struct {
	Name, Src           string
	Type, Returns       valueType
	Get, Set, Unset, In scope
	Args                []string
	Min                 int
	Variadic, Loose     bool
}

func (e referenceEntry) unproven() bool { return e.Loose || e.Src != "both" && e.Src != "differ" }

func readReference(t *testing.T, name string) []referenceEntry {
	content, err := os.ReadFile(filepath.Join(testenv.ReferenceDir(t), "vcl", name))
	require.NoError(t, err)
	var reference struct{ Variables, Functions []referenceEntry }
	require.NoError(t, json.Unmarshal(content, &reference))
	return append(reference.Variables, reference.Functions...)
}

func TestTheVariablesMatchTheReference(t *testing.T) {
	want := map[string]*variable{}
	for _, e := range readReference(t, "variables.json") {
		want[strings.NewReplacer("{NAME}", "*", "{N}", "*").Replace(e.Name)] = &variable{e.Type, e.Get, e.Set, e.Unset, e.unproven()}
	}
	assert.Equal(t, want, variables())
}

func TestTheFunctionsMatchTheReference(t *testing.T) {
	want := map[string]*function{}
	for _, e := range readReference(t, "functions.json") {
		f := &function{result: e.Returns, required: e.Min, repeats: e.Variadic, allowed: e.In, unproven: e.unproven()}
		for _, argument := range e.Args {
			f.parameters = append(f.parameters, strings.TrimPrefix(argument, "ID:"))
		}
		want[e.Name] = f
	}
	assert.Equal(t, want, functions())
}
