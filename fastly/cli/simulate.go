package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/input"
	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/progress"
	"terraform-provider-fastly/fastly/internal/service/lookup"
	"terraform-provider-fastly/fastly/internal/simulate"
	"terraform-provider-fastly/fastly/internal/simulate/batch"
	"terraform-provider-fastly/fastly/internal/simulate/server"
	"terraform-provider-fastly/fastly/internal/simulate/source"
	"terraform-provider-fastly/fastly/internal/simulate/transcript"
	"terraform-provider-fastly/fastly/internal/vcl/run"
	"terraform-provider-fastly/fastly/internal/words"
)

var simulateHelp = `Runs requests through a service on this machine, and tells what each block and line did, which backend was asked,
what the cache decided and what the client got. The requests share a cache. No backend is contacted unless --origin
names a server for it. The simulation has not been compared with Fastly itself.

SOURCE is one of these. Dictionary items, ACL entries and the content of dynamic snippets come with it.
  FILE or -             the output of terraform show -json for a plan or a state, or a state file. A plan that
                        failed on a postcondition will do. With several services, add --resource.
  SERVICE[@VERSION]     a service at Fastly, by ID or name. A version is a number, active (the default), previous,
                        staged or latest. The API token is read from ` + strings.Join(api.TokenVariables, " or ") + `, and the
                        API's address from ` + api.URLVariable + `.

The text leaves out X-Timer and X-Served-By, whose values are made up, and shortens a long body.
A URL without a scheme is https. A bare path goes to the first of the service's domains in alphabetical order.

--requests FILE is an access log in the common or combined format, or a HAR file, or has one [METHOD] URL on each line,
or is a JSON list of URLs and objects, or has one such object on each line. It may be compressed with gzip. In a log
or a HAR file, the times move the clock and the statuses are ignored; what does not parse or is for another site is
skipped and counted. -X, -H and --client-ip give each request what it lacks. An object has these keys:
  url, method, headers, body, client_ip   the request. A header's value is text, or a list for several lines.
  origin    what every backend answers: status, headers and body, or "unreachable": true. The default is an empty 200.
  origins   the same, by the name of a backend
  wait      how far the clock moves before the request, such as "90s"
  expect    any of status, reason, headers, body, backend, backend_method, backend_url, backend_headers, cache, ttl
            and restarts. Only the headers that it lists are compared. null means absent, or no backend.

--inputs FILE is a JSON object of what is in no version of the service. It takes precedence over SOURCE.
  {"dictionaries": {"redirects": {"/old": "/new"}}, "acls": {"office": ["192.0.2.0/24", "!192.0.2.7"]},
   "dynamic_snippets": {"block": "error 403;"}, "variables": {"client.geo.country_code": "DE"},
   "healthy": {"api": false}, "time": "2026-01-31T12:00:00Z", "domains": ["linked.example.com"]}

--json prints a list with an object for each request: method, url, the fields that expect can name, logs, blocks,
assumptions, log_assumptions, and failures if it has an expect. One that has no answer has error instead. A value
that is not known until the apply is "(unknown)", and one that Terraform marks is "(sensitive)". All that is not
JSON, such as coverage, then goes to standard error.

--listen serves the service until you press Ctrl-C, on the real clock, and prints its URL first. A port alone is on
loopback. The service sees each request as HTTPS, so force_ssl does not redirect. For localhost or an IP address it
sees its first domain, or the host that -H gives here, and a redirect to that host is turned back to the server.
Clients get sensitive values as they are.

Terraform marks all the blocks of a type as sensitive if one value in them is. Their names and values are then hidden,
except for those that a plan proves to have no mark. Logging endpoints and the official provider's backends are always
marked, for their credentials. A state proves nothing, so their names, addresses and numbers are then printed unless they
contain a marked value. --show-sensitive prints everything.

The exit status is 1 if an expectation fails or cannot be judged, if a request has no answer, or for bad input.
An expectation cannot be judged for a host that is not among the service's domains.`

const simulateExample = `  terraform plan -out=tfplan && terraform show -json tfplan > plan.json
  terraform-provider-fastly simulate plan.json https://www.example.com/api/v2/x
  terraform-provider-fastly simulate --requests requests.json --coverage plan.json
  terraform-provider-fastly simulate -X POST -H 'Cookie: id=1' SERVICE_ID@latest /cart
  terraform-provider-fastly simulate --listen 8080 --origin api=http://localhost:3000 plan.json`

// errRequests makes the exit status 1. Main does not print it, because the output has said what is wrong.
var errRequests = errors.New("a request failed its expectation or has no answer")

// simulation holds the flags of simulate.
type simulation struct {
	resource, requests, listen, method, clientIP string
	inputs, headers, origins                     []string
	json, vcl, coverage, showSensitive           bool

	command *cobra.Command
}

func simulateCommand(version string, getenv func(string) string) *cobra.Command {
	var s simulation
	s.command = &cobra.Command{
		Use:     "simulate [flags] SOURCE [URL...]",
		Short:   "Run requests through a service, with no account and no backend",
		Long:    simulateHelp,
		Example: simulateExample,
		Args:    func(_ *cobra.Command, arguments []string) error { return s.checkArguments(arguments) },
		RunE: func(command *cobra.Command, arguments []string) error {
			found, err := s.find(command.Context(), arguments[0], func() (*api.Client, error) { return clientFromEnvironment(version, getenv) })
			if err != nil {
				return err
			}
			return s.run(command.Context(), found, arguments[1:])
		},
	}
	flags := s.command.Flags()
	flags.StringVar(&s.resource, "resource", "", "the `address` of the service, if SOURCE has several")
	flags.StringVar(&s.requests, "requests", "", "read requests from this `file`, or - for standard input")
	flags.StringArrayVar(&s.inputs, "inputs", nil, "read items, entries, snippets, variables, health and the time from this `file`; can be repeated")
	flags.StringVarP(&s.method, "request", "X", "", "the `method` of the requests")
	flags.StringArrayVarP(&s.headers, "header", "H", nil, "send this `header`, written as \"Name: value\"; can be repeated")
	flags.StringVar(&s.clientIP, "client-ip", "", "the client's IP `address`")
	flags.BoolVar(&s.json, "json", false, "print JSON instead of text")
	flags.BoolVar(&s.vcl, "vcl", false, "print the whole program, and run no request")
	flags.BoolVar(&s.coverage, "coverage", false, "list the blocks and lines that no request reached")
	flags.BoolVar(&s.showSensitive, "show-sensitive", false, "print what Terraform marks as sensitive")
	flags.StringVar(&s.listen, "listen", "", "serve the service at this port or `address`; port 0 chooses a free one")
	flags.StringArrayVar(&s.origins, "origin", nil, "send a backend's requests to a server of yours, given as `NAME=URL`; can be repeated")
	return s.command
}

func (s *simulation) listens() bool { return s.command.Flags().Changed("listen") }

func (s *simulation) checkArguments(arguments []string) error {
	if len(arguments) == 0 {
		return errors.New("give the JSON of a plan or a state, or a service's ID or name: to save a plan, " + planjson.HowToSave)
	}
	fromStandardInput := 0
	for _, path := range append([]string{arguments[0], s.requests}, s.inputs...) {
		if path == input.Standard {
			fromStandardInput++
		}
	}
	switch hasRequests := len(arguments) > 1 || s.requests != ""; {
	case fromStandardInput > 1:
		return errors.New("standard input can be read only once: give - for one file")
	case s.vcl && (hasRequests || s.listens() || s.json || s.coverage):
		return errors.New("--vcl only prints the program: leave out the requests, --listen, --json and --coverage")
	case s.listens() && (hasRequests || s.method != ""):
		return errors.New("--listen takes its requests from clients: leave out the URLs, --requests and -X")
	case !hasRequests && !s.listens() && !s.vcl:
		return errors.New("give a URL after SOURCE, or one of --requests, --listen and --vcl")
	}
	return nil
}

// find takes SOURCE for a service only if there is no such file.
func (s *simulation) find(ctx context.Context, path string, connect func() (*api.Client, error)) (source.Found, error) {
	name, content, err := input.Plan.ReadText(path, s.command.InOrStdin())
	if selector, invalid := lookup.ParseSelector(path); errors.Is(err, fs.ErrNotExist) && invalid == nil {
		if s.resource != "" {
			return source.Found{}, fmt.Errorf("there is no file %q, and --resource is only for a plan or a state", path)
		}
		var found source.Found
		client, err := connect()
		if err == nil {
			found, err = source.AtFastly(ctx, client, selector)
		}
		// Unless Fastly may have such a service, the name of a file may have been mistyped.
		if client == nil || errors.Is(err, lookup.ErrNoSuchService) {
			err = fmt.Errorf("SOURCE comes first, and there is no file %q, so it is taken as a service's ID or name: %w", path, err)
		}
		return found, err
	} else if err != nil {
		return source.Found{}, input.Advise(err, "SOURCE comes first, and is a file, SERVICE or SERVICE@VERSION")
	}
	outcome, err := planjson.DecodeOutcome(name, content)
	if err != nil {
		return source.Found{}, err
	}
	found, err := source.InOutcome(outcome, s.resource)
	if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return found, err
}

func (s *simulation) run(ctx context.Context, found source.Found, urls []string) error {
	for _, path := range s.inputs {
		inputs, err := source.ReadInputs(path, s.command.InOrStdin())
		if err != nil {
			return err
		}
		found.Inputs = found.Inputs.Merge(inputs)
	}
	if s.showSensitive {
		// The names of blocks are hidden when the program is made.
		found.Source.Sensitive = nil
	}
	if s.vcl {
		vcl, err := simulate.VCL(found.Source, found.Inputs, s.showSensitive)
		if err != nil {
			return fmt.Errorf("%s: %w", found.Name, err)
		}
		_, err = io.WriteString(s.command.OutOrStdout(), transcript.Lines(vcl))
		return err
	}
	compiled, err := simulate.Compile(found.Source, found.Inputs)
	if err != nil {
		return fmt.Errorf("%s: %w", found.Name, err)
	}
	defaults, err := s.defaults()
	if err != nil {
		return err
	}
	servers, err := s.servers(compiled)
	if err != nil {
		return err
	}
	session := compiled.Start(simulate.Options{Steps: !s.json, HideSensitive: !s.showSensitive, GoesOn: true, Servers: servers})
	for _, note := range found.Notes {
		s.note(found.Name + ": " + note)
	}
	writer := transcript.NewText(s.command.OutOrStdout(), s.showSensitive)
	if s.json {
		writer = transcript.NewJSON(s.command.OutOrStdout(), s.showSensitive)
	}
	if s.listens() {
		err = s.serve(ctx, &server.Handler{Service: compiled, Session: session, Defaults: defaults, Transcript: writer})
	} else {
		err = s.runRequests(ctx, compiled, session, urls, defaults, writer)
	}
	if s.coverage && (err == nil || errors.Is(err, errRequests)) {
		_, _ = io.WriteString(s.prose(), transcript.Coverage(session.Coverage()))
	}
	return err
}

// prose is where the text goes that would spoil JSON.
func (s *simulation) prose() io.Writer {
	if s.json {
		return s.command.ErrOrStderr()
	}
	return s.command.OutOrStdout()
}

func (s *simulation) note(text string) { s.command.PrintErrln(words.Printable(text)) }

func (s *simulation) defaults() (defaults batch.Defaults, err error) {
	if s.method != "" {
		var request simulate.Request
		if err := request.SetMethod(s.method); err != nil {
			return defaults, fmt.Errorf("-X: %w", err)
		}
		defaults.Method = request.Method
	}
	for _, line := range s.headers {
		header, err := simulate.ParseHeader(line)
		if err != nil {
			return defaults, fmt.Errorf("-H: %w", err)
		}
		defaults.Headers = append(defaults.Headers, header)
	}
	if s.clientIP != "" {
		if defaults.ClientIP, err = netip.ParseAddr(s.clientIP); err != nil {
			return defaults, fmt.Errorf("--client-ip %q is not an IP address: give one such as 192.0.2.1", s.clientIP)
		}
	}
	return defaults, nil
}

func (s *simulation) servers(compiled *simulate.Service) (map[string]run.Origin, error) {
	servers := map[string]run.Origin{}
	for _, given := range s.origins {
		name, address, found := strings.Cut(given, "=")
		if !found || servers[name] != nil {
			return nil, errors.New("--origin takes NAME=URL, once for each backend, as in api=http://localhost:3000")
		}
		origin, err := server.NewOrigin(address, func(err error) { s.note(err.Error()) })
		if err = errors.Join(compiled.RequireBackend(name), err); err != nil {
			return nil, fmt.Errorf("--origin: %w", err)
		}
		servers[name] = origin
	}
	return servers, nil
}

func (s *simulation) runRequests(ctx context.Context, compiled *simulate.Service, session *simulate.Session, urls []string, defaults batch.Defaults, writer transcript.Writer) error {
	entries := []iter.Seq[batch.Entry]{batch.URLs(urls)}
	var file *batch.File
	if s.requests != "" {
		var err error
		if file, err = batch.Open(s.requests, s.command.InOrStdin()); err != nil {
			return fmt.Errorf("--requests: %w", err)
		}
		defer file.Close()
		// A Host from -H sends every request to that host.
		if !slices.ContainsFunc(defaults.Headers, func(header simulate.Header) bool { return strings.EqualFold(header.Name, "Host") }) {
			file.Serves = func(host string) bool { return !compiled.Lacks(host) }
		}
		// On a terminal the answers show the progress, and a bar would garble them.
		if !progress.IsTerminal(s.command.OutOrStdout()) {
			file.Progress = s.command.ErrOrStderr()
		}
		entries = append(entries, file.Entries())
	}
	totals, err := batch.Run(ctx, session, defaults, writer, entries...)
	if err == nil && file != nil {
		if err := file.Err(); err != nil {
			return fmt.Errorf("--requests %w", err)
		}
		if skipped := file.Skipped().String(); skipped != "" {
			s.note(skipped)
		}
	}
	switch {
	case err != nil:
		return err
	case totals.Met+totals.Failed+totals.Unanswered > 0:
		_, err = fmt.Fprintln(s.prose(), totals)
	}
	if totals.Failed+totals.Unanswered > 0 {
		return errRequests
	}
	return err
}

func (s *simulation) serve(ctx context.Context, handler *server.Handler) error {
	s.note(fmt.Sprintf("The service sees a request for localhost as one for https://%s. Press Ctrl-C to stop.", simulate.Shown(handler.Host(), s.showSensitive)))
	err := serveUntilInterrupted(ctx, server.Address(s.listen), &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}, s.prose())
	if handler.Finish(); err != nil {
		return err
	}
	return handler.Transcript.Close()
}
