package tls

import (
	"context"
	"net/url"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// withCurrentConfiguration replaces a subscription's TLS configuration with that of its activations. Once a subscription has a
// certificate, Fastly goes on reporting its original configuration, and a change shows only on the activations.
func withCurrentConfiguration(ctx context.Context, client *api.Client, s subscription) (subscription, error) {
	for _, certificateID := range s.Certificates.IDs {
		domains, err := tlsDomains.List(ctx, client, url.Values{"filter[tls_certificates.id]": {certificateID}, "include": {"tls_activations"}})
		if err != nil {
			return s, crud.MaskNotFound(err)
		}
		for _, domain := range domains {
			for _, a := range domain.IncludedActivations {
				// A domain may also be activated with a certificate that is not the subscription's.
				isOurs := !a.Certificate.Reported || slices.Contains(s.Certificates.IDs, a.Certificate.ID())
				if isOurs && a.Configuration.ID() != "" {
					s.Configuration = a.Configuration
					return s, nil
				}
			}
		}
		s.configurationMayBeOld = true
	}
	return s, nil
}
