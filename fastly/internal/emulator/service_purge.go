package emulator

import (
	"encoding/json"
	"net/http"
	"strings"
)

const (
	maxPurgeKeys     = 256
	maxPurgeKeyBytes = 1024
)

// purgeRoutes serves the purge endpoints. They change nothing, because the emulator has no cache. A test can
// see what was purged in Server.Requests.
func purgeRoutes(r *router) {
	purged := func(*call) (any, error) { return jsonObject{"status": "ok", "id": newID()}, nil }
	r.addUnlimited(http.MethodPost, "/purge/{url...}", purged)
	r.addUnlimited(http.MethodPost, servicePath+"/purge/{key}", purged)
	r.addUnlimited(http.MethodPost, servicePath+"/purge", purgeKeys)
	r.addRateLimited(http.MethodPost, servicePath+"/purge_all", func(*call) (any, error) { return statusOK(), nil })
}

func purgeKeys(c *call) (any, error) {
	keys := surrogateKeys(c)
	if len(keys) == 0 || len(keys) > maxPurgeKeys {
		return nil, badRequest("Give 1 to %d surrogate keys", maxPurgeKeys)
	}
	ids := jsonObject{}
	for _, key := range keys {
		if !isValidSurrogateKey(key) {
			return nil, badRequest("Invalid surrogate key")
		}
		ids[key] = newID()
	}
	return ids, nil
}

// surrogateKeys returns the keys in the Surrogate-Key header or, if it has none, those in the body.
// A body that cannot be read gives no keys.
func surrogateKeys(c *call) []string {
	keys := strings.Fields(c.header.Get("Surrogate-Key"))
	if len(keys) > 0 {
		return keys
	}
	if err := json.Unmarshal([]byte(c.params["surrogate_keys"].text), &keys); err != nil {
		return nil
	}
	return keys
}

func isValidSurrogateKey(key string) bool {
	isOneWord := len(strings.Fields(key)) == 1
	return isOneWord && len(key) <= maxPurgeKeyBytes
}
