package export

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/parallel"
	"terraform-provider-fastly/fastly/internal/service"
	"terraform-provider-fastly/fastly/internal/service/lookup"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
)

// parallelServices is enough services to keep the client's parallel requests busy, though each starts with one slow request.
const parallelServices = 16

// serviceReader reads services in the same way as terraform import, so that the exported configuration matches the imported
// state.
type serviceReader struct {
	Options
	*journal
	client       *api.Client
	productUsers service.ProductUsers
}

// readServices returns the services that the options choose. For a whole account, what cannot be read goes in the journal.
func readServices(ctx context.Context, client *api.Client, options Options, j *journal) (services []Service, err error) {
	r := &serviceReader{Options: options, journal: j, client: client}
	ids, err := r.importIDs(ctx)
	if err == nil {
		services, err = r.read(ctx, ids)
	}
	if err != nil && r.All {
		r.leaveOut(servicesArea, resourceType, err)
		return nil, nil
	}
	return services, err
}

// importIDs returns the chosen services as an import block names them, which is by ID and by a version's number.
func (r *serviceReader) importIDs(ctx context.Context) ([]string, error) {
	if r.All {
		return r.listIDs(ctx)
	}
	find := lookup.Finder(ctx, r.client)
	return parallel.Map(ctx, r.Services, func(_ context.Context, text string) (string, error) {
		selector, err := lookup.ParseSelector(text)
		if err != nil {
			return "", err
		}
		details, err := find(selector)
		if errors.Is(err, version.ErrDeleted) {
			return "", explain(details.ID, err)
		} else if err != nil || selector.Version == "" {
			return details.ID, err
		}
		number, err := selector.NumberIn(details.Service)
		return fmt.Sprintf("%s@%d", details.ID, number), err
	})
}

// listIDs returns the ID of every service that the token can read and whose type this provider supports.
func (r *serviceReader) listIDs(ctx context.Context) (ids []string, err error) {
	services, err := r.client.Services(ctx)
	if err != nil {
		return nil, fmt.Errorf("listing the services: %w", err)
	}
	for _, listed := range services {
		if model.TypeOf(listed) == catalog.AnyType {
			r.leaveOut(servicesArea, resourceType+" "+listed.ID, fmt.Errorf("this provider does not support services of type %q", listed.Type))
		} else {
			ids = append(ids, listed.ID)
		}
	}
	return ids, nil
}

// read returns the services in the order of ids. Unless the whole account is exported, the first failure stops the others.
func (r *serviceReader) read(ctx context.Context, ids []string) ([]Service, error) {
	services, err := parseImportIDs(ids)
	if err != nil {
		return nil, err
	}
	if len(services) > 1 {
		if r.productUsers, err = (service.Engine{Client: r.client}).ListProductUsers(ctx); err != nil {
			return nil, err
		}
	}
	r.count(0, len(services))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelServices)
	for i := range services {
		group.Go(func() error {
			defer r.count(1, 0)
			s := &services[i]
			switch err := r.readOne(ctx, s); {
			case err == nil:
				return nil
			case !r.All:
				return explain(s.ID, err)
			case errors.Is(err, version.ErrDeleted):
				r.note("Service %s was not exported, because it was deleted during the export.", s.ID)
			default:
				r.leaveOut(servicesArea, resourceType+" "+s.ID, err)
			}
			s.Blocks = nil
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(services, func(s Service) bool { return s.Blocks == nil }), nil
}

// readOne fills in a service that has only its ID and any version.
func (r *serviceReader) readOne(ctx context.Context, s *Service) error {
	warn := func(title, detail string) { r.note("Service %s: %s: %s", s.ID, title, detail) }
	found, err := service.Engine{Client: r.client, Warn: warn, ProductUsers: r.productUsers}.Refresh(ctx, s.State)
	if err != nil {
		return err
	}
	if versionWasGiven := s.Cloned > 0; versionWasGiven && found.Cloned != s.Cloned {
		return fmt.Errorf("service %s has no version %d: give a version that exists, or only the service's ID", s.ID, s.Cloned)
	}
	if s.State = service.IgnoringFirewall(found); r.Contents {
		s.Contents, err = version.ReadContents(ctx, r.client, s.State)
	}
	return err
}

// parseImportIDs returns the state from which an import of each service starts. A repeated ID is dropped, because Terraform
// would otherwise import that service twice.
func parseImportIDs(ids []string) (services []Service, err error) {
	versions := map[string]int{}
	for _, text := range ids {
		id, version, err := model.ParseImportID(text)
		if err != nil {
			return nil, err
		}
		if first, repeated := versions[id]; !repeated {
			versions[id] = version
			state := model.State{ID: id, Cloned: version, ManagesVersions: true, OwnsAllKinds: true}
			services = append(services, Service{ImportID: strings.TrimSpace(text), State: state})
		} else if first != version {
			return nil, fmt.Errorf("service %s is given with two versions, but a module can hold only one version of a service: remove one of them", id)
		}
	}
	return services, nil
}

// explain makes an error name its service, and adds what the user can do when the error shows what that is.
func explain(id string, err error) error {
	if errors.Is(err, version.ErrDeleted) {
		return fmt.Errorf("service %s has been deleted: remove its ID from the command", id)
	}
	if !strings.Contains(err.Error(), "service "+id) {
		return fmt.Errorf("reading service %s: %w", id, err)
	}
	if _, isBadRequest := api.Refusal(err, http.StatusBadRequest); isBadRequest || api.IsNotFound(err) {
		return fmt.Errorf("%w; check the ID and any version, and that the API token belongs to the service's account", err)
	}
	return err
}
