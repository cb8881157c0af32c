package api

import (
	"context"
	"net/url"
)

// These are the most items and entries that one resource manages.
const (
	MaxDictionaryItems = 25_000
	MaxACLEntries      = 10_000
)

// Item is an entry of a dictionary or a config store.
type Item struct {
	Key   string `json:"item_key"`
	Value string `json:"item_value"`
}

// ACLEntry is an entry of a service's ACL.
type ACLEntry struct {
	ID, IP, Comment string
	Subnet          *Int
	Negated         Int
}

// DictionaryItemsPath returns the path of a dictionary's items.
func DictionaryItemsPath(service, id string) string {
	return Path("service", service, "dictionary", id, "items")
}

// ACLEntriesPath returns the path of an ACL's entries.
func ACLEntriesPath(service, id string) string { return Path("service", service, "acl", id, "entries") }

// DictionaryItems reads every item at a DictionaryItemsPath.
func (c *Client) DictionaryItems(ctx context.Context, path string) ([]Item, error) {
	return List[Item](ctx, c, Request{Path: path, Query: url.Values{"per_page": {"1000"}}}, LinkHeaderPaging)
}

// ACLEntries reads every entry at an ACLEntriesPath.
func (c *Client) ACLEntries(ctx context.Context, path string) ([]ACLEntry, error) {
	return List[ACLEntry](ctx, c, Request{Path: path}, LinkHeaderPaging)
}

// IsReservedKey reports whether Terraform's SDK uses key to store the size of a map or a list, so that a map in state cannot have it.
func IsReservedKey(key string) bool { return key == "%" || key == "#" }

// SecretNames lists the secrets at path. It asks for pages of 100, which Fastly's reference gives as the default, because
// recorded replies have pages of 10.
func (c *Client) SecretNames(ctx context.Context, path string) (names []string, err error) {
	secrets, err := List[struct{ Name string }](ctx, c, Request{Path: path, Query: url.Values{"limit": {"100"}}}, CursorPaging)
	for _, secret := range secrets {
		names = append(names, secret.Name)
	}
	return names, err
}
