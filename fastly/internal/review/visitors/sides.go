package visitors

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/simulate"
	"terraform-provider-fastly/fastly/internal/simulate/source"
)

// side is one service, before the change or after it.
type side struct {
	source.Found
	hosts simulate.Hosts
	// other is the same service on the other side, or nil.
	other       *side
	isUnchanged bool
	// showsText is false if the service's text may have come from Fastly, where nothing marks a secret.
	showsText bool
	// problem ends a sentence that says why no request can run, or is empty.
	problem string
	service *simulate.Service
	// sessions has one of each kind for each worker.
	sessions [][2]*simulate.Session
	// changed has the blocks that differ from those of other.
	changed            map[string]bool
	compiled, compared sync.Once
}

type sessionKind int

// Only a traced session records steps, which is slower.
const (
	plain sessionKind = iota
	traced
)

// Options are the flags that go with --requests.
type Options struct {
	// Inputs hold on both sides, in each service that has what they name.
	Inputs simulate.Inputs
	// Resource is the address of the one service that gets the requests which name no host, or is empty for all.
	Resource string
	// ShowText shows text that may have come from Fastly.
	ShowText bool
}

// OfPlan compares the services of a plan. Its summary says which resources change only in state.
func OfPlan(outcome *planjson.Outcome, summary *report.Report, options Options) (*Comparison, error) {
	var c Comparison
	stateOnly := map[string]bool{}
	for _, resource := range summary.Resources {
		if !resource.Deposed {
			stateOnly[resource.Address] = resource.StateOnly
		}
	}
	before, after := outcome.AtFastly(stateOnly)
	old := map[string]*side{}
	for _, each := range source.AllIn(before, options.ShowText) {
		old[each.Name] = sideOf(each, options.ShowText)
		c.before = append(c.before, old[each.Name])
	}
	for _, each := range source.AllIn(after, options.ShowText) {
		s, was := sideOf(each, true), old[each.Name]
		c.after = append(c.after, s)
		for _, note := range each.Notes {
			c.notes = append(c.notes, s.Name+": "+note)
		}
		if was == nil {
			continue
		}
		switch state := was.Source.State; {
		case !s.Source.State.Activate || state.Cloned == state.Active || !state.ManagesVersions:
			s.other, was.other = was, s
			// Other resources write the versions of a service that does not manage them.
			s.isUnchanged = state.ManagesVersions && each.Resource.Value.Equal(each.Resource.Before) && reflect.DeepEqual(was.Inputs, s.Inputs)
		case state.Active == 0:
			c.before = slices.DeleteFunc(c.before, func(each *side) bool { return each == was })
		default:
			s.other, was.other = was, s
			was.problem = fmt.Sprintf("version %d is active, and the plan has only the draft: give the requests to diff.", state.Active)
		}
	}
	for _, s := range c.after {
		if id := s.Source.State.ID; slices.ContainsFunc(outcome.Activations, func(each planjson.Value) bool { return each.IsUnknown() || each.Text() == id }) {
			s.isUnchanged, s.problem = false, "an action activates a version that the plan does not hold: give the requests to diff."
		}
	}
	return &c, c.prepare(options)
}

func sideOf(candidate source.Candidate, showsText bool) *side {
	s := &side{Found: candidate.Found, showsText: showsText}
	if candidate.Err != nil {
		s.problem = candidate.Err.Error() + "."
	}
	return s
}

// OfVersions compares two versions, of one service or of two.
func OfVersions(from, to source.Found, options Options) (*Comparison, error) {
	before, after := &side{Found: from, showsText: options.ShowText}, &side{Found: to, showsText: options.ShowText}
	before.other, after.other = after, before
	if from.Source.State.ID != to.Source.State.ID {
		// Two services never share a domain, and the question is what each does with the same request.
		for _, s := range []*side{before, after} {
			for _, domain := range s.other.Source.State.Blocks[catalog.Domain] {
				s.Inputs.Domains = append(s.Inputs.Domains, simulate.Text{Value: domain.Name()})
			}
		}
	}
	c := &Comparison{before: []*side{before}, after: []*side{after}}
	c.notes = []string{"Both versions run with the items, entries and dynamic snippets that Fastly has now."}
	return c, c.prepare(options)
}

func (c *Comparison) prepare(options Options) error {
	all := slices.Concat(c.before, c.after)
	// A shell takes the quotes out of an address that is not itself quoted.
	unquoted := strings.NewReplacer(`"`, "").Replace
	isChosen := func(s *side) bool { return options.Resource == "" || unquoted(s.Name) == unquoted(options.Resource) }
	if options.Resource != "" && !slices.ContainsFunc(all, isChosen) {
		return fmt.Errorf("--resource: the plan has no service at %s", options.Resource)
	}
	for _, s := range c.after {
		// Every new version has another number, and that is no change for a visitor.
		state := &s.Source.State
		if state.ID, state.Cloned = cmp.Or(state.ID, "SERVICE_ID"), 1; s.other != nil {
			s.other.Source.State.Cloned = cmp.Or(s.other.Source.State.Cloned, 1)
			state.ID, state.Cloned = s.other.Source.State.ID, s.other.Source.State.Cloned
		}
	}
	if err := giveInputs(all, options.Inputs, isChosen); err != nil {
		return fmt.Errorf("--inputs: %w", err)
	}
	for _, s := range all {
		if isAfter := slices.Contains(c.after, s); isChosen(s) && (isAfter || s.other == nil) {
			if r := c.routeWithoutHost(s, isAfter); !slices.Contains(c.hostless, r) {
				c.hostless = append(c.hostless, r)
			}
		}
	}
	return nil
}

// route is the services that have a host before the change and after it. One of them may be nil.
type route struct {
	before, after *side
	host          string
	// doubt says why the services cannot be told, or is empty.
	doubt string
}

func (r route) address() string { return cmp.Or(r.after, r.before).Name }

func (r route) isUnchanged() bool {
	return r.after != nil && r.after.isUnchanged && r.after.other == r.before
}

// routeWithoutHost prefers a domain that a service has on both sides, so that adding or removing another changes nothing.
func (c *Comparison) routeWithoutHost(s *side, isAfter bool) route {
	r := route{before: s}
	if isAfter {
		r = route{before: s.other, after: s}
	}
	hosts := cmp.Or(r.before, r.after).hosts.Examples()
	if hosts == nil {
		r.host = "www.example.com"
		return r
	}
	kept := slices.IndexFunc(hosts, func(host string) bool { return r.after != nil && r.after.hosts.Fit(host) > 0 })
	return c.routesTo(hosts[max(kept, 0)])[0]
}

func (c *Comparison) routesOf(request *simulate.Request) []route {
	host := request.Host
	if i := slices.IndexFunc(request.Headers, isHost); i >= 0 {
		host = request.Headers[i].Value
	}
	if host == "" {
		c.sentToSeveral = len(c.hostless) > 1
		return c.hostless
	}
	return c.routesTo(host)
}

func isHost(header simulate.Header) bool { return strings.EqualFold(header.Name, "Host") }

func (c *Comparison) routesTo(host string) (routes []route) {
	r := route{before: serving(c.before, host), after: serving(c.after, host), host: host}
	if r.after == nil && r.before != nil && slices.ContainsFunc(c.after, func(s *side) bool { return s.hosts.HasUnknown() }) {
		r.doubt = "Which service has the host after the change is not known until the apply."
	}
	if r.before != nil || r.after != nil {
		return []route{r}
	}
	// A service whose domains are not all here may have the host.
	for _, s := range c.after {
		if s.hosts.MayHaveMore() {
			routes = append(routes, route{before: s.other, after: s, host: host})
		}
	}
	for _, s := range c.before {
		if s.other == nil && s.hosts.MayHaveMore() {
			routes = append(routes, route{before: s, host: host})
		}
	}
	return routes
}

func serving(sides []*side, host string) (best *side) {
	most := 0
	for _, s := range sides {
		if fit := s.hosts.Fit(host); fit > most {
			best, most = s, fit
		}
	}
	return best
}

// compile runs when the first request arrives, since most services of a large plan get none.
func (s *side) compile() {
	if s.problem != "" {
		return
	}
	service, err := simulate.Compile(s.Source, s.Inputs)
	if err != nil {
		// The error may quote old text.
		s.problem = "the service or its inputs have an error, which the simulate subcommand shows."
		return
	}
	s.service = service
	for range workers {
		s.sessions = append(s.sessions, [2]*simulate.Session{
			plain: service.Start(simulate.Options{HideSensitive: true}), traced: service.Start(simulate.Options{HideSensitive: true, Steps: true}),
		})
	}
}

// run returns a result whose status is known, or the end of a sentence that says why there is none. A nil side gives neither.
func (s *side) run(ctx context.Context, kind sessionKind, isFirst bool, v visit) (result *simulate.Result, why string) {
	if s == nil {
		return nil, ""
	}
	if s.compiled.Do(s.compile); s.problem != "" {
		return nil, s.problem
	}
	session := s.sessions[v.worker][kind]
	if isFirst {
		session.Forget(v.number)
	}
	// The clock stands still, because two services get different requests and theirs would drift apart.
	v.request.Wait = 0
	result, err := session.Run(ctx, v.request)
	switch {
	case err != nil:
		return nil, "the simulation stops: " + strings.TrimSuffix(err.Error(), ".") + "."
	case result.Unknown.Has(simulate.Status):
		return nil, "the answer depends on what is not known yet: " + cmp.Or(result.UnknownBecause, "its status") + "."
	}
	return result, ""
}
