package export

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service"
)

// serviceReader reads services in the same way as terraform import, so that the exported configuration matches the imported
// state.
type serviceReader struct {
	client   *api.Client
	progress func(number, total int)
	mutex    sync.Mutex // mutex guards notes, because a service's products are read in parallel and each may warn.
	notes    []string
}

func (r *serviceReader) note(format string, arguments ...any) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.notes = append(r.notes, fmt.Sprintf(format, arguments...))
}

// listIDs returns the ID of every service that the token can read and whose type this provider supports.
func (r *serviceReader) listIDs(ctx context.Context) (ids []string, err error) {
	services, err := r.client.Services(ctx)
	if err != nil {
		return nil, fmt.Errorf("listing the services: %w", err)
	}
	for _, listed := range services {
		if service.TypeOf(listed) == catalog.AnyType {
			r.note("Service %s was not exported, because this provider does not support services of type %q.", listed.ID, listed.Type)
		} else {
			ids = append(ids, listed.ID)
		}
	}
	if ids == nil {
		return nil, errors.New("there is no service to export: check that the API token belongs to the right account")
	}
	return ids, nil
}

func (r *serviceReader) read(ctx context.Context, ids []string) ([]Service, error) {
	services, err := parseImportIDs(ids)
	if err != nil {
		return nil, err
	}
	for i := range services {
		r.progress(i+1, len(services))
		if services[i].State, err = r.readOne(ctx, services[i].State); err != nil {
			return nil, err
		}
	}
	// Warnings arrive in no fixed order, and the report should be the same each time.
	slices.Sort(r.notes)
	return services, nil
}

func (r *serviceReader) readOne(ctx context.Context, wanted service.State) (service.State, error) {
	warn := func(title, detail string) { r.note("Service %s: %s: %s", wanted.ID, title, detail) }
	account := service.Engine{Client: r.client, Warn: warn}
	found, err := account.Refresh(ctx, wanted)
	if err != nil {
		return service.State{}, withAdvice(wanted.ID, err)
	}
	if versionWasGiven := wanted.Cloned > 0; versionWasGiven && found.Cloned != wanted.Cloned {
		return service.State{}, fmt.Errorf("service %s has no version %d: give a version that exists, or only the service's ID", wanted.ID, wanted.Cloned)
	}
	return found, nil
}

// parseImportIDs returns the state from which an import of each service starts. A repeated ID is dropped, because Terraform
// would otherwise import that service twice.
func parseImportIDs(ids []string) (services []Service, err error) {
	versions := map[string]int{}
	for _, text := range ids {
		id, version, err := service.ParseImportID(text)
		if err != nil {
			return nil, err
		}
		if first, repeated := versions[id]; !repeated {
			versions[id] = version
			state := service.State{ID: id, Cloned: version, ManagesVersions: true, OwnsAllKinds: true}
			services = append(services, Service{ImportID: strings.TrimSpace(text), State: state})
		} else if first != version {
			return nil, fmt.Errorf("service %s is given with two versions, but a module can hold only one version of a service: remove one of them", id)
		}
	}
	return services, nil
}

// withAdvice adds what the user can do about an error from reading a service, when the error shows what that is.
func withAdvice(id string, err error) error {
	if errors.Is(err, service.ErrDeleted) {
		return fmt.Errorf("service %s has been deleted: remove its ID from the command", id)
	}
	if _, isBadRequest := api.Refusal(err, http.StatusBadRequest); isBadRequest || api.IsNotFound(err) {
		return fmt.Errorf("%w; check the ID and any version, and that the API token belongs to the service's account", err)
	}
	return err
}
