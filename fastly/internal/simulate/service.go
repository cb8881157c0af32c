// Package simulate runs requests through a service, for the simulate function and the simulate subcommand.
//
// Read service.go first, then session.go. request.go and inputs.go decode what users give, and result.go has what they get back.
package simulate

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/check"
	"terraform-provider-fastly/fastly/internal/service/model"
	checker "terraform-provider-fastly/fastly/internal/vcl/check"
	"terraform-provider-fastly/fastly/internal/vcl/program"
	"terraform-provider-fastly/fastly/internal/vcl/run"
	"terraform-provider-fastly/fastly/internal/words"
)

// Source is a service as a configuration, a plan, a state or Fastly has it.
type Source struct {
	State model.State
	// These say what Terraform does not know yet, and State cannot express: the service's ID, the number of its version, and
	// which objects the resource manages (type, manage_versions or ignore_objects).
	UnknownID, UnknownVersion, UnknownScope bool
	// Sensitive says whether Terraform marks an argument of a block. It may be nil.
	Sensitive func(kind *catalog.Kind, object catalog.Object, field string) bool
}

// Service is a service that is ready to run requests. It never changes, so goroutines can share it.
type Service struct {
	runner  *run.Runner
	parts   program.Service
	domains domains
	// backends has the names by which requests and flags know the backends.
	backends []string
	// addresses has where each backend block sends its requests.
	addresses map[string]Text
	secrets   secrets
	// unknown names what is not known yet, and keeps every request from running.
	unknown string
	// hasUnknownName is true if a block cannot be named yet, as a result's blocks and assumptions would have to.
	hasUnknownName bool
}

// Compile links a service with its inputs. It fails if the VCL has an error, or if an input names what the service lacks.
func Compile(source Source, inputs Inputs) (*Service, error) {
	s := &Service{domains: domainsOf(source, inputs.Domains)}
	if source.UnknownScope {
		s.unknown = unknownScope
		return s, nil
	}
	parts, err := partsOf(source, inputs)
	if err != nil {
		return nil, err
	}
	if inputs.unknown != nil {
		s.unknown = inputs.unknown[0]
	}
	linked := program.Link(parts)
	if err := errorsIn(parts, linked); err != nil {
		return nil, err
	}
	s.hasUnknownName = slices.ContainsFunc(source.State.Kinds(), func(kind *catalog.Kind) bool {
		return kind.HasNames() && kind.Name != catalog.Domain && model.HasUnknownNames(kind, source.State.Blocks[kind.Name])
	})
	s.parts, s.secrets = parts, secretsOf(source, parts, linked)
	s.addresses = map[string]Text{}
	for _, backend := range parts.Backends {
		s.backends, s.addresses[backend.Name] = append(s.backends, backend.Name), addressOf(backend)
	}
	for _, declared := range linked.Backends {
		if declared.Keyword == "backend" && declared.Unit.Block == "" {
			s.backends = append(s.backends, declared.Name)
		}
	}
	if linked.UnknownBlock != "" {
		s.backends = append(s.backends, "")
	}
	s.runner, err = run.New(&parts, linked, run.Inputs{
		Dictionaries: inputs.Dictionaries, ACLs: inputs.ACLs, Variables: inputs.Variables, Healthy: inputs.Healthy, Time: inputs.Time,
	})
	return s, err
}

func addressOf(backend program.Backend) Text {
	scheme := "http://"
	if backend.UseSSL.Value {
		scheme = "https://"
	}
	return Text{
		Value:     scheme + net.JoinHostPort(backend.Address.Text, strconv.Itoa(backend.Port.Value)),
		Unknown:   backend.Address.Unknown || backend.Port.Unknown || backend.UseSSL.Unknown,
		Sensitive: backend.Address.Sensitive || backend.Port.Sensitive,
	}
}

// AddressOf returns the scheme, the address and the port of a backend block. It is empty for a backend that VCL declares.
func (s *Service) AddressOf(backend string) Text { return s.addresses[backend] }

// BlockOf returns a backend as messages name it, which is by a number if its name is sensitive.
func (s *Service) BlockOf(backend string) string {
	for _, each := range s.parts.Backends {
		if each.Name == backend {
			return each.Block
		}
	}
	return `backend "` + backend + `"`
}

const unknownScope = "the service's type, manage_versions or ignore_objects"

// VCL returns the whole program of a service. Text that does not parse is an error, since it could not be printed.
func VCL(source Source, inputs Inputs, showSensitive bool) (string, error) {
	if source.UnknownScope {
		return "", errors.New(unknownScope + " is not known until the apply")
	}
	parts, err := partsOf(source, inputs)
	if err != nil {
		return "", err
	}
	linked := program.Link(parts)
	if linked.Problems != nil {
		err = errorsIn(parts, linked)
	}
	vcl := program.Print(linked, showSensitive)
	if !showSensitive {
		vcl = secretsOf(source, parts, linked).hideIn(vcl)
	}
	return vcl, err
}

// errorsIn returns what Fastly would certainly refuse.
func errorsIn(parts program.Service, linked *program.Program) error {
	var found []string
	for _, finding := range checker.Linked(parts, linked) {
		if finding.Severity == checker.Error {
			found = append(found, words.Printable(finding.Place()+": "+finding.Message()))
		}
	}
	if found == nil {
		return nil
	}
	return errors.New("the VCL has errors, so no request can run:\n  " + strings.Join(words.FirstFew(found, checker.MaxFindings), "\n  "))
}

// partsOf returns what the program is made from.
func partsOf(source Source, inputs Inputs) (program.Service, error) {
	switch {
	case source.State.Type == catalog.Compute:
		return program.Service{}, errors.New("this is a Compute service, and only VCL is simulated")
	case !source.State.ManagesVersions:
		return program.Service{}, errors.New("the resource has manage_versions = false, so it does not hold the service's blocks")
	}
	parts := check.ProgramOf(source.State, source.Sensitive)
	parts.ID.Unknown = parts.ID.Unknown || source.UnknownID
	parts.Version.Unknown = parts.Version.Unknown || source.UnknownVersion
	return parts, fillSnippets(parts.Snippets, inputs)
}

func fillSnippets(snippets []program.Snippet, inputs Inputs) error {
	var names []string
	for i := range snippets {
		snippet := &snippets[i]
		if !snippet.Dynamic && snippet.Name != "" {
			continue
		}
		names = append(names, snippet.Name)
		if content, given := inputs.DynamicSnippets[snippet.Name]; given {
			snippet.Text, snippet.Unknown, snippet.Sensitive, snippet.Unseen = content.Value, content.Unknown, content.Sensitive, false
			snippet.Note = inputs.SnippetNotes[snippet.Name]
		}
	}
	for _, name := range slices.Sorted(maps.Keys(inputs.DynamicSnippets)) {
		if err := requireName(catalog.DynamicSnippet, name, names); err != nil {
			return fmt.Errorf("inputs.dynamic_snippets: %w", err)
		}
	}
	return nil
}

// requireName refuses a name that no block of a kind has. An empty one among the names is unknown, and so may be any.
func requireName(kind, name string, names []string) error {
	switch {
	case slices.Contains(names, name) || slices.Contains(names, ""):
		return nil
	case len(names) == 0:
		return fmt.Errorf("the service has no %s %q, nor any other", kind, name)
	}
	return fmt.Errorf("the service has no %s %q: the nearest is %q", kind, name, words.Nearest(name, names))
}

// RequireBackend returns an error, with the nearest name, if the service has no backend of a name.
func (s *Service) RequireBackend(name string) error {
	if s.runner == nil {
		return nil
	}
	// The error suggests the nearest name, which must not be a sensitive one.
	names := slices.Clone(s.backends)
	for i, each := range names {
		if each != name && s.secrets.backends[each] {
			names[i] = Hidden
		}
	}
	return requireName(catalog.Backend, name, names)
}

// domains are the hosts that a service serves, sorted, with the wildcards last.
type domains struct {
	names              []string
	unknown, sensitive bool
}

func domainsOf(source Source, linked []Text) (d domains) {
	kind := catalog.For(catalog.Delivery).Get(catalog.Domain)
	for _, domain := range source.State.Blocks[kind.Name] {
		d.sensitive = d.sensitive || source.Sensitive != nil && source.Sensitive(kind, domain, catalog.NameField)
		if model.HasKnownName(kind, domain) {
			d.names = append(d.names, strings.ToLower(domain.Name()))
		} else {
			d.unknown = true
		}
	}
	for _, domain := range linked {
		if d.unknown = d.unknown || domain.Unknown; !domain.Unknown {
			d.names = append(d.names, strings.ToLower(domain.Value))
		}
	}
	slices.SortFunc(d.names, func(a, b string) int {
		return strings.Compare(strings.Replace(a, "*", "~", 1), strings.Replace(b, "*", "~", 1))
	})
	return d
}

// DefaultHost returns the host of a request that names none, which is the first of the service's domains in alphabetical order.
func (s *Service) DefaultHost() Text {
	first := "www.example.com"
	if s.domains.names != nil {
		first = strings.Replace(s.domains.names[0], "*", "www", 1)
	}
	return Text{Value: first, Unknown: s.domains.unknown, Sensitive: s.domains.sensitive}
}

// Lacks reports whether the service has domains, and none of them is for a host.
func (s *Service) Lacks(host string) bool {
	return s.domains.names != nil && !s.domains.unknown && s.domains.Fit(host) == 0
}
