package review

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/review/release"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service/model"
)

func TestWhatTheGateStops(t *testing.T) {
	blocks := func(kind, before, after string, more ...string) string {
		side := func(members string) string {
			if members == "" {
				return site
			}
			return fmt.Sprintf(`%s,%q:[{%s}]`, site, kind, members)
		}
		return change("fastly_service_vcl", update, side(before), side(after), append(more, newVersion)[0])
	}
	promotion := func(from int, kind string, before, after catalog.Object, marks string) string {
		made, _ := model.Compare(catalog.For(catalog.Delivery).Get(kind), before, after)
		encoded, err := release.Of(model.State{Cloned: from}, model.State{Cloned: 2}, []model.Change{made}).Encode()
		require.NoError(t, err)
		return change("fastly_service_vcl", update, site+fmt.Sprintf(`,"cloned_version":2,"unreleased_changes":%q`, encoded), site, `,"after_unknown":{"active_version":true}`+marks)
	}
	const (
		tls, limiter     = `"name":"a","address":"o","use_ssl":true`, `"name":"a","action":"response","rps_limit":10,"http_methods":"GET,PUT"`
		waf, link        = `"ngwaf":[{"enabled":true,"workspace_id":"w","traffic_ramp":100}]`, `"domain_id":"d","service_id":"s"`
		hsts             = `"name":"a","type":"response","action":"set","destination":"http.Strict-Transport-Security","source":"\"max-age=9; preload\""`
		refusal, wider   = `"name":"a","status":403,"request_condition":"c"`, "[wider_access]"
		condition        = `"name":"c","type":"REQUEST","statement":"req.http.A"`
		narrower, inline = condition + `,"statement":"req.http.B"`, `"name":"a","status":403,"initial_condition":"req.http.A"`
		weaker           = "[weaker_protection]"
	)
	guarded := func(condition, refusals string, more ...string) string {
		side := site + `,"condition":[{%s}],"response_object":[{%s}]`
		return change("fastly_service_vcl", update, fmt.Sprintf(side, `"name":"c","type":"REQUEST","statement":"req.http.A"`, refusal), fmt.Sprintf(side, condition, refusals), append(more, newVersion)[0])
	}
	const checked, lax = tls + `,"ssl_check_cert":true,"ssl_cert_hostname":"o"`, hsts + `,"name":"b","source":"\"max-age=0\""`
	ciphers := func(before, after string) string {
		return blocks("backend", tls+`,"ssl_ciphers":"`+before+`"`, tls+`,"ssl_ciphers":"`+after+`"`)
	}
	headers := func(before string, after ...string) string {
		return blocks("ordered_header", before, strings.Join(after, "},{"))
	}
	entries := func(before, after string) string {
		return change("fastly_service_acl_entries", update, owned+`"entries":{`+before+"}", owned+`"entries":{`+after+"}", "")
	}
	const routingType, routingLinkType, routed = "fastly_routing_config", "fastly_routing_config_domain_link", `"domain_id":"d","routing_config_id":"r"`
	routes := func(pathsAndServices ...string) string {
		var paths []string
		for pair := range slices.Chunk(pathsAndServices, 2) {
			paths = append(paths, fmt.Sprintf(`{"path":%q,"rule":[{"action_value":%q}]}`, pair[0], pair[1]))
		}
		return `"name":"n","path":[` + strings.Join(paths, ",") + "]"
	}
	header := func(destination, source string) string {
		return fmt.Sprintf(`%s,"name":"b","destination":%q,"source":%q`, hsts, "http."+destination, source)
	}
	const plain, allowOrigin = `"name":"b","address":"O"`, "Access-Control-Allow-Origin"
	named, secret := catalog.Object{"name": {Text: "a"}}, catalog.Object{"name": {Text: "s3cret"}}
	for name, row := range map[string]struct{ changes, want string }{
		"TLS off":                         {blocks("backend", tls, tls+`,"use_ssl":false`), weaker},
		"TLS on":                          {blocks("backend", tls+`,"use_ssl":false`, tls), "[]"},
		"TLS off under a new name":        {blocks("backend", tls, `"name":"b","address":"o"`), weaker},
		"TLS unknown":                     {blocks("backend", tls, `"name":"a","address":"o"`, `,"after_unknown":{"backend":[{"use_ssl":true}]}`), weaker},
		"backends unknown":                {blocks("backend", tls, "", `,"after_unknown":{"backend":true}`), weaker},
		"a removed backend":               {blocks("backend", tls, ""), "[]"},
		"no certificate check":            {blocks("backend", tls+`,"ssl_check_cert":true`, tls+`,"ssl_check_cert":false`), weaker},
		"an older TLS":                    {blocks("backend", tls+`,"min_tls_version":"1.3"`, tls+`,"min_tls_version":"1.2"`), weaker},
		"another name in the certificate": {blocks("backend", checked, checked+`,"ssl_cert_hostname":"other"`), weaker},
		"no name in the certificate":      {blocks("backend", checked, checked+`,"ssl_cert_hostname":""`), weaker},
		"a name that is unknown":          {blocks("backend", checked, checked, `,"after_unknown":{"backend":[{"ssl_cert_hostname":true}]}`), weaker},
		"a name that follows the address": {blocks("backend", checked, checked+`,"address":"p","ssl_cert_hostname":"P"`), "[]"},
		"a name that was not checked":     {blocks("backend", checked+`,"ssl_check_cert":false`, checked+`,"ssl_cert_hostname":"other"`), "[]"},
		"another authority":               {blocks("backend", checked+`,"ssl_ca_cert":"a"`, checked+`,"ssl_ca_cert":"b"`), weaker},
		"TLS 1.3 refused":                 {blocks("backend", tls, tls+`,"max_tls_version":"1.2"`), weaker},
		"ciphers in place of Fastly's":    {ciphers("", "RC4-MD5"), weaker},
		"Fastly's ciphers":                {ciphers("A", ""), weaker},
		"one more cipher":                 {ciphers("A:B", "A:B:C"), weaker},
		"fewer ciphers":                   {ciphers("A:B", "B"), weaker},
		"a pinned backend":                {change("fastly_service_backend", update, tls, tls+`,"use_ssl":false`, ""), weaker},
		"force_ssl removed":               {blocks("request_setting", `"name":"a","force_ssl":true`, ""), weaker},
		"force_ssl renamed":               {blocks("request_setting", `"name":"a","force_ssl":true`, `"name":"b","force_ssl":true`), "[]"},
		"a removed limiter":               {blocks("rate_limiter", limiter, ""), weaker},
		"a limiter that only logs":        {blocks("rate_limiter", limiter, limiter+`,"action":"log_only"`), weaker},
		"fewer methods":                   {blocks("rate_limiter", limiter, limiter+`,"http_methods":"GET"`), weaker},
		"more methods":                    {blocks("rate_limiter", limiter, limiter+`,"http_methods":"GET,POST,PUT"`), "[]"},
		"the firewall removed":            {blocks("product_enablement", waf, ""), weaker},
		"the firewall first named off":    {blocks("product_enablement", "", `"ngwaf":[{"enabled":false}]`), weaker},
		"another product":                 {blocks("product_enablement", waf, waf+`,"websockets":true`), "[]"},
		"a removed refusal":               {blocks("response_object", `"name":"a","status":403`, ""), "[wider_access]"},
		"a removed security header":       {blocks("header", `"name":"a","type":"response","action":"set","destination":"http.X-Frame-Options"`, ""), weaker},
		"a refusal's condition edited":    {guarded(narrower, refusal), wider},
		"its condition unknown":           {guarded(condition, refusal, `,"after_unknown":{"condition":[{"statement":true}]}`), wider},
		"its condition renamed":           {guarded(condition+`,"name":"d"`, refusal+`,"name":"b","request_condition":"d"`), "[]"},
		"its inline condition edited":     {blocks("response_object", inline, inline+`,"initial_condition":"req.http.B"`), wider},
		"its pinned condition edited":     {change("fastly_service_condition", update, condition, narrower, "") + "," + change("fastly_service_response_object", noOp, refusal, refusal, ""), wider},
		"two refusals renamed":            {blocks("response_object", inline+`},{"name":"b","status":401`, inline+`,"name":"c"},{"name":"d","status":401`), "[]"},
		"a refusal becomes a 404":         {guarded(condition, refusal+`,"status":404`), "[]"},
		"a refusal becomes a 200":         {guarded(condition, refusal+`,"status":200`), wider},
		"a shorter HSTS":                  {blocks("header", hsts, hsts+`,"source":"\"max-age=0; preload\""`), weaker},
		"HSTS with no preload":            {blocks("header", hsts, hsts+`,"source":"\"max-age=10\""`), weaker},
		"a longer HSTS":                   {blocks("header", hsts, hsts+`,"source":"\"max-age=10; includeSubDomains; preload\""`), "[]"},
		"HSTS with a condition":           {blocks("ordered_header", hsts, hsts+`,"condition":"resp.status == 200"`), weaker},
		"HSTS left to the origin":         {blocks("header", hsts, hsts+`,"ignore_if_set":true`), weaker},
		"HSTS in the request":             {blocks("header", hsts, hsts+`,"type":"request"`), weaker},
		"HSTS becomes a deletion":         {blocks("header", hsts, hsts+`,"action":"delete"`), weaker},
		"a new rule deletes HSTS":         {blocks("header", "", hsts+`,"action":"delete"`), weaker},
		"a new rule sets HSTS":            {blocks("header", "", hsts), "[]"},
		"a second rule overrides HSTS":    {headers(hsts, hsts, lax), weaker},
		"it is renamed meanwhile":         {headers(hsts, hsts+`,"name":"c"`, lax), weaker},
		"a second rule appends to it":     {headers(hsts, hsts, lax+`,"action":"append"`), weaker},
		"a second rule is stricter":       {headers(hsts, hsts, lax+`,"source":"\"max-age=10; preload\""`), "[]"},
		"a rule for another header":       {headers(hsts, hsts, lax+`,"destination":"http.X-Frame-Options"`), "[]"},
		"a rule for an unknown header":    {blocks("header", hsts, hsts+"},{"+lax, `,"after_unknown":{"header":[{},{"destination":true}]}`), "[weaker_protection wider_access]"},
		"an override loses its condition": {headers(hsts+"},{"+lax+`,"condition":"req.http.A"`, hsts, lax), weaker},
		"an override comes to run last":   {headers(lax+"},{"+hsts, hsts, lax), weaker},
		"an override only makes room":     {headers(hsts+"},{"+lax, `"name":"c","type":"response","action":"delete","destination":"http.A"`, hsts, lax), "[]"},
		"a pinned override":               {change("fastly_service_header", create, "", lax, "") + "," + change("fastly_service_header", noOp, hsts, hsts, ""), weaker},
		"a plain backend beside TLS":      {blocks("backend", tls, tls+"},{"+plain), weaker},
		"two in the place of TLS":         {blocks("backend", tls, plain+"},{"+plain+`,"name":"c"`), weaker},
		"an unchecked backend beside TLS": {blocks("backend", checked, checked+"},{"+checked+`,"name":"b","ssl_check_cert":false`), weaker},
		"an older TLS beside a newer":     {blocks("backend", tls+`,"min_tls_version":"1.3"`, tls+`,"min_tls_version":"1.3"},{`+tls+`,"name":"b"`), weaker},
		"a second backend that is alike":  {blocks("backend", checked, checked+"},{"+checked+`,"name":"b","weight":1`), "[]"},
		"a client that is told apart":     {blocks("rate_limiter", limiter+`,"client_key":"client.ip"`, limiter+`,"client_key":"client.ip,req.url"`), weaker},
		"clients that are taken together": {blocks("rate_limiter", limiter+`,"client_key":"client.ip,req.url"`, limiter+`,"client_key":"client.ip"`), "[]"},
		"a longer window":                 {blocks("rate_limiter", limiter+`,"window_size":10`, limiter+`,"window_size":60`), weaker},
		"the request names the origin":    {blocks("header", header(allowOrigin, `"https://a.test"`), header(allowOrigin, "req.http.Origin")), wider},
		"any origin, escaped":             {blocks("header", "", header(allowOrigin, `"%2A"`)), wider},
		"the origin is rewritten":         {blocks("header", "", header(allowOrigin, `"https://a.test"`)+`,"action":"regex"`), wider},
		"any origin, with no condition":   {blocks("header", header(allowOrigin, "req.http.Origin")+`,"condition":"req.http.A"`, header(allowOrigin, "req.http.Origin")), wider},
		"any origin, with a new priority": {blocks("header", header(allowOrigin, `"*"`), header(allowOrigin, `"*"`)+`,"priority":5`), "[]"},
		"no origin may read":              {blocks("header", "", header(allowOrigin, "")+`,"action":"delete"`), "[]"},
		"a region's IPv6 addresses":       {entries("", `"2a00::/12":""`), wider},
		"one network's IPv6 addresses":    {entries("", `"2003::/19":""`), "[]"},
		"IPv4 as IPv6":                    {entries("", `"::ffff:0:0/96":""`), wider},
		"an exception becomes an entry":   {entries(`"!10.1.0.0/16":""`, `"10.1.0.0/16":""`), wider},
		"a plain one for another origin":  {blocks("backend", tls, tls+"},{"+plain+`,"address":"p"`), "[]"},
		"a plain one is renamed":          {blocks("backend", tls+"},{"+plain, tls+"},{"+plain+`,"name":"c"`), "[]"},
		"a second rule sets a subfield":   {headers(hsts, hsts, header("Strict-Transport-Security:max-age", `"1"`)), weaker},
		"HSTS becomes a subfield":         {blocks("header", hsts, hsts+`,"destination":"http.Strict-Transport-Security:a"`), weaker},
		"a new rule ends HSTS":            {blocks("header", "", lax), weaker},
		"a new subfield ends HSTS":        {blocks("header", "", header("Strict-Transport-Security:max-age", `"0"`)), weaker},
		"that rule is renamed":            {blocks("header", lax, lax+`,"name":"c"`), "[]"},
		"no Referrer-Policy":              {blocks("header", header("Referrer-Policy", `"a"`), ""), weaker},
		"no Permissions-Policy":           {blocks("header", header("Permissions-Policy", `"a"`), ""), weaker},
		"no Cross-Origin-Opener-Policy":   {blocks("header", header("Cross-Origin-Opener-Policy", `"a"`), ""), weaker},
		"any origin may read":             {blocks("header", header(allowOrigin, `"https://a.test"`), header(allowOrigin, ` "*"`)), wider},
		"one origin may read":             {blocks("header", header(allowOrigin, `"*"`), header(allowOrigin, `"https://a.test"`)), "[]"},
		"everyone in two entries":         {entries("", `"0.0.0.0/1":"","128.0.0.0/1":""`), wider},
		"all public IPv6 addresses":       {entries("", `"2000::/3":""`), wider},
		"large reserved ranges":           {entries("", `"224.0.0.0/4":"","fc00::/7":""`), "[]"},
		"a wider entry":                   {entries(`"10.0.1.0/24":"","10.0.2.1":""`, `"10.0.0.0/16":""`), "[]"},
		"an entry left to an exception":   {entries(`"10.0.1.0/24":"","!10.0.0.0/16":""`, `"10.0.0.0/8":"","!10.0.0.0/16":""`), "[data_loss]"},
		"an exception goes":               {entries(`"10.0.0.0/8":"","!10.0.0.0/16":""`, `"10.0.0.0/8":""`), "[data_loss]"},
		"a wider entry, another action":   {change("fastly_compute_acl_entries", update, owned+`"entries":{"10.0.0.0/24":"ALLOW"}`, owned+`"entries":{"10.0.0.0/16":"BLOCK"}`, ""), "[data_loss]"},
		"the provider knows of a hotfix":  {blocks("backend", tls, tls+`,"port":1`, `,"after_unknown":{"cloned_version":true,"changed_outside":true}`), "[undoes_outside_change]"},
		"it knows of a hotfixed item":     {change(itemsType, update, owned+`"items":{"a":"1"}`, owned+`"items":{"a":"2"}`, `,"after_unknown":{"changed_outside":true}`), "[undoes_outside_change]"},
		"a negated entry":                 {entries(`"10.0.0.0/8":""`, `"!10.0.0.0/8":""`), wider},
		"an exception to an entry":        {entries(`"10.0.0.0/8":""`, `"10.0.0.0/8":"","!10.1.0.0/16":""`), wider},
		"an exception's comment":          {entries(`"!10.1.0.0/16":""`, `"!10.1.0.0/16":"Office"`), "[]"},
		"a narrower entry":                {entries(`"10.0.0.0/8":""`, `"10.0.0.0/16":""`), "[data_loss]"},
		"an exception in a new ACL":       {change("fastly_service_acl_entries", create, "", `"entries":{"!10.1.0.0/16":""}`, `,"after_unknown":{"acl_id":true}`), "[]"},
		"a Compute entry allows":          {change("fastly_compute_acl_entries", update, owned+`"entries":{"::1/128":"BLOCK"}`, owned+`"entries":{"::1/128":"allow"}`, ""), wider},
		"a Compute entry blocks":          {change("fastly_compute_acl_entries", update, owned+`"entries":{"::1/128":"ALLOW"}`, owned+`"entries":{"::1/128":"BLOCK"}`, ""), "[]"},
		"an entry for everyone":           {change("fastly_service_acl_entries", update, owned+`"entries":{}`, owned+`"entries":{"0.0.0.0/0":""}`, ""), wider},
		"an entry for a network":          {change("fastly_service_acl_entries", update, owned+`"entries":{}`, owned+`"entries":{"10.0.0.0/8":""}`, ""), "[]"},
		"items start to be managed":       {change(itemsType, update, owned+`"items":{"a":"1"}`, owned+`"manage_items":true,"items":{"a":"1"}`, ""), "[undoes_outside_change]"},
		"a failed apply is finished":      {change(itemsType, update, owned+`"items":{"a":"1"}`, owned+`"items":{"a":"1"}`, `,"after_unknown":{"id":true}`), "[data_loss]"},
		"public logs":                     {blocks("logging_s3", `"name":"a"`, `"name":"a","acl":"public-read"`), "[wider_access]"},
		"a VCL error":                     {blocks("snippet", "", `"name":"a","type":"recv","content":"unset req.http.A"`), "[vcl_error]"},
		"a VCL error in marked text":      {blocks("snippet", "", `"name":"s3cret","type":"recv","content":"s3cret;"`, `,"after_sensitive":{"snippet":true}`), "[vcl_error]"},
		"an error in dynamic content":     {change(snippetContentType, create, "", `"content":"unset req.http.A"`, ""), "[vcl_error]"},
		"an added item":                   {change(itemsType, update, owned+`"items":{}`, owned+`"items":{"a":"1"}`, ""), "[]"},
		"a key, in an unknown mode":       {change(itemsType, update, `"manage_items":true,"items":{"a":"1"}`, `"items":{}`, `,"after_unknown":{"manage_items":true}`), "[data_loss]"},
		"a key in old state":              {change("fastly_kvstore_items", update, `"items":{"a":"1"}`, `"items":{}`, ""), "[data_loss]"},
		"a relinked domain":               {change("fastly_domain_service_link", update, link, link+`,"service_id":"t"`, ""), "[domain_removed]"},
		"a linked service destroyed":      {change("fastly_service_vcl", destroy, site, "", "") + "," + change("fastly_domain_service_link", noOp, link, link, ""), "[data_loss domain_removed]"},
		"a rerouted domain":               {change(routingLinkType, update, routed, routed+`,"routing_config_id":"q"`, ""), "[domain_removed]"},
		"another routed domain":           {change(routingLinkType, update, routed, routed+`,"domain_id":"e"`, ""), "[domain_removed]"},
		"a domain no longer routed":       {change(routingLinkType, destroy, routed, "", ""), "[domain_removed destroys_resource]"},
		"a removed path":                  {change(routingType, update, routes("/a", "s", "/b", "s"), routes("/a", "s"), ""), "[domain_removed]"},
		"services swap paths":             {change(routingType, update, routes("/a", "s", "/b", "t"), routes("/a", "t", "/b", "s"), ""), "[domain_removed]"},
		"paths added and reordered":       {change(routingType, update, routes("/a", "s", "/b", "t"), routes("/c", "s", "/b", "t", "/a", "s"), ""), "[]"},
		"a routed service destroyed":      {change("fastly_service_vcl", destroy, site, "", "") + "," + change(routingType, noOp, routes("/a", "s"), routes("/a", "s"), ""), "[data_loss domain_removed]"},
		"a promotion":                     {promotion(1, "backend", nil, named, ""), "[]"},
		"a promotion of a marked name":    {promotion(1, "backend", nil, secret, `,"after_sensitive":{"backend":true}`), "[]"},
		"a list for other versions":       {promotion(3, "backend", nil, named, ""), "[releases_draft]"},
		"a promotion that ends TLS":       {promotion(1, "backend", named.With("use_ssl", catalog.Value{Bool: true}), named, ""), weaker},
		"a promotion that loses items":    {promotion(1, "dictionary", named, nil, ""), "[data_loss]"},
		"a promotion that ends a name":    {promotion(1, "domain", secret, nil, ""), "[domain_removed]"},
	} {
		result := reviewed(t, row.changes, "", false)
		failOn, err := report.ParseGate([]string{"default"})
		require.NoError(t, err)
		assert.Equal(t, row.want != "[]", result.Judge(failOn), name)
		assert.Equal(t, row.want, fmt.Sprint(result.Gate.StopsOn), "%s: %s", name, result.Text(false))
		assert.NotContains(t, result.Text(false), "s3cret", name)
	}
}

func TestUnknownVCLIsNamedAndStopsOnlyOnRequest(t *testing.T) {
	service := func(blocks, unknown, marks string) string {
		return change("fastly_service_vcl", update, site, site+blocks, `,"after_unknown":{"cloned_version":true,`+unknown+"}"+marks)
	}
	const snippet, header = `,"snippet":[{"name":"s3cret","type":"recv"}]`, `,"ordered_header":[{"name":"h","type":"request","action":"delete","destination":"http.A"}]`
	for name, row := range map[string]struct{ changes, want string }{
		"a snippet":           {service(`,"snippet":[{"name":"s","type":"recv"}]`, `"snippet":[{"content":true}]`, ""), `not checked: snippet "s".`},
		"a marked one":        {service(snippet, `"snippet":[{"content":true}]`, `,"after_sensitive":{"snippet":true}`), "not checked: snippet (sensitive name)."},
		"a dynamic block":     {service("", `"condition":true`, ""), "not checked: condition blocks (known after apply)."},
		"an inline condition": {service(header, `"ordered_header":[{"condition":true}]`, ""), `not checked: header "h".`},
		"a log's format":      {service(`,"logging_s3":[{"name":"l"}]`, `"logging_s3":[{"format":true}]`, ""), `not checked: logging_s3 "l".`},
		"an unknown scope":    {service("", `"ignore_objects":true`, ""), "None of its VCL was checked"},
		"a pinned resource":   {change("fastly_service_snippet", create, "", `"name":"s","type":"recv"`, `,"after_unknown":{"content":true}`), `not checked: snippet "s".`},
		"dynamic content":     {change(snippetContentType, create, "", `"snippet_id":"s"`, `,"after_unknown":{"content":true}`), "not checked: its content."},
		"an unused source":    {service(header, `"ordered_header":[{"source":true}]`, ""), ""},
		"an unknown address":  {service(`,"backend":[{"name":"b"}]`, `"backend":[{"address":true}]`, ""), ""},
	} {
		result := reviewed(t, row.changes, "", false)
		assert.Contains(t, result.Text(false), row.want, name)
		for names, stops := range map[string]bool{"default": false, "default vcl_unchecked": row.want != ""} {
			failOn, err := report.ParseGate(strings.Fields(names))
			require.NoError(t, err)
			assert.Equal(t, stops, result.Judge(failOn), "%s: %s", name, result.Text(false))
		}
	}
}

// The provider only warns of such a plan, even with outside_changes = "refuse".
func TestDestroyingContentsThatHaveAHotfixStops(t *testing.T) {
	for _, row := range []struct{ resourceType, applied, found string }{
		{itemsType, `"ownership":"declared","items":{"a":"1"}`, `"ownership":"declared","items":{"a":"2"}`},
		{itemsType, `"manage_items":true,"items":{}`, `"manage_items":true,"items":{"a":"2"}`},
		{"fastly_service_acl_entries", `"manage_entries":true,"entries":{}`, `"manage_entries":true,"entries":{"10.0.0.1":""}`},
		{snippetContentType, `"manage_snippets":true,"content":"# a"`, `"manage_snippets":true,"content":"# b"`},
	} {
		result := reviewed(t, change(row.resourceType, destroy, owned+row.applied, "", ""), change(row.resourceType, update, owned+row.applied, owned+row.found, ""), false)
		assert.Contains(t, kindsOf(result), "data_loss undoes_outside_change", row.found)
	}
}

func TestAFailedPlanStopsAtAnyGateAndHidesOthersDetails(t *testing.T) {
	logged := []planjson.LoggedError{{Summary: "Refused", Detail: "ours", Address: `module.m["a"].fastly_service.www`}, {Summary: "Invalid", Detail: "s3cret"},
		{Summary: "bad s3cret", Address: "other_thing.a"}, {Summary: "expected a number, got s3cret", Address: "fastly_user.a"}}
	var result report.Report
	AddFailure(&result, &planjson.Document{}, logged, false)
	assert.True(t, result.Judge([]report.DangerType{report.DataLoss}))
	assert.Contains(t, result.Text(false), "Refused: ours")
	assert.NotContains(t, result.Text(false), "s3cret")
}

func TestAPromotionIsJudgedByTheConditionsOfItsRefusals(t *testing.T) {
	for _, name := range []string{"c", catalog.InlineName(catalog.ResponseObject, "a", "request_condition")} {
		version := func(statement string) model.State {
			return model.State{Type: catalog.Delivery, Blocks: model.Blocks{
				catalog.Condition:      {{"name": {Text: name}, "type": {Text: "REQUEST"}, "statement": {Text: statement}}},
				catalog.ResponseObject: {{"name": {Text: "a"}, "status": {Number: 403}, "request_condition": {Text: name}}},
			}}
		}
		from, to := version("true"), version("false")
		listed := release.Of(from, to, model.AsWritten(model.CompareVersions(catalog.For(catalog.Delivery), from.Blocks, to.Blocks)))
		require.Len(t, listed.Changes, 1, name)
		assert.Equal(t, []release.Danger{{Type: report.WiderAccess, Clause: "fewer requests may be refused"}}, listed.Changes[0].Dangers, name)
	}
}

func TestAVersionThatAFailedApplyActivatedIsNoHotfix(t *testing.T) {
	for version, want := range map[int]string{1: "undoes_outside_change", 2: ""} {
		marker, err := release.OfFailedApply(version).Encode()
		require.NoError(t, err)
		old, found := origin(`"port":80`), origin(`"port":81`)+fmt.Sprintf(`,"active_version":2,"cloned_version":2,"unreleased_changes":%q`, marker)
		result := reviewed(t, change("fastly_service_vcl", update, found, old, newVersion), change("fastly_service_vcl", update, old, found, ""), false)
		assert.Equal(t, want, kindsOf(result), version)
	}
}

func TestAnErrorHidesASecretInAnyCaseAndKeepsItsWords(t *testing.T) {
	plan := &planjson.Document{Variables: map[string]*tfjson.PlanVariable{"a": {Value: []any{"S3cret", "l"}}}}
	plan.Config.RootModule = &tfjson.ConfigModule{Variables: map[string]*tfjson.ConfigVariable{"a": {Sensitive: true}}}
	var result report.Report
	AddFailure(&result, plan, []planjson.LoggedError{{Summary: "Invalid", Detail: "block l has myS3CRET.test", Address: "fastly_service.a"}}, false)
	assert.Contains(t, result.Text(false), "Invalid: block (sensitive) has my(sensitive).test")
}

func TestAGateNamesKindsOfDanger(t *testing.T) {
	types, err := report.ParseGate([]string{"Default", " new_5xx"})
	require.NoError(t, err)
	assert.True(t, slices.Contains(types, report.New5xx) && !slices.Contains(types, report.Immediate))
	for _, names := range [][]string{nil, {""}, {"default", "dataloss"}} {
		_, err = report.ParseGate(names)
		assert.ErrorContains(t, err, "data_loss", names)
	}
}

func TestAPlaceholderCountsAsTheHarmfulCaseAndIsNeverShown(t *testing.T) {
	service := func(kind, before, after string) string {
		return change("fastly_service_vcl", update, fmt.Sprintf(`%s,%q:[%s]`, site, kind, before), fmt.Sprintf(`%s,%q:[%s]`, site, kind, after), newVersion)
	}
	const (
		weaker = "weaker_protection"
		tls    = `{"name":"a","address":"o","use_ssl":true,"min_tls_version":`
		frames = `{"name":"a","type":"response","action":"set","source":"\"DENY\"","destination":`
	)
	for name, row := range map[string][2]string{
		"an older TLS":        {service("backend", tls+`HIDDEN}`, tls+`"1.0"}`), weaker},
		"the newest TLS":      {service("backend", tls+`HIDDEN}`, tls+`"1.3"}`), ""},
		"a redirected header": {service("header", frames+`HIDDEN}`, frames+`"http.A"}`), weaker},
		"a removed header":    {service("header", `{"name":HIDDEN,"type":HIDDEN,"action":HIDDEN,"destination":HIDDEN}`, ""), weaker},
		"a request header":    {service("header", `{"name":HIDDEN,"type":"request","action":HIDDEN,"destination":HIDDEN}`, ""), ""},
		"fewer methods":       {service("rate_limiter", `{"name":"a","action":"response","http_methods":HIDDEN}`, `{"name":"a","action":"response","http_methods":"GET"}`), weaker},
		"a new PGP key":       {service("logging_s3", `{"name":"a","public_key":HIDDEN}`, `{"name":"a","public_key":"k"}`), ""},
		"one of two backends": {service("backend", `{"name":HIDDEN,"address":HIDDEN,"use_ssl":true}`, `{"name":"a","address":"o"},{"name":"b","address":"p"}`), weaker},
		"a domain":            {service("domain", `{"name":HIDDEN}`, `{"name":"a.test"}`), "domain_removed"},
		"a pinned header":     {change("fastly_service_header", destroy, frames[1:]+"HIDDEN", "", ""), weaker},
		"the firewall's mode": {change("fastly_ngwaf_workspace", update, `"mode":HIDDEN`, `"mode":"log"`, ""), weaker},
		"a TLS activation":    {change("fastly_tls_activation", update, `"domain":HIDDEN`, `"domain":"a.test"`, ""), "domain_removed"},
		"a subscription":      {change("fastly_tls_subscription", update, `"domains":["a.test",HIDDEN]`, `"domains":["a.test"]`, ""), "domain_removed"},
		"an item":             {change(itemsType, update, owned+`"items":{HIDDEN:HIDDEN}`, owned+`"items":{}`, ""), "data_loss"},
		"an entry":            {change("fastly_service_acl_entries", update, owned+`"entries":{HIDDEN:""}`, owned+`"entries":{}`, ""), "data_loss"},
	} {
		for _, showText := range []bool{false, true} {
			result := reviewed(t, strings.ReplaceAll(row[0], "HIDDEN", `"(hidden by the provider: old text 1)"`), "", showText)
			assert.Equal(t, row[1], kindsOf(result), name)
			assert.NotContains(t, strings.ToLower(result.Text(false)), "hidden by the provider", name)
			for _, danger := range result.Dangers {
				assert.Regexp(t, "^Possibly", danger.Message, name)
				assert.NotContains(t, danger.Message, "until apply", name)
			}
		}
	}
}

func TestABackendThatLosesTLSHasOneDanger(t *testing.T) {
	const tls = `"address":"o","use_ssl":true,"ssl_check_cert":true,"ssl_cert_hostname":"o","min_tls_version":"1.3"`
	for _, name := range []string{"origin", "renamed"} {
		result := reviewed(t, change("fastly_service_vcl", update, origin(tls), origin(`"address":"o","name":"`+name+`"`), newVersion), "", false)
		assert.Len(t, result.Dangers, 1, name)
	}
}

func TestTheModeThatAnImportStoredIsNotListed(t *testing.T) {
	for imported, isListed := range map[string]bool{"true": false, "false": true} {
		result := reviewed(t, change(itemsType, update, `"manage_items":true,"imported":`+imported, `"manage_items":false,"ownership":"declared"`, ""), "", false)
		assert.Equal(t, isListed, strings.Contains(result.Text(false), "manage_items"), result.Text(false))
	}
}

func TestAnActionPassesOnlyWithAFreshDraft(t *testing.T) {
	const now = "2027-01-01T00:00:00Z"
	for _, lineage := range []release.Lineage{release.Fresh, release.Locked, release.Predates, release.Restores, ""} {
		added, _ := model.Compare(catalog.For(catalog.Delivery).Get(catalog.Backend), nil, catalog.Object{"name": {Text: "a"}})
		listed := release.Of(model.State{Cloned: 1}, model.State{Cloned: 2}, []model.Change{added})
		listed.Lineage = lineage
		encoded, err := listed.Encode()
		require.NoError(t, err)
		plan, err := planjson.Decode("plan", fmt.Appendf(nil, `{"format_version":"1.2","planned_values":{},"timestamp":%[1]q,
			"prior_state":{"format_version":"1.0","values":{"root_module":{"resources":[{"mode":"data","type":%[2]q,"values":{"service_id":"s","version":2,"read_at":%[1]q,"unreleased_changes":%[3]q}}]}}},
			"action_invocations":[{"type":"fastly_service_version_activate","config_values":{"service_id":"s","version":2}}]}`, now, release.DataSource, encoded))
		require.NoError(t, err)
		want := map[bool]string{false: "undoes_outside_change"}[lineage == release.Fresh]
		assert.Equal(t, want, kindsOf(Plan(plan, nil, false)), lineage)
	}
}
