// Package purge answers purge requests.
//
// # What the emulator simplifies
//
//   - A purge is answered, but has no effect.
package purge

import (
	"encoding/json"
	"net/http"
	"strings"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
	"terraform-provider-fastly/fastly/internal/emulator/service"
)

const (
	maxPurgeKeys     = 256
	maxPurgeKeyBytes = 1024
)

// AddRoutes serves the purge endpoints. They change nothing, because the emulator has no cache. A test can
// see what was purged in Server.Requests.
func AddRoutes(r *rest.Router) {
	purged := func(*rest.Call) (any, error) { return rest.JSON{"status": "ok", "id": rest.NewID()}, nil }
	r.AddUnlimited(http.MethodPost, "/purge/{url...}", purged)
	r.AddUnlimited(http.MethodPost, service.Path+"/purge/{key}", ofService(purged))
	r.AddUnlimited(http.MethodPost, service.Path+"/purge", ofService(purgeKeys))
	r.AddRateLimited(http.MethodPost, service.Path+"/purge_all", ofService(func(*rest.Call) (any, error) { return rest.StatusOK(), nil }))
}

func ofService(h rest.Handler) rest.Handler {
	return func(c *rest.Call) (any, error) {
		if err := service.CheckPath(c); err != nil {
			return nil, err
		}
		return h(c)
	}
}

func purgeKeys(c *rest.Call) (any, error) {
	keys := surrogateKeys(c)
	if len(keys) == 0 || len(keys) > maxPurgeKeys {
		return nil, rest.BadRequest("Give 1 to %d surrogate keys", maxPurgeKeys)
	}
	ids := rest.JSON{}
	for _, key := range keys {
		if !isValidSurrogateKey(key) {
			return nil, rest.BadRequest("Invalid surrogate key")
		}
		ids[key] = rest.NewID()
	}
	return ids, nil
}

// surrogateKeys returns the keys in the Surrogate-Key header or, if it has none, those in the body.
// A body that cannot be read gives no keys.
func surrogateKeys(c *rest.Call) []string {
	keys := strings.Fields(c.Header.Get("Surrogate-Key"))
	if len(keys) > 0 {
		return keys
	}
	if err := json.Unmarshal([]byte(c.Params["surrogate_keys"].Text), &keys); err != nil {
		return nil
	}
	return keys
}

func isValidSurrogateKey(key string) bool {
	isOneWord := len(strings.Fields(key)) == 1
	return isOneWord && len(key) <= maxPurgeKeyBytes
}
