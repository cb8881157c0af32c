package ngwaf

import (
	"context"
	"fmt"
	"time"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// scope is where an object lives: in one workspace, or on the account. Lists, signals and rules have a type for each.
type scope struct {
	name            string // It is the scope's type on the wire, and its word in names such as fastly_ngwaf_account_list.
	path            string
	lockKey         string
	referencePrefix string // It starts the reference_id of a list or a signal.
}

var (
	workspaceScope = scope{name: "workspace", path: "/ngwaf/v1/workspaces/{workspace_id}", lockKey: "{workspace_id}", referencePrefix: "site."}
	accountScope   = scope{name: "account", path: "/ngwaf/v1", lockKey: "Next-Gen WAF account", referencePrefix: "corp."}
)

// allWorkspaces, alone in applies_to, stands for every workspace of the account.
const allWorkspaces = "*"

// wireScope is the scope member of a list, a signal or a rule.
type wireScope struct {
	Type      string   `json:"type"`
	AppliesTo []string `json:"applies_to,omitempty"`
}

// builder binds the scope to a function that builds either scope's type, for the Build of a shim.Type.
func (s scope) builder(build func(scope) crud.Resource) func() crud.Resource {
	return func() crud.Resource { return build(s) }
}

// withWorkspaceID adds workspace_id to a resource's attributes, unless the scope is the account.
func (s scope) withWorkspaceID(attributes crud.Attributes) crud.Attributes {
	if s == workspaceScope {
		attributes["workspace_id"] = crud.RequiredForceNew("ID of the workspace.")
	}
	return attributes
}

// collectionIn returns a scope's collection whose path ends in segment, such as "rules". Writes to one scope do not overlap.
// The function matches recognises a new object after a lost reply, and may be nil if nothing is created.
//
// Signals, thresholds, redactions and alerts are not known to take a page number, so the paging does not rely on one.
func collectionIn[T api.Object](s scope, segment string, matches func(sent, listed T) bool) api.Collection[T] {
	return api.Collection[T]{Path: s.path + "/" + segment, Paging: api.PagesOrHigherLimit, LockKey: s.lockKey, Matches: matches}
}

func checkWorkspaceExists(ctx context.Context, client *api.Client, id string) error {
	err := client.Do(ctx, api.Request{Path: api.Path("ngwaf", "v1", "workspaces", id), RetryNotFound: true}, nil)
	if api.IsNotFound(err) {
		return fmt.Errorf("the workspace does not exist, or the API token may not see it. Check workspace_id: %w", err)
	}
	return err
}

// formatTime writes a time as the official provider does, without fractions of a second. A missing time is empty.
func formatTime(moment time.Time) string {
	if moment.IsZero() {
		return ""
	}
	return moment.UTC().Format(time.RFC3339)
}
