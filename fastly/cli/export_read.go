package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/export"
	"terraform-provider-fastly/fastly/internal/service"
)

// serviceReader reads services as an import would.
type serviceReader struct {
	client   *api.Client
	progress io.Writer
	mutex    sync.Mutex // products are read in parallel
	notes    []string
}

func (r *serviceReader) note(format string, arguments ...any) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.notes = append(r.notes, fmt.Sprintf(format, arguments...))
}

func (r *serviceReader) everyID(ctx context.Context) (ids []string, err error) {
	services, err := r.client.Services(ctx)
	if err != nil {
		return nil, fmt.Errorf("listing the services: %w", err)
	}
	for _, listed := range services {
		if service.TypeOf(listed) == catalog.AnyType {
			r.note("Service %s was left out: this provider does not know the type %q.", listed.ID, listed.Type)
		} else {
			ids = append(ids, listed.ID)
		}
	}
	if ids == nil {
		return nil, errors.New("there is no service to export: check that the token is for the right account")
	}
	return ids, nil
}

func (r *serviceReader) read(ctx context.Context, ids []string) ([]export.Service, error) {
	services, err := parseIDs(ids)
	if err != nil {
		return nil, err
	}
	const clearLine = "\r\x1b[K"
	defer func() { _, _ = io.WriteString(r.progress, clearLine) }()
	for i, wanted := range services {
		_, _ = fmt.Fprintf(r.progress, "%sReading service %d of %d", clearLine, i+1, len(services))
		account := service.Engine{Client: r.client, Warn: func(title, detail string) { r.note("Service %s: %s: %s", wanted.ID, title, detail) }}
		if services[i].State, err = account.Refresh(ctx, wanted.State); err != nil {
			return nil, withAdvice(wanted.ID, err)
		}
		if got := services[i].Cloned; wanted.Cloned > 0 && got != wanted.Cloned {
			return nil, fmt.Errorf("service %s has no version %d: give another, or only the ID", wanted.ID, wanted.Cloned)
		}
	}
	slices.Sort(r.notes)
	return services, nil
}

// parseIDs drops a repeat, which Terraform would import twice.
func parseIDs(ids []string) (services []export.Service, err error) {
	versions := map[string]int{}
	for _, text := range ids {
		id, version, err := service.ParseImportID(text)
		if err != nil {
			return nil, err
		}
		if first, repeated := versions[id]; !repeated {
			versions[id] = version
			services = append(services, export.Service{ImportID: strings.TrimSpace(text), State: service.State{ID: id, Cloned: version, ManagesVersions: true, OwnsAllKinds: true}})
		} else if first != version {
			return nil, fmt.Errorf("service %s is given with two versions: keep one", id)
		}
	}
	return services, nil
}

func withAdvice(id string, err error) error {
	if errors.Is(err, service.ErrDeleted) {
		return fmt.Errorf("service %s has been deleted: leave it out", id)
	}
	if _, bad := api.Refusal(err, http.StatusBadRequest); bad || api.IsNotFound(err) {
		return fmt.Errorf("%w; check the ID and any version, and that the token is for its account", err)
	}
	return err
}
