package ngwaf

import (
	"cmp"
	"slices"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
	"terraform-provider-fastly/fastly/internal/emulator/service"
	"terraform-provider-fastly/fastly/internal/emulator/user"
)

const (
	ngwafAccountPath   = "/ngwaf/v1"
	workspacesPath     = ngwafAccountPath + "/workspaces"
	ngwafWorkspacePath = workspacesPath + "/{workspace}"
)

// Whether the Next-Gen WAF counts pages from 0 or from 1 is unknown. The emulator does one in some lists and the
// other in the rest, so that a client has to work with both.
var (
	pagesFromZero = rest.Paging{DefaultLimit: 100, MaxLimit: 100, TakesPage: true}.Page
	pagesFromOne  = rest.Paging{DefaultLimit: 100, MaxLimit: 100, TakesPage: true, FirstPage: 1}.Page
)

// maxLimitWithoutPages is the highest limit of the lists that are only known to take a limit.
const maxLimitWithoutPages = 1000

var limitOnly = rest.Paging{DefaultLimit: 100, MaxLimit: maxLimitWithoutPages}.Page

// ngwafScope is the account or a workspace, each of which has its own lists, signals and rules.
type ngwafScope struct {
	name, path string
	// referencePrefix starts the reference_id by which a rule names a list or a signal of this scope.
	referencePrefix string
	checkOwner      func(*rest.Call) error
}

var (
	accountScope   = ngwafScope{name: "account", path: ngwafAccountPath, referencePrefix: "corp."}
	workspaceScope = ngwafScope{name: "workspace", path: ngwafWorkspacePath, referencePrefix: "site.", checkOwner: checkWorkspaceExists}
)

func (s ngwafScope) isAccount() bool { return s.name == accountScope.name }

// AddRoutes registers the routes of workspaces and what they hold, and of the account's lists, signals and rules.
func AddRoutes(r *rest.Router) {
	workspaces.AddRoutes(r)
	for _, scope := range []ngwafScope{accountScope, workspaceScope} {
		scope.lists().AddRoutes(r)
		scope.signals().AddRoutes(r)
		scope.rules().AddRoutes(r)
	}
	thresholds.AddRoutes(r)
	redactions.AddRoutes(r)
	virtualPatches.AddRoutes(r)
	workspaceAlertRoutes(r)
}

var workspaces = rest.Collection{
	Path: workspacesPath, Paging: pagesFromZero,
	Fields: rest.Schema{
		rest.Text("name").Required().LengthBetween(3, 100), rest.Text("description").WithDefault("").MaxLength(500),
		rest.Text("mode").Required().OneOf("off", "log", "block"), rest.Text("ip_anonymization").OneOf("hashed"), rest.List("client_ip_headers"),
		rest.Number("default_blocking_response_code").WithDefault("406").CheckedBy(func(name, code string) error { return checkResponseCode(name, rest.Atoi(code)) }),
		rest.Text("default_redirect_url"), rest.Boolean("auto_enable_new_virtual_patches"),
	},
	NotClearedByEmpty: []string{"client_ip_headers"},
	OmittedWhenEmpty:  []string{"default_redirect_url", "auto_enable_new_virtual_patches"},
	FinishWrite:       finishWorkspace, BeforeDelete: emptyWorkspace, RepliesWithOldUpdateTime: true,
	FinishReply: finishWorkspaceReply,
	ArrangeList: func(c *rest.Call, all []*rest.Object) []*rest.Object {
		slices.SortStableFunc(all, func(a, b *rest.Object) int { return cmp.Compare(a.Name(), b.Name()) })
		return slices.DeleteFunc(all, func(o *rest.Object) bool { return !rest.PassesOptionalFilter(o.Values["mode"], c.Query.Get("mode")) })
	},
}

// attackThresholdFields are the members of attack_signal_thresholds. They are stored among the workspace's own values.
var attackThresholdFields = rest.Schema{
	rest.Number("one_minute").Between(1, 10000), rest.Number("ten_minutes").Between(1, 10000), rest.Number("one_hour").Between(1, 10000), rest.Boolean("immediate"),
}

func checkResponseCode(name string, code int) error {
	if code != 301 && code != 302 && (code < 400 || code > 599) {
		return rest.BadRequest("'%s' must be 301, 302, or between 400 and 599", name)
	}
	return nil
}

func checkWorkspaceExists(c *rest.Call) error {
	if c.ObjectsAt(workspacesPath).Get(c.PathValues["workspace"]) == nil {
		return rest.ErrNotFound
	}
	return nil
}

func finishWorkspace(c *rest.Call, prior *rest.Object, values rest.Values) error {
	var sent rest.Params
	if err := rest.DecodeMember(c.Params, "attack_signal_thresholds", &sent); err != nil {
		return err
	}
	sent.DropNulls()
	merged, err := attackThresholdFields.MergeAndValidate(values, sent)
	if err != nil {
		return err
	}
	for _, f := range attackThresholdFields {
		values[f.Name] = merged[f.Name]
	}
	if prior.Values == nil {
		addVirtualPatches(c.Account, prior.ID)
	}
	return nil
}

func finishWorkspaceReply(c *rest.Call, workspace *rest.Object, out rest.JSON) {
	attackThresholds := rest.JSON{}
	for _, f := range attackThresholdFields {
		if rest.Atoi(workspace.Values[f.Name]) != 0 {
			attackThresholds[f.Name] = f.Render(workspace.Values)
		}
	}
	out["attack_signal_thresholds"] = attackThresholds
	layout := "2006-01-02T15:04:05.000Z07:00"
	if c.Request.IsWrite() && c.PathValues["id"] == "" {
		layout = "2006-01-02T15:04:05.000000000Z07:00"
	}
	out["updated_at"] = workspace.Updated.Format(layout)
}

// emptyWorkspace deletes all that a workspace holds, unless a service or an account rule still names the workspace.
func emptyWorkspace(c *rest.Call, workspace *rest.Object) error {
	if id := service.ProtectedBy(c.Account, workspace.ID); id != "" {
		return rest.BadRequest("Could not delete workspace: it is currently being used by service '%s'", id)
	}
	for _, rule := range c.ObjectsAt(accountScope.path + rulesSuffix).InCreationOrder() {
		if slices.Contains(rest.DecodeList(rule.Values["applies_to"]), workspace.ID) {
			return rest.BadRequest("Could not delete workspace: it is currently being used by a rule")
		}
	}
	c.Account.RemoveObjectsUnder(workspacesPath + "/" + workspace.ID + "/")
	return nil
}

// WrittenBy returns the ID of the workspace that a request's path names, or "" if it names none.
func WrittenBy(c *rest.Call) string {
	if c.Route.Pattern == workspacesPath+"/{id}" {
		return c.PathValues["id"]
	}
	return c.PathValues["workspace"]
}

// addCreator adds the login of the account's owner, because the emulator does not tie a token to a user.
func addCreator(c *rest.Call, out rest.JSON) {
	out["created_by"] = user.Owner(c.Account).Values["login"]
}
