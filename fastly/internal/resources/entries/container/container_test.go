package container

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/service/servicetest"
)

func TestAnOldDictionaryIsNeededUntilTheNewOneIsLiveBesideIt(t *testing.T) {
	a := servicetest.NewAccount(t, "POST version/1/domain?name=www.example.com")
	add := func(request string) Ref { return Ref{Service: a.ID, ID: a.Send(request)["id"].(string)} }
	old := add("POST version/1/dictionary?name=old")
	a.Send("PUT version/1/activate", "PUT version/1/clone")
	next := add("POST version/2/dictionary?name=next")
	isNeeded := func() bool {
		needed, err := Type{Collection: "dictionary"}.IsStillNeeded(t.Context(), a.Client, old, next)
		require.NoError(t, err)
		return needed
	}

	assert.True(t, isNeeded(), "the new one is only in a draft")
	a.Send("PUT version/2/activate")
	assert.False(t, isNeeded(), "both are live")
	a.Send("PUT version/2/clone", "DELETE version/3/dictionary/old", "PUT version/3/activate")
	assert.True(t, isNeeded(), "a rollback would read the old one")
}
