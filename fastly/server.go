package fastly

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// NewServer returns the provider as Terraform talks to it.
func NewServer(version string) (tfprotov5.ProviderServer, error) {
	provider := newProvider(version)
	return guarded{wrapper{schema.NewGRPCProviderServer(provider), provider}}, nil
}
