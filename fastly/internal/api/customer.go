package api

import "context"

// CustomerID returns the ID of the account that the token belongs to. That cannot change, so a client reads it once.
func (c *Client) CustomerID(ctx context.Context) (string, error) {
	unlock, _, err := c.lock(ctx, "customer ID")
	if err != nil {
		return "", err
	}
	defer unlock()
	if c.customerID != "" {
		return c.customerID, nil
	}
	var user struct {
		CustomerID string `json:"customer_id"`
	}
	request := Request{Path: "/current_user", Verify: func() error { return Expect(user.CustomerID != "", "the account's ID") }}
	if err := c.Do(ctx, request, &user); err != nil {
		return "", err
	}
	c.customerID = user.CustomerID
	return c.customerID, nil
}
