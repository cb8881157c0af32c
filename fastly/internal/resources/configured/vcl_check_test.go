package configured

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/service/check"
	"terraform-provider-fastly/fastly/internal/vcl"
)

func TestTheArgumentOverridesTheEnvironmentVariable(t *testing.T) {
	for _, row := range []struct {
		argument, variable string
		want               VCLCheckMode
		fails              bool
	}{
		{"", "", vclCheckWarn, false},
		{"", " Error ", vclCheckError, false},
		{"off", "nonsense", vclCheckOff, false},
		{"", "nonsense", vclCheckWarn, true},
	} {
		t.Setenv(vclCheckVariable, row.variable)
		mode, err := ReadVCLCheckMode(schema.TestResourceDataRaw(t, map[string]*schema.Schema{VCLCheckArgument: VCLCheckSchema()}, map[string]any{VCLCheckArgument: row.argument}))
		assert.Equal(t, row.want, mode, row)
		assert.Equal(t, row.fails, err != nil, row)
	}
}

func TestOnlyAFullSummaryQuotesTheVCLThatFailsAPlan(t *testing.T) {
	broken := vcl.Service{Snippets: []vcl.Snippet{{Type: "recv", Source: vcl.Source{Block: "b", Text: `set req.http.A = "s3cret" = ;`}}}}
	run := func(mode VCLCheckMode, summary string, before vcl.Service) error {
		return (&Provider{VCLCheck: mode, PlanSummary: summary}).CheckVCL(t.Context(), "it", check.VCLChange{Before: before, After: broken}, vcl.CheckSyntax)
	}
	require.NoError(t, run(vclCheckOff, SummaryFull, vcl.Service{}))
	require.NoError(t, run(vclCheckError, SummaryFull, broken), "a mistake that is live already is not reported")
	require.ErrorContains(t, run(vclCheckError, SummaryFull, vcl.Service{}), "s3cret")
	for _, summary := range []string{SummaryBrief, SummaryOff} {
		err := run(vclCheckError, summary, vcl.Service{})
		require.Error(t, err)
		assert.NotContains(t, err.Error(), "s3cret")
	}
}
