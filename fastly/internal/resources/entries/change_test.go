package entries

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/ownership"
	"terraform-provider-fastly/fastly/internal/resources/entries/container"
	"terraform-provider-fastly/fastly/internal/resources/entries/contents"
)

// declaring reads entries such as "a=1 b=2".
func declaring(t *resourceType, text string) declaration {
	var all []contents.Entry
	for pair := range strings.FieldsSeq(text) {
		key, value, _ := strings.Cut(pair, "=")
		key, subnet, _ := strings.Cut(key, "/")
		all = append(all, contents.Entry{Key: key, Subnet: subnet, Value: value})
	}
	return declaration{exists: true, container: container.Ref{Service: "service", ID: "old"}, entries: t.Index(all)}
}

func names(all contents.Entries) string { return strings.Join(all.Identities(), " ") }

func TestWhatAnUpdateAddsWritesAndRemoves(t *testing.T) {
	for name, row := range map[string]struct {
		edit                    func(prior, next *declaration, private *privateState)
		added, written, removed string
	}{
		"the default mode": {func(_, _ *declaration, _ *privateState) {}, "new", "edited new", "gone"},
		"declared": {func(prior, next *declaration, _ *privateState) {
			prior.mode, next.mode = ownership.OwnsDeclared, ownership.OwnsDeclared
		}, "new", "edited new same", "gone"},
		"after an import": {func(prior, _ *declaration, _ *privateState) { prior.origin = ownership.FromImport }, "new", "edited new", ""},
		"owning all an import": {func(prior, next *declaration, _ *privateState) {
			prior.origin, next.mode = ownership.FromImport, ownership.OwnsAll
		}, "new", "edited new same", "gone"},
		"a key of others":      {func(_, _ *declaration, private *privateState) { private.Undeclared = []string{"gone"} }, "new", "edited new", ""},
		"skip_delete":          {func(_, next *declaration, _ *privateState) { next.skipDelete = true }, "new", "edited new", ""},
		"unknown keys":         {func(_, next *declaration, _ *privateState) { next.hasUnknownKeys = true }, "new", "edited new", ""},
		"an unknown container": {func(_, next *declaration, _ *privateState) { next.container.ID = "" }, "new", "edited new", "gone"},
		"another container":    {func(_, next *declaration, _ *privateState) { next.container.ID = "next" }, "edited new same", "edited new same", ""},
		"writes left in doubt": {func(_, _ *declaration, private *privateState) { private.Unsettled = []string{"new", "same", "stray"} }, "", "edited new same", "gone stray"},
		"a release's old state": {func(prior, next *declaration, _ *privateState) {
			prior.origin, next.mode = ownership.FromOtherRelease, ownership.OwnsDeclared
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
	assert.Empty(t, contents.Union(c.added, c.written, c.removed))
}

func TestDeletesAreSentLastAndANewKeyIsCreated(t *testing.T) {
	r := dictionaryItems.remote(nil, container.Ref{}, nil)
	r.current = declaring(dictionaryItems, "a=1 b=1 c=1").entries
	var sent []string
	for _, op := range r.operations(declaring(dictionaryItems, "b=1 c=2 d=1").entries, nil, contents.KeysOnly([]string{"a", "missing"})) {
		sent = append(sent, op.verb+" "+op.Key)
	}
	assert.Equal(t, []string{"update c", "create d", "delete a"}, sent)
}

func TestWhatADestroyDeletes(t *testing.T) {
	for name, row := range map[string]struct {
		mode    ownership.Mode
		origin  ownership.Origin
		private privateState
		deleted string
	}{
		"its own state":                      {ownership.WritesEdits, ownership.FromApply, privateState{}, "a b"},
		"a key of others":                    {ownership.OwnsAll, ownership.FromApply, privateState{Undeclared: []string{"b"}}, "a"},
		"a write left in doubt":              {ownership.WritesEdits, ownership.FromImport, privateState{Unsettled: []string{"c"}}, "c"},
		"an import":                          {ownership.OwnsAll, ownership.FromImport, privateState{}, ""},
		"another release, which enforced it": {ownership.OwnsAll, ownership.FromOtherRelease, privateState{}, "a b"},
		"another release, which did not":     {ownership.WritesEdits, ownership.FromOtherRelease, privateState{}, ""},
	} {
		prior := declaring(dictionaryItems, "a=1 b=1")
		prior.mode, prior.origin = row.mode, row.origin
		assert.Equal(t, row.deleted, names(dictionaryItems.leftBehind(prior, declaration{}, row.private)), name)
	}
}

func TestAKeyThatOnlyIgnoreChangesKeptIsNotOwned(t *testing.T) {
	state, private := declaring(dictionaryItems, "ours=1 theirs=1"), privateState{Undeclared: []string{"theirs"}}
	for _, row := range []struct{ planned, written, undeclared string }{
		{"ours=1 theirs=1", "ours=1", "theirs"},
		{"ours=1 theirs=1", "ours=1 theirs=1", "theirs"},
		{"ours=1 theirs=2", "ours=1 theirs=2", ""},
	} {
		c := dictionaryItems.newChange(state, declaring(dictionaryItems, row.planned), private)
		assert.Equal(t, row.undeclared, names(dictionaryItems.undeclared(c, declaring(dictionaryItems, row.written), private)), row)
	}
}

func TestTheFirstUpdateOfAnotherReleasesStateOnlyRecords(t *testing.T) {
	prior := declaration{exists: true, origin: ownership.FromOtherRelease}
	assert.True(t, dictionaryItems.onlyRecords(change{prior: prior}))
	assert.False(t, dictionaryItems.onlyRecords(change{prior: prior, moves: true}))
	assert.False(t, dictionaryItems.onlyRecords(change{prior: prior, next: declaration{mode: ownership.OwnsDeclared}}))
	assert.False(t, secret.onlyRecords(change{prior: prior}))
}

func TestOnlyUpdatesShareAKVBatch(t *testing.T) {
	large := operation{verb: opUpdate, Entry: contents.Entry{Value: strings.Repeat("x", kvBatchBytes)}}
	operations := append(slices.Repeat([]operation{{verb: opUpdate}}, kvBatchItems+1), operation{verb: opCreate}, operation{verb: opCreate}, large, operation{verb: opDelete})
	var batches []string
	for _, batch := range kvBatches(operations) {
		batches = append(batches, fmt.Sprint(batch[0].verb, len(batch)))
	}
	assert.Equal(t, []string{"update500", "update1", "update1", "create1", "create1", "delete1"}, batches)
}

func TestAKeyIsSentInOneSpelling(t *testing.T) {
	assert.Equal(t, contents.Entry{Key: "10.0.0.0/8", Value: "ALLOW"}, computeACLEntries.Normalize(contents.Entry{Key: " 10.1.2.3/8", Value: "allow"}))
	assert.Equal(t, contents.Entry{Key: "2001:db8::1", Subnet: "64"}, aclEntries.Normalize(contents.Entry{Key: "2001:DB8:0::1", Subnet: "064"}))
}

func TestARefreshDropsTheSpellingOfAnEntryWhoseNegationChanged(t *testing.T) {
	r := aclEntries.remote(nil, container.Ref{}, nil)
	r.current = contents.Entries{"a": {Key: "10.0.0.1", Negated: true}, "b": {Key: "10.0.0.2"}}
	refreshed := r.spelledAs(contents.Entries{"a": {Key: "10.0.0.1", MapKey: "10.0.0.1"}, "b": {Key: "10.0.0.2", MapKey: "10.0.0.2/32"}, "gone": {}})
	assert.Equal(t, []string{"a b", "!10.0.0.1", "10.0.0.2/32"}, []string{names(refreshed), keyInMap(refreshed["a"]), keyInMap(refreshed["b"])})
}
