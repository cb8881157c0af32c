package api

import (
	"context"
	"net/http"
	"slices"

	"golang.org/x/sync/errgroup"
)

// StoreLinks holds the IDs of the services whose active version, and of those whose staged version, links to a store.
type StoreLinks struct{ Active, Staged []string }

// StoreLinks looks through every service that the token can see, because only a config store can be asked for its services.
func (c *Client) StoreLinks(ctx context.Context, storeID string) (links StoreLinks, err error) {
	services, err := c.Services(ctx)
	if err != nil {
		return links, err
	}
	active, staged := make([]bool, len(services)), make([]bool, len(services))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(maxParallelRequests)
	for i, service := range services {
		group.Go(func() (err error) {
			if active[i], err = c.linksTo(ctx, service, service.ActiveVersion(), storeID); err == nil {
				staged[i], err = c.linksTo(ctx, service, service.StagedVersion(), storeID)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return links, err
	}
	for i, service := range services {
		if active[i] {
			links.Active = append(links.Active, service.ID)
		}
		if staged[i] {
			links.Staged = append(links.Staged, service.ID)
		}
	}
	return links, nil
}

func (c *Client) linksTo(ctx context.Context, service Service, version int, storeID string) (bool, error) {
	if version == 0 {
		return false, nil
	}
	type link struct {
		StoreID string `json:"resource_id"`
	}
	var links []link
	err := c.Get(ctx, VersionRef{service.ID, version}.Path("resource"), &links)
	// It is not known whether a VCL service can have links, so it may refuse to list them.
	if _, refused := Refusal(err, http.StatusBadRequest); service.Type == "vcl" && (refused || IsNotFound(err)) {
		return false, nil
	}
	return slices.Contains(links, link{storeID}), err
}
