package api

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/emulator"
)

func TestCloneGivesADraftOfOurOwn(t *testing.T) {
	withEachFault(t, http.MethodPut, func(t *testing.T, a *account, _ emulator.Fault) {
		clone, err := a.client.Clone(t.Context(), a.v1)
		require.NoError(t, err)
		assert.Greater(t, clone.Number, 1)
		assert.Equal(t, a.service().LatestVersion(), clone.Number)
	})
}

func TestActivationAndDeactivationAreLookedUpBeforeARetry(t *testing.T) {
	withEachFault(t, http.MethodPut, func(t *testing.T, a *account, fault emulator.Fault) {
		draft := VersionRef{a.v1.Service, 2}
		a.doDirectly(http.MethodPut, a.v1.Path("clone"), nil, nil)
		expect := func(err error, verb string, active, staged int) {
			require.NoError(t, err, verb)
			assert.Equal(t, []int{active, staged}, []int{a.service().ActiveVersion(), a.service().StagedVersion()}, verb)
			assert.Equal(t, expectedAttempts(fault), a.countSent(http.MethodPut, verb), verb)
			a.failFirst(http.MethodPut, fault)
		}
		expect(a.client.Activate(t.Context(), a.v1, 0), "/activate", 1, 0)
		a.doDirectly(http.MethodPut, draft.Path("activate", "staging"), nil, nil)
		expect(a.client.Unstage(t.Context(), draft), "/deactivate/staging", 1, 0)
		expect(a.client.Deactivate(t.Context(), a.v1), "/deactivate", 0, 0)
	})
}

func TestStagingIsRepeatedEvenIfTheVersionWasStagedBefore(t *testing.T) {
	withEachFault(t, http.MethodPut, func(t *testing.T, a *account, _ emulator.Fault) {
		draft := VersionRef{a.v1.Service, 2}
		for _, path := range []string{a.v1.Path("activate"), a.v1.Path("clone"), draft.Path("activate", "staging")} {
			a.doDirectly(http.MethodPut, path, nil, nil)
		}
		require.NoError(t, a.client.Stage(t.Context(), draft))
		assert.Equal(t, 2, a.countSent(http.MethodPut, "/activate/staging"))
	})
}

func (a *account) requireActiveVersionChanged(err error) {
	a.t.Helper()
	require.ErrorIs(a.t, err, ActiveVersionChanged{Expected: 0, Found: 2})
	require.ErrorContains(a.t, err, "version 2 was activated by someone else")
	require.Equal(a.t, 2, a.service().ActiveVersion())
}

func TestRepeatedActivationKeepsAHotfix(t *testing.T) {
	for _, fault := range []emulator.Fault{{Status: http.StatusTooManyRequests}, {Status: http.StatusServiceUnavailable}, {Drop: true}} {
		a := newAccount(t, emulator.Options{})
		a.Inject(func(emulator.Request) *emulator.Fault {
			a.Inject(nil)
			a.activateHotfix()
			return &fault
		})
		a.requireActiveVersionChanged(a.client.Activate(t.Context(), a.v1, 0))
	}
}

func TestValidate(t *testing.T) {
	for body, want := range map[string]struct {
		warnings []string
		failure  string
	}{
		`{"status":"ok","msg":null,"warnings":[]}`:                          {},
		`{"status":"ok","msg":"a","messages":[{"message":"b"},"a",7]}`:      {warnings: []string{"a", "b"}},
		`{"status":"error","msg":"a","errors":["a","b ` + testToken + `"]}`: {failure: "a\nb [secret]"},
		`{"status":"error"}`: {failure: "Fastly gave no reason"},
	} {
		warnings, err := newTestClient(t, replyWith(http.StatusOK, body)).Validate(t.Context(), VersionRef{"id", 1})
		assert.Equal(t, want.warnings, warnings, body)
		if want.failure == "" {
			assert.NoError(t, err, body)
		} else {
			assert.EqualError(t, err, want.failure, body)
		}
	}
}
