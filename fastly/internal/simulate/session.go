package simulate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/vcl/run"
)

// Options say how a Session runs.
type Options struct {
	// Steps asks for the steps in Result.Detail.
	Steps bool
	// HideSensitive puts Hidden in a Result in place of what Terraform marks. Result.Detail keeps the real values.
	HideSensitive bool
	// GoesOn has the requests after an unknown answer run on an assumption about the cache. Without it they are unknown too.
	GoesOn bool
	// Servers answer for some backends, by name, unless a request has an answer of its own.
	Servers map[string]run.Origin
}

// Session is a cache and a clock, which a series of requests share. It runs one request at a time.
type Session struct {
	service *Service
	options Options
	session *run.Session
	// cacheInDoubt is true once a request has stopped halfway.
	cacheInDoubt bool
}

// Start returns a session with an empty cache.
func (s *Service) Start(options Options) *Session {
	session := &Session{service: s, options: options}
	if s.runner != nil {
		session.session = s.runner.Start(run.Options{Steps: options.Steps})
	}
	return session
}

// Run runs one request. It fails if the run stops, as at a function that is not implemented. An unknown answer is no failure.
func (s *Session) Run(ctx context.Context, request Request) (*Result, error) {
	if request.Origins != nil {
		for _, name := range slices.Sorted(maps.Keys(request.Origins)) {
			if err := s.service.RequireBackend(name); err != nil {
				return nil, fmt.Errorf("request.origins: %w", err)
			}
		}
	}
	sent := run.Request{
		Method: request.Method, Host: request.Host, Target: request.Target, PlainHTTP: request.PlainHTTP, Headers: request.Headers,
		Body: request.Body, ClientIP: request.ClientIP, Wait: request.Wait, Time: request.Time,
		Origin: answers{&request, s.options.Servers}, Unknown: cmp.Or(s.service.unknown, request.unknown),
	}
	host, assumption := s.service.addHost(&sent)
	detail := &run.Result{Unknown: All, UnknownBecause: sent.Unknown}
	if s.session != nil {
		var err error
		if detail, err = s.session.Run(ctx, &sent); err != nil {
			if s.cacheInDoubt = true; s.options.HideSensitive {
				err = s.service.secrets.hideInError(err)
			}
			return nil, err
		}
		if s.options.GoesOn {
			s.session.Resume()
		}
	}
	result := resultOf(detail, !s.options.HideSensitive, s.service.secrets)
	if result.Unknown.Has(All) {
		s.cacheInDoubt = true
	} else if s.cacheInDoubt && result.Cache != "" {
		result.Assumptions = append(result.Assumptions, "An earlier request had no answer, and is taken to have stored nothing after it stopped.")
	}
	result.URL, result.hostIsForeign = host, !host.Unknown && s.service.Lacks(host.Value)
	if result.URL.Value = "https://" + host.Value + request.Target; request.PlainHTTP {
		result.URL.Value = "http://" + host.Value + request.Target
	}
	if assumption != "" {
		result.Assumptions = append([]string{assumption}, result.Assumptions...)
	}
	if s.service.hasUnknownName {
		result.Unknown |= Blocks | Assumptions
	}
	if s.service.domains.unknown || host.Unknown {
		result.Unknown |= Assumptions
	}
	return result, nil
}

// Forget empties the cache and the rate counters. The next request gets a number, which decides its random values.
func (s *Session) Forget(next int) {
	if s.cacheInDoubt = false; s.session != nil {
		s.session.Forget(int64(next))
	}
}

const addDomain = "Correct the host, or list it in the input domains if a fastly_domain links it to the service."

// addHost gives a host to a request that has none. It returns the host, and what has to be assumed about it.
func (s *Service) addHost(request *run.Request) (host Text, assumption string) {
	host = Text{Value: request.Host}
	if header := slices.IndexFunc(request.Headers, func(header Header) bool { return strings.EqualFold(header.Name, "Host") }); header >= 0 {
		host = request.Headers[header].Text
	} else if request.Host == "" {
		host = s.DefaultHost()
		request.Host, request.Headers = host.Value, append([]Header{{Name: "Host", Text: host}}, request.Headers...)
		switch count := len(s.domains.names); {
		case count == 0:
			assumption = "The request names no host, and the service lists no domain, so the host is taken to be www.example.com. Give a whole URL for another."
		case count > 1:
			assumption = "The request names no host, so it goes to the first of the service's domains in alphabetical order. Give a whole URL for another."
		}
	}
	if !host.Unknown && s.Lacks(host.Value) {
		assumption = "The request's host is not among the service's domains. It is taken to reach the service all the same. " + addDomain
	}
	return host, assumption
}

// Coverage returns what the requests so far have reached.
func (s *Session) Coverage() run.Coverage {
	if s.session == nil {
		return run.Coverage{}
	}
	return s.session.Coverage()
}

// answers stands for the backends during one request.
type answers struct {
	request *Request
	servers map[string]run.Origin
}

func (a answers) Fetch(ctx context.Context, sent *run.BackendRequest) (*run.BackendResponse, error) {
	answer := cmp.Or(a.request.Origins[sent.Backend], a.request.Origin)
	if server := a.servers[sent.Backend]; answer == nil && server != nil {
		return server.Fetch(ctx, sent)
	}
	return answer, nil
}
