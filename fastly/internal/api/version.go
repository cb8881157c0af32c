package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-fastly/fastly/internal/words"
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

// Editable reports whether the version is a draft, which is neither locked nor active.
func (v Version) Editable() bool { return !v.Locked && !v.Active }

// Updated returns the time of the last update for a message, or "at an unknown time".
func (v Version) Updated() string { return cmp.Or(words.Time(v.UpdatedAt), "at an unknown time") }

// VersionRef names one version of one service.
type VersionRef struct {
	Service string
	Number  int
}

// Path is the path of the version, or of something in it.
func (v VersionRef) Path(segments ...string) string {
	return Path("service", v.Service, "version", strconv.Itoa(v.Number)) + Path(segments...)
}

// Clone copies a version into a new draft. After a lost reply it clones again, because the first
// clone cannot be told from one that someone else made.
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
	var result struct {
		Status                          string
		Msg, Errors, Warnings, Messages any
	}
	request := Request{Path: version.Path("validate"), Verify: func() error { return Expect(result.Status != "", "a status") }}
	if err := c.Do(ctx, request, &result); err != nil {
		return nil, err
	}
	if result.Status != "ok" {
		reasons := c.distinctMessages(ctx, result.Msg, result.Errors, result.Messages)
		if len(reasons) == 0 {
			reasons = []string{"Fastly gave no reason"}
		}
		return nil, errors.New(strings.Join(reasons, "\n"))
	}
	return c.distinctMessages(ctx, result.Msg, result.Warnings, result.Messages), nil
}

func (c *Client) distinctMessages(ctx context.Context, members ...any) (texts []string) {
	for _, text := range messagesIn(members) {
		if text = c.Redact(ctx, text); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// ActiveVersionChanged is the error for finding another version active than the one expected.
type ActiveVersionChanged struct {
	Expected, Found int
	// DraftOnly is true if the apply was not going to activate a version.
	DraftOnly bool
}

func (o ActiveVersionChanged) Error() string {
	happened := fmt.Sprintf("version %d was activated", o.Found)
	if o.Found == 0 {
		happened = fmt.Sprintf("version %d was deactivated", o.Expected)
	}
	outcome := "ours was not activated"
	if o.DraftOnly {
		outcome = "the apply stopped"
	}
	return happened + " by someone else since the plan was made, so " + outcome + ": plan again to see what changed"
}

// Activate makes version the active one. The caller has just seen the version numbered replacing active,
// and Activate stops with ActiveVersionChanged if that is no longer so after a wait.
func (c *Client) Activate(ctx context.Context, version VersionRef, replacing int) error {
	var activated Version
	return c.Do(ctx, Request{
		Method:     http.MethodPut,
		Path:       version.Path("activate"),
		activates:  true,
		Verify:     func() error { return Expect(activated.Active, "confirmation that the version is active") },
		TookEffect: c.serviceCheck(version.Service, func(s Service) bool { return s.ActiveVersion() == version.Number }),
		CheckBeforeRetry: func(ctx context.Context) error {
			details, err := c.Details(ctx, version.Service, 0)
			if err == nil && details.ActiveVersion() != replacing {
				return ActiveVersionChanged{Expected: replacing, Found: details.ActiveVersion()}
			}
			return err
		},
	}, &activated)
}

// Stage puts version in the staging environment, and leaves it editable. After a lost reply it stages again,
// because a version that shows as staged may have been staged before its last edit.
func (c *Client) Stage(ctx context.Context, version VersionRef) error {
	return c.Do(ctx, Request{Method: http.MethodPut, Path: version.Path("activate", staging), Idempotent: true}, &Version{})
}

// Deactivate takes version out of production.
func (c *Client) Deactivate(ctx context.Context, version VersionRef) error {
	return c.deactivate(ctx, version, func(s Service) bool { return s.ActiveVersion() != version.Number }, "deactivate")
}

// Unstage takes version out of the staging environment.
func (c *Client) Unstage(ctx context.Context, version VersionRef) error {
	return c.deactivate(ctx, version, func(s Service) bool { return s.StagedVersion() != version.Number }, "deactivate", staging)
}

func (c *Client) deactivate(ctx context.Context, version VersionRef, done func(Service) bool, verb ...string) error {
	return c.Do(ctx, Request{Method: http.MethodPut, Path: version.Path(verb...), TookEffect: c.serviceCheck(version.Service, done)}, &Version{})
}
