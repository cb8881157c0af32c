package service

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// A service's details do not embed Datadog endpoints, so for a locked version the provider takes them from state.
// The test here is about when it must not.

func datadog(name, token string) string {
	return site.Block("logging_datadog", name, `token = "`+token+`"`)
}

func TestACacheThatCannotBeTrustedIsNotUsed(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(site.Config(datadog("logs", "live-token")))
	state := w.Read("terraform.tfstate")
	private := w.Parse([]byte(state)).Text("resources", "0", "instances", "0", "private")
	decoded, err := base64.StdEncoding.DecodeString(private)
	require.NoError(t, err)

	// An older catalog may have lacked the field.
	require.Contains(t, string(decoded), catalog.Hash())
	olderPrivate := base64.StdEncoding.EncodeToString([]byte(strings.Replace(string(decoded), catalog.Hash(), "an older catalog", 1)))
	w.Write("terraform.tfstate", strings.NewReplacer(private, olderPrivate, "live-token", "").Replace(state))
	w.RequireEmptyPlan()
}
