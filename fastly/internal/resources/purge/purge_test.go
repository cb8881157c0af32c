package purge

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

func TestAURLBecomesAPathThatCanOnlyPurge(t *testing.T) {
	for address, want := range map[string]string{
		"HTTPS://WWW.example.com":         "/purge/www.example.com/",
		"example.com/a b%2F%?z=1&a=2#top": "/purge/example.com/a%20b%2F%25?z=1&a=2",
		"bücher.example/?a=../b":          "/purge/xn--bcher-kva.example/?a=../b",
		"example.com/../service":          "",
		"example.com/%2e%2e/service":      "",
		"example.com/./a":                 "",
		"../service":                      "",
		"/index.html":                     "",
	} {
		path, err := purgePath(address)
		assert.Equal(t, want, path, address)
		assert.Equal(t, want == "", err != nil, address)
	}
}

func TestWhatAPlanRefuses(t *testing.T) {
	r := resourcetest.New(t, Types()).Resource("fastly_purge")
	for config, problem := range map[string]string{
		`keys = [" "]`:                                 "no target",
		`keys = [unknown]`:                             "",
		`all = true, keys = ["a"]`:                     "cannot be combined",
		`all = true, soft = true`:                      "cannot be soft",
		`keys = [null, "s3cret b"]`:                    "keys[1] holds white space",
		`urls = ["/s3cret"]`:                           "urls[0] is not a URL",
		`keys = ["` + strings.Repeat("k", 1025) + `"]`: "1025 bytes",
	} {
		r.Plan(`service_id = "s", ` + config).Fails(problem).Hides("s3cret")
	}
}

func TestOnlyAChangePurgesAndAFailureIsTriedAgain(t *testing.T) {
	a := resourcetest.New(t, Types())
	a.MakeService("service")
	var keys strings.Builder
	for i := range keysPerPurge + 1 {
		fmt.Fprintf(&keys, `"key-%03d", `, i)
	}
	r := a.Resource("fastly_purge")
	r.Converges(`service_id = service, keys = [` + keys.String() + `]`)
	path := "POST /service/" + a.Vars["service"]
	assert.Equal(t, []string{path + `/purge {"surrogate_keys":["key-256"]}`}, a.Writes()[1:])

	const config = `service_id = service, urls = ["example.com/s3cret"]`
	a.Fail("POST", "", emulator.Fault{Status: 400, Body: `{"msg":"bad example.com/s3cret"}`})
	r.Apply(config).Fails("bad").Hides("s3cret")
	a.PlanSummary = "full"
	r.Apply(config).Fails("s3cret")
	a.Inject(nil)
	a.ResetRequests()
	r.Converges(`service_id = service, all = true`)
	r.Apply(resourcetest.Removed).OK()
	assert.Equal(t, []string{path + "/purge_all"}, a.Writes())
}
