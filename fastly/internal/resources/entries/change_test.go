package entries

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// declaring reads entries such as "a=1 b=2".
func declaring(t *resourceType, text string) declaration {
	var all []entry
	for pair := range strings.FieldsSeq(text) {
		key, value, _ := strings.Cut(pair, "=")
		key, subnet, _ := strings.Cut(key, "/")
		all = append(all, entry{key: key, subnet: subnet, value: value})
	}
	return declaration{exists: true, container: container{"service", "old"}, entries: t.index(all)}
}

func names(all entries) string { return strings.Join(all.identities(), " ") }

func TestWhatAnUpdateAddsWritesAndRemoves(t *testing.T) {
	for name, row := range map[string]struct {
		edit                    func(prior, next *declaration, private *privateState)
		added, written, removed string
	}{
		"the default mode":     {func(_, _ *declaration, _ *privateState) {}, "new", "edited new", "gone"},
		"declared":             {func(prior, next *declaration, _ *privateState) { prior.mode, next.mode = ownsDeclared, ownsDeclared }, "new", "edited new same", "gone"},
		"after an import":      {func(prior, _ *declaration, _ *privateState) { prior.origin = fromImport }, "new", "edited new", ""},
		"owning all an import": {func(prior, next *declaration, _ *privateState) { prior.origin, next.mode = fromImport, ownsAll }, "new", "edited new same", "gone"},
		"a key of others":      {func(_, _ *declaration, private *privateState) { private.Undeclared = []string{"gone"} }, "new", "edited new", ""},
		"skip_delete":          {func(_, next *declaration, _ *privateState) { next.skipDelete = true }, "new", "edited new", ""},
		"unknown keys":         {func(_, next *declaration, _ *privateState) { next.hasUnknownKeys = true }, "new", "edited new", ""},
		"an unknown container": {func(_, next *declaration, _ *privateState) { next.container.id = "" }, "new", "edited new", "gone"},
		"another container":    {func(_, next *declaration, _ *privateState) { next.container.id = "next" }, "edited new same", "edited new same", ""},
		"writes left in doubt": {func(_, _ *declaration, private *privateState) { private.Unsettled = []string{"new", "same", "stray"} }, "", "edited new same", "gone stray"},
		"a release's old state": {func(prior, next *declaration, _ *privateState) {
			prior.origin, next.mode = fromOtherRelease, ownsDeclared
		}, "new", "edited new same", ""},
	} {
		prior, next, private := declaring(dictionaryItems, "same=1 edited=1 gone=1"), declaring(dictionaryItems, "same=1 edited=2 new=1"), privateState{}
		row.edit(&prior, &next, &private)
		c := dictionaryItems.newChange(prior, next, private)
		assert.Equal(t, []string{row.added, row.written, row.removed}, []string{names(c.added), names(c.written), names(c.removed)}, name)
	}
}

func TestAnotherSpellingOfARangeIsNoChange(t *testing.T) {
	c := aclEntries.newChange(declaring(aclEntries, "10.0.0.1=a 2001:DB8::/32=b"), declaring(aclEntries, "10.0.0.1/32=a 2001:db8::1/32=b"), privateState{})
	assert.Empty(t, union(c.added, c.written, c.removed))
}

func TestDeletesAreSentLastAndANewKeyIsCreated(t *testing.T) {
	r := dictionaryItems.remote(nil, container{}, nil)
	r.current = declaring(dictionaryItems, "a=1 b=1 c=1").entries
	var sent []string
	for _, op := range r.operations(declaring(dictionaryItems, "b=1 c=2 d=1").entries, nil, keysOnly([]string{"a", "missing"})) {
		sent = append(sent, op.verb+" "+op.key)
	}
	assert.Equal(t, []string{"update c", "create d", "delete a"}, sent)
}
