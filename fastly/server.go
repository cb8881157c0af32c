package fastly

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-mux/tf5muxserver"

	"terraform-provider-fastly/fastly/internal/actions"
)

// NewServer returns the provider as Terraform talks to it. The SDK serves the resources and data sources, and the
// framework serves the actions and list resources.
func NewServer(version string) (tfprotov5.ProviderServer, error) {
	sdk, err := newSDKServer(version)
	if err != nil {
		return nil, err
	}
	return tf5muxserver.NewMuxServer(context.Background(),
		func() tfprotov5.ProviderServer { return sdk },
		providerserver.NewProtocol5(actions.Provider{SDK: sdk}))
}
