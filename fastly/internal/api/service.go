package api

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"terraform-provider-fastly/fastly/internal/api/wire"
)

// Service is a service with a summary of each of its versions.
type Service struct {
	ID           string        `json:"id"`
	Name         string        `json:"name"`
	Comment      string        `json:"comment"`
	Type         string        `json:"type"`
	CustomerID   string        `json:"customer_id"`
	CreatedAt    time.Time     `json:"created_at"`
	UpdatedAt    time.Time     `json:"updated_at"`
	DeletedAt    string        `json:"deleted_at"`
	Versions     []Version     `json:"versions"`
	Environments []Environment `json:"environments"`
}

// Environment says which version runs somewhere other than production.
type Environment struct {
	Name          string `json:"name"`
	ActiveVersion Int    `json:"active_version"`
}

// Deleted reports whether the service is deleted. Fastly still answers reads of a deleted service.
func (s Service) Deleted() bool { return s.DeletedAt != "" }

// Version returns the summary of one version.
func (s Service) Version(number int) (Version, bool) {
	for _, version := range s.Versions {
		if int(version.Number) == number {
			return version, true
		}
	}
	return Version{}, false
}

// ActiveVersion returns the number of the active version, or 0 if none is active.
func (s Service) ActiveVersion() int {
	for _, version := range s.Versions {
		if version.Active {
			return int(version.Number)
		}
	}
	return 0
}

// StagedVersion returns the number of the staged version, or 0 if none is staged.
func (s Service) StagedVersion() int {
	for _, environment := range s.Environments {
		if environment.Name == staging {
			return int(environment.ActiveVersion)
		}
	}
	return 0
}

// LatestVersion returns the highest version number, whether or not that version is a draft.
func (s Service) LatestVersion() (latest int) {
	for _, version := range s.Versions {
		latest = max(latest, int(version.Number))
	}
	return latest
}

// Details is a service together with the contents of up to two of its versions.
type Details struct {
	Service
	Active    VersionDetails `json:"active_version"`
	Requested VersionDetails `json:"version"`
}

// VersionDetails holds a version's settings and embedded collections by key.
type VersionDetails map[string]json.RawMessage

// VersionDetails returns a version's contents, or nil if the reply does not include that version.
func (d Details) VersionDetails(number int) VersionDetails {
	for _, expansion := range []VersionDetails{d.Active, d.Requested} {
		var expanded Int
		if wire.Decode(expansion["number"], &expanded) == nil && int(expanded) == number {
			return expansion
		}
	}
	return nil
}

// Records returns an embedded collection, or the one object under key. A value of any other shape
// counts as not embedded, so that the caller reads the collection's own endpoint instead.
func (e VersionDetails) Records(key string) (records []Record, embedded bool) {
	if wire.Decode(e[key], &records) == nil && !slices.ContainsFunc(records, func(r Record) bool { return r == nil }) {
		return records, true
	}
	var single Record
	if wire.Decode(e[key], &single) == nil {
		return []Record{single}, true
	}
	return nil, false
}

// Details reads a service with the contents of its active version and of the given one. Version 0 means the latest.
func (c *Client) Details(ctx context.Context, id string, version int) (details Details, err error) {
	request := Request{Path: Path("service", id, "details"), Verify: func() error {
		return Expect(details.ID == id && (details.Deleted() || details.Name != "" && details.LatestVersion() > 0), "the service's ID, name or versions")
	}}
	if version > 0 {
		request.Query = url.Values{"version": {strconv.Itoa(version)}}
	}
	err = c.Do(ctx, request, &details)
	return details, err
}

// Services lists the account's services.
func (c *Client) Services(ctx context.Context) ([]Service, error) {
	path := Path("service")
	services, err := List[Service](ctx, c, Request{Path: path}, LinkHeaderPaging)
	if slices.ContainsFunc(services, func(s Service) bool { return s.ID == "" }) {
		return nil, &Error{Method: http.MethodGet, Path: path, Status: http.StatusOK, Reason: "unexpected reply: it lacks a service's ID"}
	}
	return services, err
}

// CreateService returns the ID of a new service, which has an empty version 1.
func (c *Client) CreateService(ctx context.Context, name, comment, serviceType string) (string, error) {
	// Names need not be unique. Creates with the same name run one at a time, so that each can recognise its own service.
	unlock, _, err := c.lock(ctx, "new service "+name)
	if err != nil {
		return "", err
	}
	defer unlock()

	var created Service
	start := time.Now()
	err = c.Do(ctx, Request{
		Method: http.MethodPost,
		Path:   Path("service"),
		Form:   Record{"name": name, "comment": comment, "type": serviceType},
		Verify: func() error { return Expect(created.ID != "", "the service's ID") },
		TookEffect: func(ctx context.Context) (found bool, err error) {
			created, err = c.findCreatedService(ctx, start, Service{Name: name, Comment: comment, Type: serviceType})
			return created.ID != "", err
		},
	}, &created)
	if err != nil {
		return "", err
	}
	c.created.Store(Path("service", created.ID), true)
	return created.ID, nil
}

// findCreatedService looks for the untouched service that a create with a lost reply would have left.
func (c *Client) findCreatedService(ctx context.Context, start time.Time, sent Service) (found Service, err error) {
	answer, err := c.doWithReply(ctx, Request{Path: Path("service"), Query: url.Values{"per_page": {"1"}}}, nil)
	if err != nil {
		return found, err
	}
	earliest := earliestCreationTime(start, answer.header)

	services, err := c.Services(ctx)
	for _, service := range services {
		_, createdForAnother := c.created.Load(Path("service", service.ID))
		matches := service.Name == sent.Name && service.Comment == sent.Comment && service.Type == sent.Type
		untouched := len(service.Versions) == 1 && !service.Versions[0].Locked
		if matches && untouched && !createdForAnother && service.CreatedAt.After(earliest) && !service.CreatedAt.Before(found.CreatedAt) {
			found = service
		}
	}
	return found, err
}

// ServiceDeleted reports whether a service is deleted. Only deleted_at proves that, because Fastly also answers 404 for a
// service that the token may not see. So a 404 is an error, and one for which IsNotFound is false.
func (c *Client) ServiceDeleted(ctx context.Context, id string) (bool, error) {
	var service Service
	err := c.Do(ctx, Request{Path: Path("service", id), Verify: func() error { return Expect(service.ID != "", "the service's ID") }}, &service)
	return service.Deleted(), ExplainUnseenService(err)
}

// ExplainUnseenService adds the way out to a 404 for a service, and returns an error for which IsNotFound is false.
// It returns any other error as it is.
func ExplainUnseenService(err error) error {
	if !IsNotFound(err) {
		return err
	}
	return errors.New(err.Error() + "; the ID may be wrong, or the API token may not see this service: use a token that has access to it. " +
		"If the service no longer exists, remove this resource with terraform state rm")
}

// UpdateService changes a service's name and comment. The change needs no new version and takes effect at once.
func (c *Client) UpdateService(ctx context.Context, id, name, comment string) error {
	return c.Do(ctx, Request{Method: http.MethodPut, Path: Path("service", id), Form: Record{"name": name, "comment": comment}, Idempotent: true}, nil)
}

// DeleteService deletes a service, which must have no active version.
func (c *Client) DeleteService(ctx context.Context, id string) error {
	return c.Delete(ctx, Request{Path: Path("service", id), TookEffect: c.serviceCheck(id, Service.Deleted)})
}

// serviceCheck returns a TookEffect function that reads the service and applies test to it.
func (c *Client) serviceCheck(id string, test func(Service) bool) func(context.Context) (bool, error) {
	return func(ctx context.Context) (bool, error) {
		details, err := c.Details(ctx, id, 0)
		return err == nil && test(details.Service), err
	}
}
