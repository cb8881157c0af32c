package fastly

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/stretchr/testify/require"
)

// BenchmarkStart measures what the provider does each time that Terraform starts it. Terraform asks one of the
// processes of a command for the schema, and the others only for what they need.
func BenchmarkStart(b *testing.B) {
	b.Run("without the schema", func(b *testing.B) {
		for b.Loop() {
			server, err := NewServer(Config{})
			require.NoError(b, err)
			_, err = server.GetMetadata(b.Context(), &tfprotov5.GetMetadataRequest{})
			require.NoError(b, err)
		}
	})
	b.Run("with the schema", func(b *testing.B) {
		for b.Loop() {
			server, err := NewServer(Config{})
			require.NoError(b, err)
			_, err = server.GetProviderSchema(b.Context(), &tfprotov5.GetProviderSchemaRequest{})
			require.NoError(b, err)
		}
	})
}
