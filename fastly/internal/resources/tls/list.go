package tls

import (
	"context"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// Fastly makes and renews the certificates of a subscription, and their activations, so those are not listed.

func listedActivations() crud.Resource {
	return withoutSubscribed(resourceActivation(), activations, func(a activation) string { return a.Certificate.ID() })
}

func listedCertificates() crud.Resource {
	return withoutSubscribed(resourceCertificate(), certificates, certificate.ObjectID)
}

func withoutSubscribed[T api.Object](resource crud.Resource, collection api.Collection[T], certificateOf func(T) string) crud.Resource {
	resource.Listing.List = func(ctx context.Context, client *api.Client, within crud.Within) ([]crud.Found, error) {
		all, err := subscriptions.List(ctx, client, nil)
		if err != nil {
			return nil, err
		}
		subscribed := map[string]bool{}
		for _, s := range all {
			for _, id := range s.Certificates.IDs {
				subscribed[id] = true
			}
		}
		return crud.ListingFor(collection, "id", func(object T) bool { return !subscribed[certificateOf(object)] }).List(ctx, client, within)
	}
	return resource
}

func (a activation) DisplayName() string { return a.Domain.ID() }

func (s subscription) DisplayName() string { return s.CommonName.ID() }

func (c platformCertificate) DisplayName() string { return c.Domains.ID() }
