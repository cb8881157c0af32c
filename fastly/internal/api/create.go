package api

import (
	"cmp"
	"context"
	"net/http"
	"slices"
)

// CreateOnce posts r and returns the new object's ID. Alike lists the IDs of the objects that resemble it:
// after a lost reply, one that was not there before is ours. Creates of one likeness take turns.
func (c *Client) CreateOnce(ctx context.Context, r Request, likeness string, alike func(context.Context) ([]string, error)) (string, error) {
	unlock, err := c.Lock(ctx, r.Path+" "+likeness)
	if err != nil {
		return "", err
	}
	defer unlock()
	before, err := alike(ctx)
	if err != nil {
		return "", err
	}
	var made struct {
		ID   string
		Data struct{ ID string }
	}
	r.Method = http.MethodPost
	r.Verify = func() error { return Expect(made.ID != "" || made.Data.ID != "", "an ID") }
	r.TookEffect = func(ctx context.Context) (bool, error) {
		now, err := alike(ctx)
		for _, id := range now {
			if !slices.Contains(before, id) {
				made.ID = id
			}
		}
		return made.ID != "", err
	}
	err = c.Do(ctx, r, &made)
	return cmp.Or(made.ID, made.Data.ID), err
}

// Lock gives one caller at a time a turn on name, for work that takes several requests.
func (c *Client) Lock(ctx context.Context, name string) (unlock func(), err error) {
	unlock, _, err = c.lock(ctx, "turn "+name)
	return unlock, err
}

// ServiceDeleted is also true of a service that Fastly does not find.
func (c *Client) ServiceDeleted(ctx context.Context, id string) (bool, error) {
	var service Service
	err := c.Do(ctx, Request{Path: Path("service", id), Verify: func() error { return Expect(service.ID != "", "the service's ID") }}, &service)
	if IsNotFound(err) {
		return true, nil
	}
	return service.Deleted(), err
}
