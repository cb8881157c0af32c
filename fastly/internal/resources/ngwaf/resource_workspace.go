package ngwaf

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// workspace omits no empty member from a request, because a PATCH keeps the members that it leaves out.
type workspace struct {
	ID              string           `json:"id,omitempty"`
	Name            string           `json:"name"`
	Description     string           `json:"description"`
	Mode            string           `json:"mode"`
	Thresholds      attackThresholds `json:"attack_signal_thresholds"`
	IPAnonymization string           `json:"ip_anonymization"`
	ClientIPHeaders []string         `json:"client_ip_headers"`
	BlockingCode    int              `json:"default_blocking_response_code"`
	RedirectURL     *string          `json:"default_redirect_url,omitempty"`            // An empty URL is sent only to clear one, because Fastly may refuse it.
	EnablesPatches  *bool            `json:"auto_enable_new_virtual_patches,omitempty"` // Only a change is sent, because older state lacks the value.
}

type attackThresholds struct {
	OneMinute  int  `json:"one_minute"`
	TenMinutes int  `json:"ten_minutes"`
	OneHour    int  `json:"one_hour"`
	Immediate  bool `json:"immediate"`
}

// The defaults of a workspace's arguments. A member that Fastly leaves out of a reply is read as its default.
const (
	defaultOneMinute    = 1
	defaultTenMinutes   = 60
	defaultOneHour      = 100
	defaultBlockingCode = 406
)

func (w workspace) ObjectID() string { return w.ID }

func (w workspace) redirectURL() string { return *cmp.Or(w.RedirectURL, new("")) }

var workspaces = api.Collection[workspace]{
	Path:    "/ngwaf/v1/workspaces",
	Paging:  api.PagesFromZeroOrOne,
	LockKey: "{id}", // The objects in the workspace take the same lock.
	Matches: func(sent, listed workspace) bool {
		return listed.Name == sent.Name && listed.Description == sent.Description && listed.Mode == sent.Mode
	},
	Verify: func(found workspace) error { return api.Expect(found.Mode != "", "a mode") },
}

func workspaceSchema() crud.Attributes {
	threshold := func(period string, byDefault int) *schema.Schema {
		return &schema.Schema{
			Type: schema.TypeInt, Optional: true, Default: byDefault, ValidateFunc: crud.WithoutValue(validation.IntBetween(1, 10_000)),
			Description: fmt.Sprintf("The threshold for %s, from 1 to 10,000. Defaults to `%d`.", period, byDefault),
		}
	}
	return crud.Attributes{
		"name":             crud.RequiredString("Name of the workspace, of 3 to 100 characters."),
		"description":      {Type: schema.TypeString, Required: true, Description: "Description of the workspace, of up to 500 characters. It may be empty."},
		"mode":             crud.OneOf(crud.RequiredString("Whether the firewall is off, only logs requests, or also blocks them."), "off", "log", "block"),
		"ip_anonymization": crud.OneOf(crud.OptionalString("How clients' IP addresses are anonymized. Without it, they are not."), "hashed"),
		"client_ip_headers": {
			Type: schema.TypeList, Optional: true, MaxItems: 10, Elem: &schema.Schema{Type: schema.TypeString},
			Description: "Up to 10 request headers in which to look for the client's IP address.",
		},
		"default_blocking_response_code": {
			Type: schema.TypeInt, Optional: true, Default: defaultBlockingCode, ValidateFunc: checkBlockingCode,
			Description: fmt.Sprintf("The status of the response to a blocked request: 301, 302, or 400 to 599. Defaults to `%d`.", defaultBlockingCode),
		},
		"default_redirect_url":            crud.OptionalString("Where a blocked request is redirected if `default_blocking_response_code` is 301 or 302."),
		"auto_enable_new_virtual_patches": crud.OptionalFlag("Whether the virtual patches that Fastly releases from now on start enabled, and block requests. Earlier ones are not affected."),
		// It has no Default, which would be a change to state that lacks it.
		"force_destroy": {
			Type: schema.TypeBool, Optional: true,
			Description: "Allows the workspace to be destroyed while it holds rules, lists, signals, thresholds, redactions or alert integrations, which are then lost. " +
				"Terraform destroys those that refer to the workspace first, so they do not need it. Apply this setting before you destroy the workspace.",
		},
		"attack_signal_thresholds": {
			Type: schema.TypeList, Required: true, MinItems: 1, MaxItems: 1,
			Description: "How many attack signals an IP address may cause before it is flagged. An empty block takes the defaults.",
			Elem: &schema.Resource{Schema: crud.Attributes{
				"one_minute":  threshold("one minute", defaultOneMinute),
				"ten_minutes": threshold("ten minutes", defaultTenMinutes),
				"one_hour":    threshold("one hour", defaultOneHour),
				"immediate":   crud.OptionalBool("Whether to ignore the thresholds and act on the first attack signal."),
			}},
		},
	}
}

func checkBlockingCode(value any, name string) ([]string, []error) {
	if code, _ := value.(int); code != http.StatusMovedPermanently && code != http.StatusFound && (code < 400 || code > 599) {
		return nil, []error{fmt.Errorf("%s has to be 301 or 302 to redirect a blocked request, or a status from 400 to 599", name)}
	}
	return nil, nil
}

func expandWorkspace(d *schema.ResourceData) workspace {
	const thresholds = "attack_signal_thresholds.0."
	expanded := workspace{
		Name:            crud.GetString(d, "name"),
		Description:     crud.GetString(d, "description"),
		Mode:            crud.GetString(d, "mode"),
		IPAnonymization: crud.GetString(d, "ip_anonymization"),
		ClientIPHeaders: crud.AsStrings(d.Get("client_ip_headers")),
		BlockingCode:    d.Get("default_blocking_response_code").(int),
		Thresholds: attackThresholds{
			OneMinute:  d.Get(thresholds + "one_minute").(int),
			TenMinutes: d.Get(thresholds + "ten_minutes").(int),
			OneHour:    d.Get(thresholds + "one_hour").(int),
			Immediate:  d.Get(thresholds + "immediate").(bool),
		},
	}
	if address := crud.GetString(d, "default_redirect_url"); address != "" || d.HasChange("default_redirect_url") {
		expanded.RedirectURL = &address
	}
	if d.HasChange("auto_enable_new_virtual_patches") {
		expanded.EnablesPatches = new(d.Get("auto_enable_new_virtual_patches").(bool))
	}
	return expanded
}

func flattenWorkspace(_ *schema.ResourceData, w workspace) crud.Values {
	return crud.Values{
		"name": w.Name, "description": w.Description, "mode": w.Mode,
		"ip_anonymization":                w.IPAnonymization,
		"client_ip_headers":               w.ClientIPHeaders,
		"default_blocking_response_code":  cmp.Or(w.BlockingCode, defaultBlockingCode),
		"default_redirect_url":            w.redirectURL(),
		"auto_enable_new_virtual_patches": *cmp.Or(w.EnablesPatches, new(false)),
		"attack_signal_thresholds": []crud.Values{{
			"one_minute":  cmp.Or(w.Thresholds.OneMinute, defaultOneMinute),
			"ten_minutes": cmp.Or(w.Thresholds.TenMinutes, defaultTenMinutes),
			"one_hour":    cmp.Or(w.Thresholds.OneHour, defaultOneHour),
			"immediate":   w.Thresholds.Immediate,
		}},
	}
}

func resourceWorkspace() crud.Resource {
	return crud.Lifecycle[workspace]{
		Noun: "the workspace",
		Description: "A Next-Gen WAF workspace, which holds the firewall's settings, rules, lists and signals for the services that use it. " +
			"Every argument changes in place.",
		Schema:     workspaceSchema(),
		Collection: workspaces,
		Expand:     expandWorkspace,
		Flatten:    flattenWorkspace,
		Create:     createWorkspace,
		Delete:     deleteWorkspace,
	}.Resource()
}

func createWorkspace(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	err := crud.Create(ctx, client, d, workspaces, expandWorkspace(d))
	if api.IsNotFound(err) {
		return fmt.Errorf("%w. Check that the account has the Next-Gen WAF in Fastly's own control panel, because this API serves no other accounts", err)
	}
	return err
}

// heldObject is anything in a workspace.
type heldObject struct {
	ID    string
	Scope wireScope
}

func (o heldObject) ObjectID() string { return o.ID }

// deleteWorkspace checks what the plan cannot, because the plan does not know which of the objects Terraform destroys first.
func deleteWorkspace(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if d.Get("force_destroy").(bool) {
		return crud.Bind(workspaces, d).Delete(ctx, client, d.Id())
	}
	var held []string
	for _, segment := range []string{"rules", "lists", "signals", "thresholds", "redactions", "alerts"} {
		objects, err := collectionIn[heldObject](workspaceScope, segment, nil).Bind(func(string) string { return d.Id() }).List(ctx, client, nil)
		if err != nil {
			// Only its own 404 shows that the workspace is gone.
			_, missing := workspaces.Get(ctx, client, d.Id())
			return cmp.Or(missing, crud.MaskNotFound(err))
		}
		// The list may include what the account applies to the workspace.
		if objects = slices.DeleteFunc(objects, func(o heldObject) bool { return o.Scope.Type == accountScope.name }); len(objects) > 0 {
			held = append(held, fmt.Sprintf("%s (%d)", segment, len(objects)))
		}
	}
	if held != nil {
		return fmt.Errorf("the workspace still holds %s, which would be lost. Delete those, or first apply force_destroy = true. "+
			"If the resource was only renamed, add a moved block", strings.Join(held, ", "))
	}
	return crud.Bind(workspaces, d).Delete(ctx, client, d.Id())
}
