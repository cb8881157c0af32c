package service

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/emulator"
)

func TestPlanSummary(t *testing.T) {
	w := acctest.New(t)
	others := site.Block("backend", "untouched", `address = "untouched.example.net"`)
	w.ApplyOnly(site.Config(site.Origin + others +
		site.Block("snippet", "old_redirects", `type = "recv"; content = "#"`) + site.Block("vcl", "main", `main = true; content = "# a\n# b\n"`) +
		site.Block("logging_https", "logs", `url = "https://logs.example.net"; header_value = "old-credential"; method = "PUT"`)))
	assert.NotContains(t, w.RequireEmptyPlan().Text(), "Warning")

	changed := site.Config(others + `comment = "new"` + "\n" + `domain { name = "shop.${local.domain}" }` + "\n" +
		site.Block("backend", "origin", `address = "new.example.net"; port = 443`) + site.Block("vcl", "main", `main = true; content = "# a\n# c\n# d\n# e\n"`) +
		site.Block("logging_https", "logs", `url = "https://logs.example.net"; header_value = "new-credential"`))
	summary := func() (diff, summary string) {
		diff, summary, _ = strings.Cut(w.Plan(changed).Output, "Warning: ")
		return diff, summary
	}
	diff, brief := summary()
	assert.Contains(t, brief, `Service "www": 6 changes, in a new version that will be activated`)
	assert.Contains(t, brief, `
  + 1 domain
  ~ service: comment (takes effect at once)
  ~ backend "origin": address, port 80 -> 443
  ~ vcl "main": content (+3 -1 lines)
  - snippet "old_redirects"
  ~ logging_https "logs": method "PUT" -> "POST", header_value
`)
	assert.Contains(t, diff, "new.example.net", "Terraform's own diff has the backend in the clear")
	assert.NotContains(t, diff, "untouched")

	w.Provider(`plan_summary = "full"`)
	_, full := summary()
	assert.Contains(t, full, `address "origin.example.net" -> "new.example.net"`)
	assert.Contains(t, full, "      -# b\n      +# c\n")
	assert.NotContains(t, full, "credential")

	w.Provider(`plan_summary = "off"`)
	_, off := summary()
	assert.Empty(t, off)
}

func TestTheSummaryIsWhatApplyWrites(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(site.Config(site.Production))
	r := site.At(w, site.WWW)
	w.Emulator().ResetRequests()
	applied := w.ApplyOnly(site.Config(strings.NewReplacer(
		"port = 443", "port = 444", `"tag"`, `"label"`, "status = 410", "status = 404", `condition = "beresp.status >= 500"`, "", "default_ttl     = 60", "",
	).Replace(site.Production)))

	requests := map[string][]string{"+": {"POST"}, "~": {"PUT"}, "-": {"DELETE"}, "-/+": {"DELETE", "POST"}}
	paths := map[string]string{"cache_setting": "cache_settings", "rate_limiter": "rate-limiters"}
	var promised, sent []string
	plan, _, _ := strings.Cut(applied.Output, "Modifying...")
	_, plan, _ = strings.Cut(plan+applied.Output[len(plan):], "Warning: Service")
	plan, _, _ = strings.Cut(plan, "Warning")
	for _, line := range regexp.MustCompile(`(?m)^  (-/\+|[-+~]) (\w+)`).FindAllStringSubmatch(plan, -1) {
		for _, method := range requests[line[1]] {
			if path, differs := paths[line[2]]; differs {
				line[2] = path
			}
			promised = append(promised, method+" "+line[2])
		}
	}
	for _, write := range w.Writes() {
		method, path, _ := strings.Cut(write, " ")
		if collection := strings.Split(strings.TrimPrefix(path, r.Path("2")), "/")[1]; collection != "service" && collection != "activate" {
			sent = append(sent, method+" "+collection)
		}
	}
	// An inline condition is shown as an argument of its block, and has a request of its own.
	assert.Regexp(t, `-/\+ cache_setting "\w+": condition `, plan)
	promised = append(promised, "DELETE condition")
	assert.Len(t, promised, 9)
	assert.ElementsMatch(t, promised, sent)
}

func TestRequestCounts(t *testing.T) {
	w := acctest.New(t)
	count := func(run func()) (requests, writes int) {
		w.Emulator().ResetRequests()
		run()
		return len(w.Emulator().Requests()), len(w.Writes())
	}
	config := func(port int) string {
		return site.Config(site.OnPort(port) + site.Block("condition", "c", `type = "CACHE"; statement = "true"`) + site.Block("header", "h", deleteHeader) +
			site.Block("snippet", "s", `type = "recv"; content = "#"`) + site.Block("dictionary", "d", "") +
			site.Block("logging_s3", "s3", `bucket_name = "b"; s3_iam_role = "arn:aws:iam::123456789012:role/logs"`) + site.Block("logging_datadog", "dd", `token = "t"`))
	}
	// Reading a version back lists HTTP/3, the rate limiters and each of the 29 types of logging endpoint.
	const objects, lists = 8, 31
	requests, writes := count(func() { w.ApplyOnly(config(1)) })
	assert.Equal(t, objects+lists+8, requests, "two reads for the new domain in each of two plans, create, validate, read back, activate")
	assert.Equal(t, objects+2, writes)

	for port := 2; port <= 3; port++ {
		requests, _ = count(func() { w.RequireEmptyPlan() })
		assert.Equal(t, 1, requests)
		requests, writes = count(func() { w.ApplyOnly(config(port)) })
		assert.Equal(t, lists+7, requests)
		assert.Equal(t, 3, writes)
	}

	// Each list waits until another is asked for, so an import that read them in turn would never end.
	meet, other := make(chan struct{}), w.Sibling()
	w.Emulator().Inject(func(request emulator.Request) *emulator.Fault {
		if strings.HasSuffix(request.Path, "/logging/ftp") {
			meet <- struct{}{}
		} else if strings.HasSuffix(request.Path, "/logging/gcs") {
			<-meet
		}
		return nil
	})
	other.Provider("request_timeout = \"20s\"\nmax_retries = 0")
	other.Config(config(3))
	other.Must("import", site.WWW, site.At(w, site.WWW).ID)
	other.Must("apply", "-auto-approve")
	requests, _ = count(func() { other.RequireEmptyPlan() })
	assert.Equal(t, 1, requests, fmt.Sprint(w.Emulator().Requests()))
}
