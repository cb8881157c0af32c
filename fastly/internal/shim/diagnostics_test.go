package shim

import (
	"context"
	"errors"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/crud"
)

func TestAPanicBecomesADiagnostic(t *testing.T) {
	server, err := NewServer(&schema.Provider{}, Types{Resources: []Type{{Name: "broken", Build: func() crud.Resource {
		return crud.Resource{Resource: &schema.Resource{ReadContext: func(context.Context, *schema.ResourceData, any) diag.Diagnostics { panic("out of range") }}}
	}}}})
	require.NoError(t, err)
	state := []byte("\x81\xa2id\xa1x") // {"id": "x"} in MessagePack
	response, err := server.ReadResource(t.Context(), &tfprotov5.ReadResourceRequest{TypeName: "broken", CurrentState: &tfprotov5.DynamicValue{MsgPack: state}})
	require.NoError(t, err)
	require.Len(t, response.Diagnostics, 1)
	assert.Equal(t, tfprotov5.DiagnosticSeverityError, response.Diagnostics[0].Severity)
	assert.Contains(t, response.Diagnostics[0].Detail, "out of range")
}

func TestTheFrameworkGetsErrorsWarningsAndPanics(t *testing.T) {
	reported := RunInFramework(t.Context(), "Cloning", func(ctx context.Context) error {
		Warn(ctx, "A warning", "")
		return errors.New("refused")
	})
	require.Len(t, reported, 2)
	assert.Equal(t, []string{"Cloning failed", "A warning"}, []string{reported.Errors()[0].Summary(), reported.Warnings()[0].Summary()})
	assert.True(t, RunInFramework(t.Context(), "Cloning", func(context.Context) error { panic("out of range") }).HasError())
}
