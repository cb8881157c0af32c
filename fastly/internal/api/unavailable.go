package api

// IsUnavailable is true of a client that fails every request, as in a plan that does not know the provider's arguments yet.
func (c *Client) IsUnavailable() bool { return c.unavailable != nil }
