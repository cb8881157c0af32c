package simulate

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/vcl/program"
	"terraform-provider-fastly/fastly/internal/vcl/run"
)

// secrets has the names that may be sensitive. A run marks only values, and a name can be the secret, as when a backend looks
// for a header that nobody could guess.
type secrets struct {
	// headers has the lower-case names of the headers that sensitive text names.
	headers map[string]bool
	// identifiers has what VCL calls the backends, directors, dictionaries and ACLs whose names are sensitive.
	identifiers map[string]bool
	// backends has the sensitive names of backend blocks.
	backends map[string]bool
	// plainEndpoints has the names of the logging blocks that are not sensitive.
	plainEndpoints map[string]bool
}

var identifierInVCL = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w-]+`) })

var headerInVCL = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\bhttp\.([^\s:=;,()]+)`) })

func secretsOf(source Source, parts program.Service, linked *program.Program) secrets {
	found := secrets{map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}}
	for _, endpoint := range parts.Endpoints {
		found.plainEndpoints[endpoint.Name] = !endpoint.NameSensitive
	}
	if source.Sensitive == nil {
		source.Sensitive = func(*catalog.Kind, catalog.Object, string) bool { return false }
	}
	kinds := map[string]string{"backend": catalog.Backend, "director": catalog.Director, "table": catalog.Dictionary, "acl": catalog.ACL}
	for _, declared := range linked.Declarations {
		if kind, name := kinds[declared.Keyword], declared.Unit.Name; kind != "" && name != "" &&
			source.Sensitive(source.State.Kinds().Get(kind), catalog.Object{catalog.NameField: {Text: name}}, catalog.NameField) {
			found.identifiers[declared.Name] = true
			found.backends[name] = found.backends[name] || kind == catalog.Backend
		}
	}
	add := func(source program.Source) {
		if source.Sensitive {
			for _, match := range headerInVCL().FindAllStringSubmatch(source.Text, -1) {
				found.headers[strings.ToLower(match[1])] = true
			}
		}
	}
	for _, rule := range parts.Headers {
		add(rule.Destination)
	}
	for _, snippet := range parts.Snippets {
		add(snippet.Source)
	}
	for _, file := range parts.Files {
		add(file.Source)
	}
	return found
}

// hideIn returns VCL without the identifiers.
func (s secrets) hideIn(vcl string) string {
	return identifierInVCL().ReplaceAllStringFunc(vcl, func(word string) string {
		return Shown(Text{Value: word, Sensitive: s.identifiers[word]}, false)
	})
}

// hideInError leaves out the reason for which sensitive VCL stopped a run, and the sensitive names in any other.
func (s secrets) hideInError(err error) error {
	stop, isStop := errors.AsType[*run.Error](err)
	switch {
	case !isStop:
		return err
	case stop.Sensitive:
		return fmt.Errorf("%s: the reason may quote sensitive text, so only simulate --show-sensitive prints it", stop.Where)
	case len(s.identifiers) > 0:
		return fmt.Errorf("%s: %s", stop.Where, s.hideIn(stop.Reason.Error()))
	}
	return err
}

// ShownName returns what may be printed of the name of one of the result's headers.
func (r *Result) ShownName(line Header) string {
	if r.hidesSensitive && line.Sensitive && r.secrets.headers[strings.ToLower(line.Name)] {
		return Hidden
	}
	return line.Name
}

// HidesStep reports whether what one of the result's steps did may not be printed.
func (r *Result) HidesStep(step *run.Step) bool {
	switch source := step.Place.Source; {
	case !r.hidesSensitive:
		return false
	case source != nil && source.Sensitive, step.Value != nil && r.secrets.identifiers[step.Value.Value]:
		return true
	case len(r.secrets.headers) == 0 || step.Value != nil && !step.Value.Sensitive:
		return false
	}
	match := headerInVCL().FindStringSubmatch(step.Text)
	return match != nil && r.secrets.headers[strings.ToLower(match[1])]
}
