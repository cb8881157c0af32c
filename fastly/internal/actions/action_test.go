package actions

import (
	"context"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/configured"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
	"terraform-provider-fastly/fastly/internal/shim"
)

func newAccount(t *testing.T) (*resourcetest.Account, *configured.Provider) {
	a := resourcetest.New(t, shim.Types{})
	a.MakeService("service")
	listener := httptest.NewServer(a.Server)
	t.Cleanup(listener.Close)
	client, err := api.New(api.Config{BaseURL: listener.URL, Token: "test-token", RequestTimeout: time.Minute, RetryWait: time.Microsecond})
	require.NoError(t, err)
	return a, &configured.Provider{API: client}
}

// activate returns the action's message or its error.
func activate(t *testing.T, provider *configured.Provider, given activateArguments) (says string) {
	for _, problem := range shim.RunInFramework(t.Context(), "Activating", func(ctx context.Context) (err error) {
		says, err = activateAction().run(ctx, provider, given)
		return err
	}).Errors() {
		says = problem.Detail()
	}
	return says
}

func TestWithTheGuardAnActivationUndoesAHotfixOnlyIfItIsNamed(t *testing.T) {
	a, provider := newAccount(t)
	provider.OutsideChanges = "refuse"
	draft := func(from, number, port string) {
		a.Send("PUT /service/${service}/version/" + from + "/clone")
		a.Send("POST /service/${service}/version/" + number + "/backend address=example.com&name=port" + port + "&port=" + port)
	}
	says := func(version int, overwrite string) string {
		return activate(t, provider, activateArguments{versionArguments{a.Vars["service"], version}, nil, &overwrite})
	}
	assert.Contains(t, says(1, ""), "Activated version 1")
	draft("1", "2", "81")
	assert.Contains(t, says(2, ""), "Activated version 2")
	draft("2", "3", "82")
	draft("2", "4", "83")
	a.Send("PUT /service/${service}/version/4/activate")
	a.Writes()
	assert.Contains(t, says(3, "2"), `add overwrite_outside_change = "4" to this action`)
	assert.Empty(t, a.Writes())
	assert.Contains(t, says(3, "4"), "from version 4 to version 3")
}

func TestAnActivationKeepsContentsInProductionUnlessItIsForced(t *testing.T) {
	a, provider := newAccount(t)
	a.Send("PUT /service/${service}/version/1/clone")
	a.Make("dictionary", "POST /service/${service}/version/2/dictionary name=d")
	a.Send("PUT /service/${service}/dictionary/${dictionary}/item/a item_value=1")
	for _, row := range []struct {
		version int
		force   bool
		says    string
		writes  int
	}{
		{3, false, "has no version 3", 0},
		{2, false, "Activated version 2", 1},
		{2, false, "already active", 0},
		{1, false, "force_destroy", 0},
		{1, true, "back from version 2 to version 1", 1},
	} {
		says := activate(t, provider, activateArguments{versionArguments{a.Vars["service"], row.version}, &row.force, nil})
		assert.Contains(t, says, row.says)
		assert.Len(t, a.Writes(), row.writes, row.says)
	}
}

func TestAPurgeAllowsUnknownTargetsAndHidesKnownOnes(t *testing.T) {
	a, provider := newAccount(t)
	action := purgeAction(map[string]*schema.Schema{"service_id": {}, "keys": {}, "urls": {}, "all": {}, "soft": {}})
	with := func(key attr.Value) purgeArguments {
		return purgeArguments{ServiceID: types.StringValue(a.Vars["service"]), Keys: types.ListValueMust(types.StringType, []attr.Value{key})}
	}
	require.NoError(t, action.check(with(types.StringUnknown())))
	require.ErrorContains(t, action.check(with(types.StringNull())), "no target")
	a.Fail("POST", "", emulator.Fault{Status: 400, Body: `{"msg":"bad s3cret"}`})
	_, err := action.run(t.Context(), provider, with(types.StringValue("s3cret")))
	require.ErrorContains(t, err, "bad")
	assert.NotContains(t, err.Error(), "s3cret")
}
