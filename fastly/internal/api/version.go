package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

const staging = "staging"

// Version is the summary of one version of a service.
type Version struct {
	Number    Int    `json:"number"`
	Active    bool   `json:"active"`
	Locked    bool   `json:"locked"`
	Comment   string `json:"comment"`
	CreatedAt string `json:"created_at"`
	UpdatedAt string `json:"updated_at"`
}

// Editable is true of a draft.
func (v Version) Editable() bool { return !v.Locked && !v.Active }

// VersionRef names one version of one service.
type VersionRef struct {
	Service string
	Number  int
}

// Path is the path of the version, or of something in it.
func (v VersionRef) Path(segments ...string) string {
	return Path("service", v.Service, "version", strconv.Itoa(v.Number)) + Path(segments...)
}

// Clone makes a draft. After a lost reply it makes another: the first cannot be told from someone else's.
func (c *Client) Clone(ctx context.Context, base VersionRef) (VersionRef, error) {
	var clone Version
	err := c.Do(ctx, Request{Method: http.MethodPut, Path: base.Path("clone"), Idempotent: true, Verify: func() error {
		return Expect(int(clone.Number) > base.Number, "the new version's number")
	}}, &clone)
	return VersionRef{base.Service, int(clone.Number)}, err
}

// Validate returns Fastly's warnings, and its reasons as an error if the version cannot be activated.
func (c *Client) Validate(ctx context.Context, version VersionRef) (warnings []string, err error) {
	// No recording shows the members beside status, so they may have any shape.
	var verdict struct {
		Status                          string
		Msg, Errors, Warnings, Messages any
	}
	request := Request{Path: version.Path("validate"), Verify: func() error { return Expect(verdict.Status != "", "a status") }}
	if err := c.Do(ctx, request, &verdict); err != nil {
		return nil, err
	}
	if verdict.Status != "ok" {
		reasons := c.distinct(ctx, verdict.Msg, verdict.Errors, verdict.Messages)
		if len(reasons) == 0 {
			reasons = []string{"Fastly gave no reason"}
		}
		return nil, errors.New(strings.Join(reasons, "\n"))
	}
	return c.distinct(ctx, verdict.Msg, verdict.Warnings, verdict.Messages), nil
}

func (c *Client) distinct(ctx context.Context, members ...any) (texts []string) {
	for _, text := range sentences(members) {
		if text = c.Redact(ctx, text); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// ActiveVersionChanged is the error for finding another version active than the one expected.
type ActiveVersionChanged struct{ Expected, Found int }

func (o ActiveVersionChanged) Error() string {
	happened := fmt.Sprintf("version %d was activated", o.Found)
	if o.Found == 0 {
		happened = fmt.Sprintf("version %d was deactivated", o.Expected)
	}
	return happened + " by someone else since the plan was made, so ours was not activated: plan again to see what changed"
}

// Activate puts version in production in place of replacing, which the caller has just seen active.
func (c *Client) Activate(ctx context.Context, version VersionRef, replacing int) error {
	var activated Version
	return c.Do(ctx, Request{
		Method:     http.MethodPut,
		Path:       version.Path("activate"),
		Verify:     func() error { return Expect(activated.Active, "word that the version is active") },
		TookEffect: c.serviceIs(version.Service, func(s Service) bool { return s.ActiveVersion() == version.Number }),
		CheckBeforeRetry: func(ctx context.Context) error {
			details, err := c.Details(ctx, version.Service, 0)
			if err == nil && details.ActiveVersion() != replacing {
				return ActiveVersionChanged{replacing, details.ActiveVersion()}
			}
			return err
		},
	}, &activated)
}

// Stage puts version in the staging environment, and leaves it editable. Finding it staged would prove nothing, since it may have been before its last edit.
func (c *Client) Stage(ctx context.Context, version VersionRef) error {
	return c.Do(ctx, Request{Method: http.MethodPut, Path: version.Path("activate", staging), Idempotent: true}, &Version{})
}

// Deactivate takes version out of production.
func (c *Client) Deactivate(ctx context.Context, version VersionRef) error {
	return c.switchVersion(ctx, version, func(s Service) bool { return s.ActiveVersion() != version.Number }, "deactivate")
}

// Unstage takes version out of the staging environment.
func (c *Client) Unstage(ctx context.Context, version VersionRef) error {
	return c.switchVersion(ctx, version, func(s Service) bool { return s.StagedVersion() != version.Number }, "deactivate", staging)
}

func (c *Client) switchVersion(ctx context.Context, version VersionRef, done func(Service) bool, verb ...string) error {
	return c.Do(ctx, Request{Method: http.MethodPut, Path: version.Path(verb...), TookEffect: c.serviceIs(version.Service, done)}, &Version{})
}
