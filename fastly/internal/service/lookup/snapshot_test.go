package lookup_test

import (
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/service/lookup"
	"terraform-provider-fastly/fastly/internal/service/servicetest"
)

func TestSnapshots(t *testing.T) {
	a := servicetest.NewAccount(t, "POST version/1/domain?name=www.example.com", "POST version/1/backend?name=origin&address=192.0.2.1", "PUT version/1/activate",
		"PUT version/1/clone", "PUT version/2/backend/origin?address=192.0.2.2")
	read := func(text string) (lookup.Snapshot, error) {
		selector, err := lookup.ParseSelector(strings.Replace(text, "ID", a.ID, 1))
		if err != nil {
			return lookup.Snapshot{}, err
		}
		return lookup.ReadSnapshot(t.Context(), a.Client, selector)
	}
	active, err := read("ID")
	require.NoError(t, err)
	for text, want := range map[string]string{"ID@1": "", "www": "", "ID@LATEST": "update backend/origin address"} {
		other, err := read(text)
		require.NoError(t, err)
		assert.Equal(t, want, servicetest.Describe(active.ChangesTo(other)), text)
	}
	for text, want := range map[string]string{"ID@staged": "no staged version", "ID@3": "no version 3", "2": "without a service", "ID@0": "not a version"} {
		_, err := read(text)
		assert.ErrorContains(t, err, want)
	}
}

func TestManyVersionsAreReadFromTheirDetails(t *testing.T) {
	a := servicetest.NewAccount(t, "POST version/1/backend?name=origin&address=192.0.2.1", "PUT version/1/clone",
		"PUT version/2/backend/origin?address=192.0.2.2", "PUT version/2/clone", "PUT version/3/backend/origin?port=81")
	details, err := a.Client.Details(t.Context(), a.ID, 0)
	require.NoError(t, err)
	a.ResetRequests()
	read, err := lookup.ReadSnapshots(t.Context(), a.Client, details, 3, 2, 2, 1)
	require.NoError(t, err)
	assert.Equal(t, "update backend/origin address", servicetest.Describe(read[1].ChangesTo(read[2])))
	assert.Equal(t, "update backend/origin port", servicetest.Describe(read[2].ChangesTo(read[3])))
	sent := map[string]int{}
	for _, request := range a.Requests() {
		sent[path.Base(request.Path)]++
	}
	assert.Equal(t, []int{2, 0, 3}, []int{sent["details"], sent["backend"], sent["s3"]})
}
