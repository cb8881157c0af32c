package api

import (
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/emulator"
)

// shops returns the IDs of the services named shop.
func (a *account) shops() (ids []string) {
	var services []Service
	a.doDirectly(http.MethodGet, "/service", nil, &services)
	for _, service := range services {
		if service.Name == "shop" {
			ids = append(ids, service.ID)
		}
	}
	return ids
}

func TestServiceIsNeverMadeTwice(t *testing.T) {
	withEachFault(t, http.MethodPost, func(t *testing.T, a *account, _ emulator.Fault) {
		id, err := a.client.CreateService(t.Context(), "shop", "a comment", "vcl")
		require.NoError(t, err)
		assert.Equal(t, []string{id}, a.shops())
	})
}

func TestServiceIsFoundAfterAMalformedReply(t *testing.T) {
	a := newAccount(t, emulator.Options{})
	a.failFirst(http.MethodPost, emulator.Fault{Body: "{}", AfterEffect: true})
	id, err := a.client.CreateService(t.Context(), "shop", "", "vcl")
	require.NoError(t, err)
	assert.Equal(t, []string{id}, a.shops())
}

func TestLostCreateAdoptsNoServiceOfTheSameName(t *testing.T) {
	clock := new(clock)
	a := newAccount(t, emulator.Options{Now: clock.now})
	older := a.addService("shop")
	clock.advance(time.Minute)
	ours, err := a.client.CreateService(t.Context(), "shop", "", "vcl")
	require.NoError(t, err)

	for _, fault := range []emulator.Fault{{Drop: true}, lostReply} {
		before := a.shops()
		require.Subset(t, before, []string{older, ours})
		a.failFirst(http.MethodPost, fault)
		id, err := a.client.CreateService(t.Context(), "shop", "", "vcl")
		require.NoError(t, err)
		assert.ElementsMatch(t, append(before, id), a.shops())
	}
}

func TestServiceDeletionIsLookedUp(t *testing.T) {
	withEachFault(t, http.MethodDelete, func(t *testing.T, a *account, fault emulator.Fault) {
		require.NoError(t, a.client.DeleteService(t.Context(), a.v1.Service))
		assert.True(t, a.service().Deleted())
		assert.Equal(t, expectedAttempts(fault), a.countSent(http.MethodDelete, ""))
	})
}

func TestServicesReadsEveryPage(t *testing.T) {
	a := newAccount(t, emulator.Options{})
	want := []string{a.v1.Service}
	for i := range 200 {
		want = append(want, a.addService(strconv.Itoa(i)))
	}
	services, err := a.client.Services(t.Context())
	require.NoError(t, err)
	var got []string
	for _, service := range services {
		got = append(got, service.ID)
	}
	assert.ElementsMatch(t, want, got)
	assert.Len(t, a.Requests(), 6, "three pages, read twice")
}

func TestDetailsExpandsTheVersionAskedFor(t *testing.T) {
	a := newAccount(t, emulator.Options{})
	a.activateHotfix()
	a.doDirectly(http.MethodPut, a.v1.Path("clone"), nil, nil)
	details, err := a.client.Details(t.Context(), a.v1.Service, 1)
	require.NoError(t, err)
	for version, expanded := range map[int]bool{1: true, 2: true, 3: false} {
		domains, embedded := details.VersionDetails(version).Records("domains")
		assert.Equal(t, expanded, embedded, version)
		assert.Equal(t, expanded, len(domains) == 1, version)
	}
}

func TestMalformedCollectionIsNotEmbedded(t *testing.T) {
	for _, odd := range []string{`null`, `7`, `"none"`, `[7]`, `[{"name":"a"},null]`} {
		_, embedded := VersionDetails{"domains": []byte(odd)}.Records("domains")
		assert.False(t, embedded, odd)
	}
}
