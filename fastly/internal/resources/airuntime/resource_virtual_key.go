package airuntime

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

type virtualKey struct {
	ID          string `json:"id,omitempty"`
	Name        string `json:"name"`
	Model       string `json:"model,omitempty"`
	Provider    string `json:"provider"`
	ExpiresAt   string `json:"expires_at,omitempty"`
	AccessToken string `json:"access_token,omitempty"` // Only the reply to a create has it.
	Type        string `json:"type,omitempty"`
	UserID      string `json:"user_id,omitempty"`
	UserName    string `json:"user_name,omitempty"`
	CustomerID  string `json:"customer_id,omitempty"`
	CreatedBy   string `json:"created_by,omitempty"`
	CreatedAt   string `json:"created_at,omitempty"`
	UpdatedAt   string `json:"updated_at,omitempty"`
	LastUsedAt  string `json:"last_used_at,omitempty"`
	DeletedAt   string `json:"deleted_at,omitempty"`
}

func (k virtualKey) ObjectID() string { return k.ID }

var virtualKeys = api.Collection[virtualKey]{
	Path:      "/ai-runtime-control/v1/keys",
	Paging:    api.CursorPaging,
	ListQuery: url.Values{"limit": {"100"}},
	LockKey:   api.AccountLock,
	Matches: func(sent, listed virtualKey) bool {
		return listed.Name == sent.Name && listed.Model == sent.Model && listed.Provider == sent.Provider
	},
	Verify: func(found virtualKey) error { return api.Expect(found.Name != "", "a name") },
}

func virtualKeySchema() crud.Attributes {
	return crud.Attributes{
		"name":          crud.RequiredString("Name of the key."),
		"model":         {Type: schema.TypeString, Required: true, Description: "The model that the key is for. For an imported key that has none, write `\"\"`."},
		"provider_name": crud.RequiredString("The AI provider that the key is for, such as `Anthropic`."),
		"expires_at": crud.SuppressEquivalent(crud.Validated(crud.OptionalString(
			"When the key stops working, in RFC 3339 format. It can be changed, but not removed."), crud.CheckTime), crud.NormalizeTime),
		"user_id": {
			Type: schema.TypeString, Optional: true, Computed: true,
			DiffSuppressFunc: func(_, _, _ string, d *schema.ResourceData) bool { return d.Id() != "" },
			Deprecated:       "Fastly chooses the key's user and ignores this argument. Remove it.",
			Description:      "ID of the key's user, whom Fastly chooses. Setting it has no effect.",
		},
		"access_token": {
			Type: schema.TypeString, Computed: true, Sensitive: true,
			Description: "The token that an application sends. Fastly returns it only when it creates the key, so an imported key has none, and a rotation outside Terraform is not seen.",
		},
		"type":         crud.ComputedString("The type of the key, such as `token`."),
		"created_by":   crud.ComputedString("Who created the key."),
		"created_at":   crud.ComputedString("When the key was created."),
		"updated_at":   crud.ComputedString("When the key was last changed."),
		"last_used_at": crud.ComputedString("When the key was last used."),
	}
}

func expandVirtualKey(d *schema.ResourceData) virtualKey {
	key := virtualKey{Name: crud.GetString(d, "name"), Model: crud.GetString(d, "model"), Provider: crud.GetString(d, "provider_name")}
	// An expiry that has passed may be refused, and must not stop another change.
	if d.HasChange("expires_at") {
		key.ExpiresAt = crud.NormalizeTime(crud.GetString(d, "expires_at"))
	}
	return key
}

func flattenVirtualKey(d *schema.ResourceData, k virtualKey) crud.Values {
	values := crud.Values{
		"name": k.Name, "model": k.Model, "provider_name": k.Provider, "expires_at": crud.UnlessEquivalent(d, "expires_at", k.ExpiresAt, crud.NormalizeTime),
		"type": k.Type, "created_by": k.CreatedBy, "created_at": k.CreatedAt, "updated_at": k.UpdatedAt, "last_used_at": k.LastUsedAt,
	}
	// An apply has to keep a user_id that was planned. The next refresh finds the real one.
	if crud.KnownString(crud.RawAttribute(d.GetRawPlan(), "user_id")) == "" {
		values["user_id"] = k.UserID
	}
	return values
}

func resourceVirtualKey() crud.Resource {
	return crud.Lifecycle[virtualKey]{
		Noun:        "the virtual key",
		Description: "A virtual key of AI Runtime Control, which an application uses in place of an AI provider's own key. Its token is stored in state.",
		Schema:      virtualKeySchema(),
		CustomizeDiff: customdiff.Sequence(checkNothingIsRemoved, checkExpiry,
			crud.UnknownAfterChange([]string{"name", "model", "provider_name", "expires_at"}, "updated_at", "last_used_at")),
		Collection: virtualKeys,
		Expand:     expandVirtualKey,
		Flatten:    flattenVirtualKey,
		IsDeleted:  func(k virtualKey) bool { return k.DeletedAt != "" },
		Create:     crud.CreateWithSecret(virtualKeys, expandVirtualKey, "access_token", func(k virtualKey) string { return k.AccessToken }),
	}.Resource()
}

// checkNothingIsRemoved refuses, and does not replace the key, because a replacement revokes a token that is in use.
func checkNothingIsRemoved(_ context.Context, d *schema.ResourceDiff, _ any) (err error) {
	for _, name := range []string{"expires_at", "model"} {
		configured := crud.RawAttribute(d.GetRawConfig(), name)
		if configured.IsKnown() && crud.KnownString(configured) == "" && crud.KnownString(crud.RawAttribute(d.GetRawState(), name)) != "" {
			err = errors.Join(err, fmt.Errorf("once a key has a value for %[1]s, it can be changed but not removed. To keep the key and its token, give %[1]s a value. "+
				"To get a new key without one, and revoke this token, run terraform taint on the resource", name))
		}
	}
	return err
}

// checkExpiry judges only an expiry that would be sent. In a replacement, the apply would have revoked the old token by then.
func checkExpiry(_ context.Context, d *schema.ResourceDiff, _ any) error {
	expiry, err := time.Parse(time.RFC3339, crud.NormalizeTime(crud.KnownString(crud.RawAttribute(d.GetRawConfig(), "expires_at"))))
	if err == nil && expiry.Before(time.Now()) && (d.Id() == "" || crud.PlansChange(d, "expires_at")) {
		return errors.New("expires_at has passed. Set a later time. To revoke a key now, destroy it")
	}
	return nil
}
