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
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
	"terraform-provider-fastly/fastly/internal/shim"
)

func newAccount(t *testing.T) (*resourcetest.Account, *api.Client) {
	a := resourcetest.New(t, shim.Types{})
	a.MakeService("service")
	listener := httptest.NewServer(a.Server)
	t.Cleanup(listener.Close)
	client, err := api.New(api.Config{BaseURL: listener.URL, Token: "test-token", RequestTimeout: time.Minute, RetryWait: time.Microsecond})
	require.NoError(t, err)
	return a, client
}

func TestAnActivationKeepsContentsInProductionUnlessItIsForced(t *testing.T) {
	a, client := newAccount(t)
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
		var says string
		for _, problem := range shim.RunInFramework(t.Context(), "Activating", func(ctx context.Context) (err error) {
			says, err = activateAction().run(ctx, client, activateArguments{versionArguments{a.Vars["service"], row.version}, &row.force})
			return err
		}).Errors() {
			says = problem.Detail()
		}
		assert.Contains(t, says, row.says)
		assert.Len(t, a.Writes(), row.writes, row.says)
	}
}

func TestAPurgeAllowsUnknownTargetsAndHidesKnownOnes(t *testing.T) {
	a, client := newAccount(t)
	action := purgeAction(map[string]*schema.Schema{"service_id": {}, "keys": {}, "urls": {}, "all": {}, "soft": {}})
	with := func(key attr.Value) purgeArguments {
		return purgeArguments{ServiceID: types.StringValue(a.Vars["service"]), Keys: types.ListValueMust(types.StringType, []attr.Value{key})}
	}
	require.NoError(t, action.check(with(types.StringUnknown())))
	require.ErrorContains(t, action.check(with(types.StringNull())), "no target")
	a.Fail("POST", "", emulator.Fault{Status: 400, Body: `{"msg":"bad s3cret"}`})
	_, err := action.run(t.Context(), client, with(types.StringValue("s3cret")))
	require.ErrorContains(t, err, "bad")
	assert.NotContains(t, err.Error(), "s3cret")
}
