// Package lookup finds a service and a version, and reads that version, for those who have no state of it: the subcommands,
// the lists of terraform query, and the comparison of a draft with the active version. It writes nothing.
//
// Read selector.go first, and then snapshot.go.
package lookup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
	"terraform-provider-fastly/fastly/internal/words"
)

// Selector names a version of a service, as a subcommand's argument does.
type Selector struct {
	// Service is an ID or a name.
	Service string
	// Version is a number, "active", "previous", "staged" or "latest". It is empty if none was given.
	Version string
}

// Previous is the Version that was live before the active one.
const Previous = "previous"

const versionPattern = `[1-9][0-9]{0,8}|(?i:active|previous|staged|latest)`

var (
	withVersion = regexp.MustCompile(`^(.+)@(` + versionPattern + `)$`)
	bareVersion = regexp.MustCompile(`^@?(` + versionPattern + `)$`)
	possibleID  = regexp.MustCompile(`^[A-Za-z0-9]+$`)
)

// ErrNoSuchService is the error for an ID or a name that no service has.
var ErrNoSuchService = errors.New("no service has the ID or the name")

// ParseSelector reads SERVICE or SERVICE@VERSION. An @ that no version follows is part of a name.
func ParseSelector(text string) (Selector, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return Selector{}, errors.New("an argument is empty: give a service's ID or name")
	}
	if match := bareVersion.FindStringSubmatch(text); match != nil {
		return Selector{}, fmt.Errorf("%q is a version without a service: give SERVICE@%s", text, match[1])
	}
	if match := withVersion.FindStringSubmatch(text); match != nil {
		return Selector{match[1], strings.ToLower(match[2])}, nil
	}
	return Selector{Service: text}, nil
}

// String returns the selector as an argument.
func (s Selector) String() string {
	if s.Version == "" {
		return s.Service
	}
	return s.Service + "@" + s.Version
}

// Finder returns a function that reads the service of a selector. An ID takes precedence over a name. The function lists the
// account's services only for a name, and at most once.
func Finder(ctx context.Context, client *api.Client) func(Selector) (api.Details, error) {
	list := sync.OnceValues(func() ([]api.Service, error) { return client.Services(ctx) })
	return func(selector Selector) (api.Details, error) {
		if possibleID.MatchString(selector.Service) {
			details, err := version.ReadDetails(ctx, client, model.State{ID: selector.Service})
			// It is not known which of the two Fastly answers for an ID that never existed.
			if _, isBadRequest := api.Refusal(err, http.StatusBadRequest); !isBadRequest && !api.IsNotFound(err) {
				return details, err
			}
		}
		services, err := list()
		if err != nil {
			return api.Details{}, fmt.Errorf("listing the services, to find %q: %w", selector.Service, err)
		}
		id, err := selector.idByName(services)
		if err != nil {
			return api.Details{}, err
		}
		return version.ReadDetails(ctx, client, model.State{ID: id})
	}
}

func (s Selector) idByName(services []api.Service) (string, error) {
	var names, ids, described []string
	for _, service := range services {
		if service.Deleted() {
			continue
		}
		if names = append(names, service.Name); service.Name == s.Service {
			state := "not active"
			if active := service.ActiveVersion(); active > 0 {
				state = fmt.Sprintf("version %d is active", active)
			}
			ids, described = append(ids, service.ID), append(described, fmt.Sprintf("%s (%s)", service.ID, state))
		}
	}
	var hint string
	switch {
	case len(ids) == 1:
		return ids[0], nil
	case len(ids) > 1:
		return "", fmt.Errorf("%d services have the name %q, so give the ID of one: %s", len(ids), s.Service, strings.Join(described, ", "))
	case slices.Contains(names, s.String()):
		return "", fmt.Errorf("%w %q. For the service named %q, add a version, as in %q", ErrNoSuchService, s.Service, s, s.String()+"@active")
	case strings.Contains(s.Service, "@"):
		hint = ". What follows the @ is not a version, which is a number, active, previous, staged or latest"
	case names != nil:
		hint = fmt.Sprintf(". The nearest name is %q", words.Nearest(s.Service, names))
	}
	return "", fmt.Errorf("%w %q: check the ID or the name, and that the API token belongs to the service's account%s", ErrNoSuchService, s.Service, hint)
}

// NumberIn returns the number of the selected version, which exists. The default is the active one.
func (s Selector) NumberIn(service api.Service) (int, error) {
	if s.Version == Previous {
		return previousVersion(service)
	}
	named := map[string]int{"active": service.ActiveVersion(), "staged": service.StagedVersion(), "latest": service.LatestVersion()}
	given := cmp.Or(s.Version, "active")
	number, missing := named[given], given+" version"
	if parsed, err := strconv.Atoi(given); err == nil {
		number, missing = parsed, "version "+given
	}
	if _, exists := service.Version(number); exists {
		return number, nil
	}
	names := slices.DeleteFunc([]string{"active", "staged", "latest"}, func(name string) bool { return named[name] == 0 })
	return 0, fmt.Errorf("service %s has no %s: give %s, or a number from 1 to %d", service.ID, missing, strings.Join(names, ", "), service.LatestVersion())
}

const maxCandidates = 5

// previousVersion returns the version that the active one replaced. Numbers cannot tell, because a version can be locked
// without being activated, and an old one can be activated again. But an activation sets updated_at on both versions.
// Those times are whole seconds, so the two can differ by one.
func previousVersion(service api.Service) (int, error) {
	active, isActive := service.Version(service.ActiveVersion())
	activated, timeErr := time.Parse(time.RFC3339, active.UpdatedAt)
	var locked, matching []api.Version
	for _, other := range service.Versions {
		if !other.Locked || other.Active {
			continue
		}
		locked = append(locked, other)
		if updated, err := time.Parse(time.RFC3339, other.UpdatedAt); err == nil && timeErr == nil && updated.Sub(activated).Abs() <= time.Second {
			matching = append(matching, other)
		}
	}
	candidates, reason := locked, fmt.Sprintf("no other version was updated together with the active version %d, as the one that it replaced would be", active.Number)
	switch {
	case len(matching) == 1:
		return int(matching[0].Number), nil
	case locked == nil:
		return 0, fmt.Errorf("service %s has no previous version: none has been live and then replaced", service.ID)
	case !isActive:
		reason = "no version is active"
	case matching != nil:
		candidates, reason = matching, fmt.Sprintf("several versions were updated together with the active version %d", active.Number)
	}
	slices.SortFunc(candidates, func(a, b api.Version) int {
		return cmp.Or(cmp.Compare(b.UpdatedAt, a.UpdatedAt), cmp.Compare(b.Number, a.Number))
	})
	var listed []string
	for _, candidate := range candidates {
		listed = append(listed, fmt.Sprintf("%d (updated %s)", candidate.Number, candidate.Updated()))
	}
	return 0, fmt.Errorf("it is not clear which version of service %s was live before, because %s. Give one as SERVICE@NUMBER. The candidates are %s",
		service.ID, reason, strings.Join(words.FirstFew(listed, maxCandidates), ", "))
}
