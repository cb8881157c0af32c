package emulator

import (
	"terraform-provider-fastly/fastly/internal/emulator/apisecurity"
	"terraform-provider-fastly/fastly/internal/emulator/dns"
	"terraform-provider-fastly/fastly/internal/emulator/service"
	"terraform-provider-fastly/fastly/internal/emulator/tls"
	"terraform-provider-fastly/fastly/internal/emulator/user"
)

// This file has what a test can read or change although no request can.

// AcceptInvitation accepts an invitation as the invited person would, and reports whether that created a
// user.
func (s *Server) AcceptInvitation(id, name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return user.AcceptInvitation(s.account, id, name, s.options.Now().UTC())
}

// DiscoveredOperation is an operation that Fastly has seen in a service's traffic.
type DiscoveredOperation = apisecurity.DiscoveredOperation

// DiscoverOperation adds a discovered operation to a service and returns its ID. No request can add one, because
// Fastly finds them in traffic. A saved operation with the same method, domain and path reports its RPS and LastSeenAt.
func (s *Server) DiscoverOperation(serviceID string, operation DiscoveredOperation) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return apisecurity.DiscoverOperation(s.account, serviceID, operation, s.options.Now().UTC())
}

// TSIGSecret returns the secret of a TSIG key, which no reply holds, so that a test can check what is stored.
func (s *Server) TSIGSecret(id string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return dns.TSIGSecret(s.account, id)
}

// SetSubscriptionState puts a TLS subscription in a state that no request can bring about, such as
// "renewing" or "failed". It reports whether the subscription exists.
func (s *Server) SetSubscriptionState(id, state string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return tls.SetSubscriptionState(s.account, id, state)
}

// DictionaryItems returns the items of a dictionary by key. It lets a test see those of a write-only one, which the API never shows.
func (s *Server) DictionaryItems(serviceID, dictionaryID string) map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return service.DictionaryItems(s.account, serviceID, dictionaryID)
}
