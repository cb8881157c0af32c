package ledger

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestARecordReturnsOnlyWhatItsScopeAlreadyHad(t *testing.T) {
	var l Ledger
	one, other := Scope{"key", "one"}, Scope{"key", "other"}
	assert.Zero(t, l.Record(Claim, one, "a", "b"))
	assert.Zero(t, l.Record(Claim, other, "a"))
	assert.Equal(t, Earlier{Claimed: []string{"b"}}, l.Record(Release, one, "b", "c"))
	assert.Equal(t, Earlier{Released: []string{"c"}}, l.Record(Write, one, "c"))
	want := Earlier{Claimed: []string{"a", "b"}, Released: []string{"b", "c"}, Written: []string{"c"}}
	assert.Equal(t, want, l.Find(one, "a", "b", "c", "d"))
	assert.Zero(t, l.Find(one, "d"), "a search records nothing")
}

func TestExactlyOneOfTwoConcurrentPlansSeesTheirConflict(t *testing.T) {
	for range 200 {
		var l Ledger
		var claim, release Earlier
		var both sync.WaitGroup
		both.Go(func() { claim = l.Record(Claim, Destroyed, "a") })
		both.Go(func() { release = l.Record(Release, Destroyed, "a") })
		both.Wait()
		assert.Len(t, append(claim.Released, release.Claimed...), 1)
	}
}
