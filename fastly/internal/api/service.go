package api

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"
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

// Deleted services can still be read.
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

// ActiveVersion is 0 when none is.
func (s Service) ActiveVersion() int {
	for _, version := range s.Versions {
		if version.Active {
			return int(version.Number)
		}
	}
	return 0
}

// StagedVersion is 0 when none is.
func (s Service) StagedVersion() int {
	for _, environment := range s.Environments {
		if environment.Name == staging {
			return int(environment.ActiveVersion)
		}
	}
	return 0
}

// LatestVersion is the highest number, draft or not.
func (s Service) LatestVersion() (latest int) {
	for _, version := range s.Versions {
		latest = max(latest, int(version.Number))
	}
	return latest
}

// Details is a service with up to two versions expanded.
type Details struct {
	Service
	Active    VersionDetails `json:"active_version"`
	Requested VersionDetails `json:"version"`
}

// VersionDetails holds a version's settings and embedded collections by key.
type VersionDetails map[string]json.RawMessage

// VersionDetails returns what the reply embeds of a version, which may be nothing.
func (d Details) VersionDetails(number int) VersionDetails {
	for _, expansion := range []VersionDetails{d.Active, d.Requested} {
		var expanded Int
		if decodeJSON(expansion["number"], &expanded) == nil && int(expanded) == number {
			return expansion
		}
	}
	return nil
}

// Records returns an embedded collection, or the one object under key. Anything
// odd counts as not embedded, which sends the caller to the collection's own endpoint.
func (e VersionDetails) Records(key string) (records []Record, embedded bool) {
	if decodeJSON(e[key], &records) == nil && !slices.ContainsFunc(records, func(r Record) bool { return r == nil }) {
		return records, true
	}
	var single Record
	if decodeJSON(e[key], &single) == nil {
		return []Record{single}, true
	}
	return nil, false
}

// Details expands the active version and the one asked for; 0 asks for the latest.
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
	services, err := ListNumbered[Service](ctx, c, path, 100)
	if slices.ContainsFunc(services, func(s Service) bool { return s.ID == "" }) {
		return nil, &Error{Method: http.MethodGet, Path: path, Status: http.StatusOK, Reason: "unexpected reply: it lacks a service's ID"}
	}
	return services, err
}

// CreateService returns the ID of a new service, which has an empty version 1.
func (c *Client) CreateService(ctx context.Context, name, comment, serviceType string) (string, error) {
	// Names need not be unique, so namesakes take turns: each must be able to tell its own service.
	unlock, _, err := c.lock(ctx, "new service "+name)
	if err != nil {
		return "", err
	}
	defer unlock()

	var made Service
	start := time.Now()
	err = c.Do(ctx, Request{
		Method: http.MethodPost,
		Path:   Path("service"),
		Form:   Record{"name": name, "comment": comment, "type": serviceType},
		Verify: func() error { return Expect(made.ID != "", "the service's ID") },
		TookEffect: func(ctx context.Context) (found bool, err error) {
			made, err = c.serviceMadeSince(ctx, start, Service{Name: name, Comment: comment, Type: serviceType})
			return made.ID != "", err
		},
	}, &made)
	if err != nil {
		return "", err
	}
	c.created.Store(made.ID, true)
	return made.ID, nil
}

// serviceMadeSince looks for the untouched service that a create with a lost reply would have left.
func (c *Client) serviceMadeSince(ctx context.Context, start time.Time, like Service) (found Service, err error) {
	answer, err := c.exchange(ctx, Request{Path: Path("service"), Query: url.Values{"per_page": {"1"}}}, nil)
	if err != nil {
		return found, err
	}
	// Fastly's timestamps are by its own clock, and in whole seconds.
	if now, err := http.ParseTime(answer.header.Get("Date")); err == nil {
		start = now.Add(-time.Since(start))
	}
	start = start.Add(-2 * time.Second)

	services, err := c.Services(ctx)
	for _, service := range services {
		_, taken := c.created.Load(service.ID)
		alike := service.Name == like.Name && service.Comment == like.Comment && service.Type == like.Type
		untouched := len(service.Versions) == 1 && !service.Versions[0].Locked
		if alike && untouched && !taken && service.CreatedAt.After(start) && !service.CreatedAt.Before(found.CreatedAt) {
			found = service
		}
	}
	return found, err
}

// UpdateService takes effect at once.
func (c *Client) UpdateService(ctx context.Context, id, name, comment string) error {
	return c.Do(ctx, Request{Method: http.MethodPut, Path: Path("service", id), Form: Record{"name": name, "comment": comment}, Idempotent: true}, nil)
}

// DeleteService needs the service to have no active version.
func (c *Client) DeleteService(ctx context.Context, id string) error {
	return c.Delete(ctx, Request{Path: Path("service", id), TookEffect: c.serviceIs(id, Service.Deleted)})
}

func (c *Client) serviceIs(id string, test func(Service) bool) func(context.Context) (bool, error) {
	return func(ctx context.Context) (bool, error) {
		details, err := c.Details(ctx, id, 0)
		return err == nil && test(details.Service), err
	}
}
