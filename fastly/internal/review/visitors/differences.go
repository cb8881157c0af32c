package visitors

import (
	"slices"
	"strconv"
	"strings"

	"terraform-provider-fastly/fastly/internal/simulate"
)

// These are the fields whose values are text that a service puts together.
const (
	redirect       = "redirect"
	backendURL     = "backend_url"
	headers        = "headers"
	backendHeaders = "backend_headers"
	backendMethod  = "backend_method"
)

// These fields hold a status, the name or address of a backend, or a fixed word, and so nothing from the request.
const (
	status         = "status"
	backend        = "backend"
	backendAddress = "backend_address"
	cache          = "cache"
)

const cacheKey = "cache_key"

const comparedFields = simulate.Headers | simulate.Backend | simulate.BackendMethod | simulate.BackendURL | simulate.BackendHeaders | simulate.Cache | simulate.TTL

// difference holds real values, so only example.go may print it.
type difference struct {
	field, header string
	before, after value
}

type value struct {
	simulate.Text
	isSet bool
}

func valueOf(text string) value { return value{simulate.Text{Value: text}, text != ""} }

func (d difference) isOf(other difference) bool {
	return d.field == other.field && d.header == other.header
}

func (d difference) isText() bool {
	return slices.Contains([]string{redirect, backendURL, backendMethod, headers, backendHeaders}, d.field)
}

// notServed stands for the status of a request whose host no service has.
const notServed = 0

func statusOf(result *simulate.Result) int {
	if result == nil {
		return notServed
	}
	return result.Status
}

func statusValue(result *simulate.Result) value {
	if result == nil {
		return valueOf("(not served)")
	}
	return valueOf(strconv.Itoa(result.Status))
}

type differences []difference

// add counts a value that is unknown on one side as a difference.
func (all *differences) add(field, header string, before, after value) {
	if before.Value != after.Value || before.isSet != after.isSet || before.Unknown != after.Unknown {
		*all = append(*all, difference{field, header, before, after})
	}
}

// differencesOf leaves out what only follows from another difference, such as the headers of a response with another status.
func (r route) differencesOf(a answers) []difference {
	var all differences
	before, after := a.before, a.after
	if all.add(status, "", statusValue(before), statusValue(after)); before == nil || after == nil {
		return all
	}
	all.add(redirect, "", headerOf(before.Detail.Headers, "Location"), headerOf(after.Detail.Headers, "Location"))
	all.add(backend, "", backendOf(before), backendOf(after))
	if before.Status != after.Status {
		return all
	}
	if was, is := before.Detail.Backend, after.Detail.Backend; was != nil && is != nil {
		if was.Backend == is.Backend {
			all.add(backendAddress, "", value{r.before.service.AddressOf(was.Backend), true}, value{r.after.service.AddressOf(is.Backend), true})
		}
		all.add(backendMethod, "", value{was.Method, true}, value{is.Method, true})
		all.add(backendURL, "", value{was.URL, true}, value{is.URL, true})
		all.addHeaders(backendHeaders, a, was.Headers, is.Headers, "x-timer")
	}
	ignored, count := []string{"x-timer", "location"}, len(all)
	all.add(cache, "", valueOf(before.Cache), valueOf(after.Cache))
	if all.add("ttl", "", ttlOf(before), ttlOf(after)); len(all) > count {
		ignored = append(ignored, "age", "x-cache", "x-cache-hits")
	}
	if was, is := before.Detail.Stored, after.Detail.Stored; before.TTL != nil && after.TTL != nil {
		all.add(cacheKey, "", valueOf(was.Key), valueOf(is.Key))
		all.add("stale_if_error", "", seconds(was.StaleIfError), seconds(is.StaleIfError))
		all.add("stale_while_revalidate", "", seconds(was.StaleWhileRevalidate), seconds(is.StaleWhileRevalidate))
	}
	all.addHeaders(headers, a, before.Detail.Headers, after.Detail.Headers, ignored...)
	return all
}

func backendOf(result *simulate.Result) value {
	name := valueOf(result.Backend)
	name.Sensitive = result.Detail.Sensitive.Has(simulate.Backend)
	return name
}

func seconds(count float64) value { return valueOf(strconv.FormatFloat(count, 'f', -1, 64) + "s") }

func ttlOf(result *simulate.Result) (ttl value) {
	if result.TTL != nil {
		ttl = seconds(*result.TTL)
	}
	ttl.Unknown, ttl.Sensitive = result.Unknown.Has(simulate.TTL), result.Detail.Sensitive.Has(simulate.TTL)
	return ttl
}

func (all *differences) addHeaders(field string, a answers, before, after []simulate.Header, ignored ...string) {
	if slices.Equal(before, after) {
		return
	}
	lines := slices.Concat(before, after)
	for i, line := range lines {
		isNamed := func(name string) bool { return strings.EqualFold(name, line.Name) }
		if slices.ContainsFunc(ignored, isNamed) || slices.ContainsFunc(lines[:i], func(earlier simulate.Header) bool { return isNamed(earlier.Name) }) {
			continue
		}
		was, is := headerOf(before, line.Name), headerOf(after, line.Name)
		// A name that is a secret on either side is hidden.
		line.Sensitive = true
		line.Name = a.before.ShownName(line)
		all.add(field, a.after.ShownName(line), was, is)
	}
}

// headerOf joins the lines of a header.
func headerOf(lines []simulate.Header, name string) (joined value) {
	for _, line := range lines {
		if strings.EqualFold(line.Name, name) {
			if joined.isSet {
				joined.Value += ", "
			}
			joined = value{simulate.Text{Value: joined.Value + line.Value, Unknown: joined.Unknown || line.Unknown, Sensitive: joined.Sensitive || line.Sensitive}, true}
		}
	}
	return joined
}
