package fastly

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-mux/tf5muxserver"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// NewServer returns the provider as Terraform talks to it.
func NewServer(version string) (tfprotov5.ProviderServer, error) {
	provider := newProvider(version)
	sdk := wrapper{schema.NewGRPCProviderServer(provider), provider}
	mux, err := tf5muxserver.NewMuxServer(context.Background(),
		func() tfprotov5.ProviderServer { return sdk },
		providerserver.NewProtocol5(frameworkProvider{sdk}))
	if err != nil {
		return nil, err
	}
	return guardedMux{guarded{mux}, mux, mux}, nil
}
