package run

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"

	"terraform-provider-fastly/fastly/internal/vcl/builtin"
	"terraform-provider-fastly/fastly/internal/vcl/syntax"
)

// backend is a backend or a director.
type backend struct {
	// name is the one that users know, declared the one that VCL uses, and block how messages name it.
	name, declared, block string
	// supplied is the health that the inputs give it, or nil.
	supplied *bool

	host, port, hostHeader builtin.Value
	// alwaysUsesHostHeader says that hostHeader replaces the request's Host.
	alwaysUsesHostHeader bool
	// hasProbe says that the backend has a health check, and probeUnknown that it may turn out to have none.
	hasProbe, probeUnknown bool

	// policy is the type of a director, and empty for a backend.
	policy  string
	members []member
	quorum  builtin.Value
	// byClient is true of a director that hashes client.identity and not the cache key.
	byClient bool
}

// member is a member of a director. Its backend is a BACKEND, or the zero Value if nothing declares it.
type member struct{ backend, weight builtin.Value }

// nameOf returns the name of the block that a declaration is generated for, or else its own.
func nameOf(d *syntax.Declaration) string { return cmp.Or(d.Unit.Name, d.Name) }

// property returns the value of a property, which is not set if there is none.
func (r *Runner) property(properties []syntax.Property, name string) builtin.Value {
	for _, p := range properties {
		if p.Name == name && len(p.Values) > 0 {
			if v, isFixed := r.fixedValue(p.Values[0]); isFixed {
				return v
			}
			return builtin.NameValue(builtin.ID, p.Values[0].Text, -1)
		}
	}
	return builtin.NotSet(builtin.String)
}

func (r *Runner) loadBackends(healthy map[string]bool) {
	r.backendsByName, r.firstBackend = map[string]*backend{}, builtin.NotSet(builtin.Backend)
	for i, d := range r.program.Backends {
		b := &backend{name: nameOf(d), declared: d.Name, block: cmp.Or(d.Unit.Block, d.Keyword+" "+d.Name)}
		if isHealthy, isSupplied := healthy[b.name]; isSupplied {
			b.supplied = &isHealthy
		}
		r.backends, r.backendsByName[d.Name] = append(r.backends, b), b
		if d.Keyword == "director" {
			b.policy, b.quorum = cmp.Or(d.TypeName, "random"), r.property(d.Properties, "quorum")
			b.byClient = b.policy == "client" || r.property(d.Properties, "key").Text() == "client"
			for _, p := range d.Properties {
				if p.Name == "" {
					b.members = append(b.members, member{r.property(p.Properties, "backend"), r.property(p.Properties, "weight")})
				}
			}
			continue
		}
		if r.origins++; r.origins == 1 {
			r.firstBackend = builtin.NameValue(builtin.Backend, d.Name, i)
		}
		port := r.property(d.Properties, "port")
		number, _ := strconv.ParseInt(cmp.Or(port.Text(), "80"), 10, 64)
		b.host, _ = r.property(d.Properties, "host").Convert(builtin.String)
		b.hostHeader, _ = r.property(d.Properties, "host_header").Convert(builtin.String)
		b.port = builtin.IntegerValue(number).With(port.Marks())
		b.alwaysUsesHostHeader = r.property(d.Properties, "always_use_host_header").Bool()
		b.hasProbe = slices.ContainsFunc(d.Properties, func(p syntax.Property) bool { return p.Name == "probe" })
		b.probeUnknown = r.property(d.Properties, "probe").IsUnknown()
	}
}

// IsShield is part of builtin.Site.
func (m *machine) IsShield(v builtin.Value) bool {
	return v.IsSet() && !v.IsUnknown() && m.runner.backends[v.Index()].policy == "shield"
}

// Healthy is part of builtin.Site.
func (m *machine) Healthy(name string) builtin.Value {
	return builtin.BoolValue(m.isHealthy(m.backendNamed(name), 0))
}

func (m *machine) backendNamed(name string) *backend {
	b := m.runner.backendsByName[name]
	if b == nil && m.runner.program.UnknownBlock != "" {
		m.haltUnknown(m.runner.program.UnknownBlock)
	}
	if b == nil {
		m.fail(fmt.Errorf("the simulation does not know the backend %s", name))
	}
	return b
}

func (m *machine) isHealthy(b *backend, depth int) bool {
	switch {
	case b.supplied != nil:
		return *b.supplied
	case b.probeUnknown:
		m.result.Unknown |= Assumptions
		return true
	case b.hasProbe:
		m.Assume("The health check of " + b.block + " is taken to pass. Set its result with the input healthy.")
		return true
	case b.policy == "" || b.policy == "shield":
		return true
	}
	return len(m.healthyMembers(b, depth)) > 0
}

func (m member) share() float64 {
	if !m.weight.Type().IsNumber() {
		return 1
	}
	return max(m.weight.Float(), 0)
}

// healthyMembers returns none if the director lacks its quorum.
func (m *machine) healthyMembers(director *backend, depth int) (healthy []member) {
	if depth > maxCallDepth {
		m.fail(fmt.Errorf("%s is a member of itself", director.block))
	}
	var total, available float64
	for _, each := range director.members {
		m.spend(1)
		m.decisive(each.weight, director.block)
		if total += each.share(); m.isHealthy(m.backendNamed(m.decisive(each.backend, director.block).Text()), depth+1) {
			healthy, available = append(healthy, each), available+each.share()
		}
	}
	if available < total && m.decisive(director.quorum, director.block).IsSet() && available*100 < director.quorum.Float()*total {
		return nil
	}
	return healthy
}

// choose returns the backend that answers for a backend or a director, or nil if none is healthy.
func (m *machine) choose(b *backend) *backend {
	for depth := 0; b.policy != ""; depth++ {
		healthy := m.healthyMembers(b, depth)
		if len(healthy) == 0 || b.supplied != nil && !*b.supplied {
			return nil
		}
		chosen := healthy[0]
		if len(healthy) > 1 && b.policy != "fallback" {
			chosen = m.draw(b, healthy)
		}
		b = m.backendNamed(chosen.backend.Text())
	}
	if b.supplied != nil && !*b.supplied {
		return nil
	}
	return b
}

// draw picks a member by weight. Each gets its own number from the key, so that a sick member moves only its own keys.
func (m *machine) draw(director *backend, members []member) (chosen member) {
	var key string
	switch {
	case director.policy == "random":
		m.Assume("Fastly picks a member of " + director.block + " at random, so this one is only an example.")
		key = fmt.Sprint(m.Number, m.Restarts)
	case director.byClient:
		m.noteAddress(m.ClientIdentity())
		key = m.decisive(m.ClientIdentity(), "client.identity").Text()
	default:
		key = m.decisive(m.key, "the cache key").Text()
	}
	if director.policy != "random" {
		m.Assume("The hash function of " + director.block + " is not public. The same input always gets the same member, and at Fastly that may be another.")
	}
	best := math.Inf(-1)
	for _, each := range members {
		hash := fnv.New64a()
		_, _ = hash.Write([]byte(key + "\x00" + each.backend.Text()))
		if score := each.share() / rand.New(rand.NewPCG(hash.Sum64(), 0)).ExpFloat64(); score > best || chosen == (member{}) {
			chosen, best = each, score
		}
	}
	return chosen
}

// noteBackend is for what depends on req.backend, which may be a guess.
func (m *machine) noteBackend() {
	switch {
	case m.BackendChosen:
	case m.backendGuess != "":
		m.Assume(m.backendGuess)
	case m.runner.origins > 1:
		m.Assume("Nothing chooses a backend for this request, so it is taken to go to the first that is declared. Give the service a backend without a condition.")
	}
}

// ask sends bereq to the backend, and makes beresp of the answer. If there is none, it says why.
func (m *machine) ask() (failure string) {
	if !m.decisive(m.Backend, "req.backend").IsSet() {
		return "The request has no backend."
	}
	m.noteBackend()
	b := m.choose(m.runner.backends[m.Backend.Index()])
	if b == nil {
		return "The backend is sick, so it is not asked."
	}
	m.AskedName, m.AskedHost, m.AskedPort = builtin.StringValue(b.declared), b.host, b.port

	answer := &BackendResponse{}
	request := m.backendRequest(b)
	if m.request.Origin != nil {
		given, err := m.request.Origin.Fetch(m.ctx, request)
		if err != nil {
			panic(&halt{err: fmt.Errorf("%s: %w", b.block, err)})
		}
		answer = cmp.Or(given, answer)
	}
	switch {
	case answer.Unknown:
		m.haltUnknown("the answer of " + b.block)
	case answer.Unreachable:
		return "The backend cannot be reached."
	}
	status := cmp.Or(answer.Status, http.StatusOK)
	if m.session.options.Steps {
		m.event(fmt.Sprintf("The %s answers with the status %d.", b.block, status))
	}
	m.ForgetBeresp()
	m.Beresp = builtin.Response{Status: builtin.IntegerValue(int64(status)), Reason: builtin.StringValue(cmp.Or(answer.Reason, phraseOf(status))), Body: answer.Body.value()}
	for _, header := range answer.Headers {
		m.Beresp.Headers.Add(header.Name, header.value())
	}
	m.setLifetimes()
	return ""
}

// backendRequest returns what a backend is sent, and puts it into the result.
func (m *machine) backendRequest(b *backend) *BackendRequest {
	headers := m.Bereq.Headers
	switch {
	case !b.hostHeader.IsSet():
	case b.alwaysUsesHostHeader || !headers.Get("Host").IsSet():
		headers = slices.Clone(headers)
		headers.Set("Host", b.hostHeader)
	default:
		m.Assume("The .host_header of " + b.block + " is taken to leave the request's Host alone, because .always_use_host_header is not true.")
	}
	request := &BackendRequest{Backend: b.name, Method: textOf(m.Bereq.Method), URL: textOf(m.Bereq.URL)}
	if m.passing || request.Method.Value != http.MethodGet {
		request.Body = textOf(m.Body)
	}
	var marks builtin.Marks
	request.Headers, marks = exportHeaders(headers)

	const fields = BackendMethod | BackendURL | BackendHeaders
	m.result.Backend, m.result.Unknown, m.result.Sensitive = request, m.result.Unknown&^fields, m.result.Sensitive&^fields
	m.mark(BackendMethod, m.Bereq.Method.Marks())
	m.mark(BackendURL, m.Bereq.URL.Marks())
	m.mark(BackendHeaders, marks)
	return request
}
