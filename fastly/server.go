package fastly

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-mux/tf5muxserver"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// NewServer returns the provider as Terraform talks to it.
func NewServer(version string) (tfprotov5.ProviderServer, error) {
	provider := newProvider(version)
	maps.Copy(provider.DataSourcesMap, versionGroup().DataSources)
	sdk := wrapper{schema.NewGRPCProviderServer(provider), provider}
	mux, err := tf5muxserver.NewMuxServer(context.Background(),
		func() tfprotov5.ProviderServer { return sdk },
		providerserver.NewProtocol5(frameworkProvider{sdk}))
	if err != nil {
		return nil, err
	}
	return guardedMux{guarded{mux}, mux, mux}, nil
}

// GetMetadata is where the mux learns the capabilities when Terraform already has the schema.
func (w wrapper) GetMetadata(ctx context.Context, request *tfprotov5.GetMetadataRequest) (*tfprotov5.GetMetadataResponse, error) {
	response, err := w.GRPCProviderServer.GetMetadata(ctx, request)
	if err == nil {
		response.ServerCapabilities.PlanDestroy = true
	}
	return response, err
}
