package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
)

// Fastly's 404 may have no body in these collections. A proxy's may have none either, so the list has to confirm it.
var confirmedByList = map[string]Paging{
	"/ai-runtime-control/v1/keys":                 CursorPaging,
	"/ai-runtime-control/v1/provider-connections": CursorPaging,
	"/notifications/v1/event-mappings":            CursorPaging,
	"/dns/v1/zones":                               CursorPaging,
	"/dns/v1/tsig-keys":                           CursorPaging,
	"/resources/acls":                             CursorPaging,
	"/resources/object-storage/access-keys":       UnpagedData,
	"/resources/stores/kv":                        CursorPaging,
	"/resources/stores/secret":                    CursorPaging,
}

// errGone stands for a 404 with no body that a list has confirmed.
var errGone = errors.New(http.StatusText(http.StatusNotFound))

// confirmBareNotFound returns errGone if Fastly's list lacks what the request names, and otherwise why the 404 proves nothing.
func (c *call) confirmBareNotFound(ctx context.Context) error {
	for collection, paging := range confirmedByList {
		rest, isInside := strings.CutPrefix(c.Path, collection+"/")
		if !isInside {
			continue
		}
		listed, err := c.isListed(ctx, collection, paging, strings.Split(rest, "/"))
		switch {
		case IsNotFound(err) || err == nil && !listed: // The first says that a key's or a secret's whole store is gone.
			return errGone
		case err != nil:
			return fmt.Errorf("the reply has no body, and the list that could confirm it cannot be read: %w", err)
		}
		return errors.New("the reply has no body and may be a proxy's, because Fastly still lists the object: try again")
	}
	return errRefused
}

// isListed looks for the key or the secret that the segments name, or else for the object that they start with.
func (c *call) isListed(ctx context.Context, collection string, paging Paging, segments []string) (bool, error) {
	type object struct {
		ID        string
		AccessKey string `json:"access_key"`
	}
	if len(segments) != 3 || segments[1] != "keys" && segments[1] != "secrets" {
		objects, err := List[object](ctx, c.client, Request{Path: collection}, paging)
		return slices.ContainsFunc(objects, func(o object) bool { return Path(o.ID+o.AccessKey) == "/"+segments[0] }), err
	}
	name, _ := url.PathUnescape(segments[2])
	request := Request{Path: path.Dir(c.Path)}
	if segments[1] == "secrets" {
		names, err := c.client.SecretNames(ctx, request.Path)
		return slices.Contains(names, name), err
	}
	// Keys are sorted, so a key is the first of those that start with it.
	var body json.RawMessage
	var first page
	request.Query = url.Values{"prefix": {name}, "limit": {"1"}}
	request.Verify = func() (err error) {
		first, err = paging.decodePage(body)
		return err
	}
	err := c.client.Do(ctx, request, &body)
	return slices.ContainsFunc(first.Data, func(listed json.RawMessage) bool {
		var key string
		return json.Unmarshal(listed, &key) != nil || key == name
	}), err
}
