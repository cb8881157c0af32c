package emulator

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

const (
	ngwafAccountPath   = "/ngwaf/v1"
	workspacesPath     = ngwafAccountPath + "/workspaces"
	ngwafWorkspacePath = workspacesPath + "/{workspace}"
)

// Whether the Next-Gen WAF counts pages from 0 or from 1 is unknown. The emulator does one in some lists and the
// other in the rest, so that a client has to work with both. API security is known to count from 0.
var (
	pagesFromZero = restPaging{defaultLimit: 100, maxLimit: 100, takesPage: true}.page
	pagesFromOne  = restPaging{defaultLimit: 100, maxLimit: 100, takesPage: true, firstPage: 1}.page
)

// maxLimitWithoutPages is the highest limit of the lists that are only known to take a limit.
const maxLimitWithoutPages = 1000

var limitOnly = restPaging{defaultLimit: 100, maxLimit: maxLimitWithoutPages}.page

// ngwafScope is the account or a workspace, each of which has its own lists, signals and rules.
type ngwafScope struct {
	name, path string
	// referencePrefix starts the reference_id by which a rule names a list or a signal of this scope.
	referencePrefix string
	checkOwner      func(*call) error
}

var (
	accountScope   = ngwafScope{name: "account", path: ngwafAccountPath, referencePrefix: "corp."}
	workspaceScope = ngwafScope{name: "workspace", path: ngwafWorkspacePath, referencePrefix: "site.", checkOwner: checkWorkspaceExists}
)

func (s ngwafScope) isAccount() bool { return s.name == accountScope.name }

func ngwafRoutes(r *router) {
	workspaces.addRoutes(r)
	for _, scope := range []ngwafScope{accountScope, workspaceScope} {
		scope.lists().addRoutes(r)
		scope.signals().addRoutes(r)
		scope.rules().addRoutes(r)
	}
	thresholds.addRoutes(r)
	redactions.addRoutes(r)
	virtualPatches.addRoutes(r)
	workspaceAlertRoutes(r)
}

var workspaces = restCollection{
	path: workspacesPath, paging: pagesFromZero,
	fields: schema{
		text("name").required().lengthBetween(3, 100), text("description").withDefault("").maxLength(500),
		text("mode").required().oneOf("off", "log", "block"), text("ip_anonymization").oneOf("hashed"), list("client_ip_headers"),
		number("default_blocking_response_code").withDefault("406").checkedBy(func(name, code string) error { return checkResponseCode(name, atoi(code)) }),
		text("default_redirect_url"), boolean("auto_enable_new_virtual_patches"),
	},
	notClearedByEmpty: []string{"client_ip_headers"},
	omittedWhenEmpty:  []string{"default_redirect_url", "auto_enable_new_virtual_patches"},
	finishWrite:       finishWorkspace, beforeDelete: emptyWorkspace, repliesWithOldUpdateTime: true,
	finishReply: finishWorkspaceReply,
	arrangeList: func(c *call, all []*object) []*object {
		slices.SortStableFunc(all, func(a, b *object) int { return cmp.Compare(a.name(), b.name()) })
		return slices.DeleteFunc(all, func(o *object) bool { return !passesOptionalFilter(o.values["mode"], c.query.Get("mode")) })
	},
}

// attackThresholdFields are the members of attack_signal_thresholds. They are stored among the workspace's own values.
var attackThresholdFields = schema{
	number("one_minute").between(1, 10000), number("ten_minutes").between(1, 10000), number("one_hour").between(1, 10000), boolean("immediate"),
}

func checkResponseCode(name string, code int) error {
	if code != 301 && code != 302 && (code < 400 || code > 599) {
		return badRequest("'%s' must be 301, 302, or between 400 and 599", name)
	}
	return nil
}

func checkWorkspaceExists(c *call) error {
	if c.objectsAt(workspacesPath).get(c.pathValues["workspace"]) == nil {
		return errRESTNotFound
	}
	return nil
}

func finishWorkspace(c *call, prior *object, values fieldValues) error {
	var sent params
	if err := decodeMember(c.params, "attack_signal_thresholds", &sent); err != nil {
		return err
	}
	sent.dropNulls()
	merged, err := attackThresholdFields.mergeAndValidate(values, sent)
	if err != nil {
		return err
	}
	for _, f := range attackThresholdFields {
		values[f.name] = merged[f.name]
	}
	if prior.values == nil {
		addVirtualPatches(c.account, prior.id)
	}
	return nil
}

// decodeMember decodes an object or an array of a request. It leaves target as it is if the member is absent or null.
func decodeMember(sent params, name string, target any) error {
	if raw := sent[name].text; raw != "" && json.Unmarshal([]byte(raw), target) != nil {
		return badRequest("Invalid value for '%s'", name)
	}
	return nil
}

func finishWorkspaceReply(c *call, workspace *object, out jsonObject) {
	attackThresholds := jsonObject{}
	for _, f := range attackThresholdFields {
		if atoi(workspace.values[f.name]) != 0 {
			attackThresholds[f.name] = f.render(workspace.values)
		}
	}
	out["attack_signal_thresholds"] = attackThresholds
	layout := "2006-01-02T15:04:05.000Z07:00"
	if c.request.IsWrite() && c.pathValues["id"] == "" {
		layout = "2006-01-02T15:04:05.000000000Z07:00"
	}
	out["updated_at"] = workspace.updated.Format(layout)
}

// emptyWorkspace deletes all that a workspace holds, unless a service or an account rule still names the workspace.
func emptyWorkspace(c *call, workspace *object) error {
	for _, s := range c.account.undeletedServices.inCreationOrder() {
		if s.products["ngwaf"]["workspace_id"] == workspace.id {
			return badRequest("Could not delete workspace: it is currently being used by service '%s'", s.id)
		}
	}
	for _, rule := range c.objectsAt(accountScope.path + rulesSuffix).inCreationOrder() {
		if slices.Contains(decodeList(rule.values["applies_to"]), workspace.id) {
			return badRequest("Could not delete workspace: it is currently being used by a rule")
		}
	}
	for path := range c.account.restCollections {
		if strings.HasPrefix(path, workspacesPath+"/"+workspace.id+"/") {
			delete(c.account.restCollections, path)
		}
	}
	return nil
}

// workspaceWrittenBy returns the ID of the workspace that a request's path names, or "" if it names none.
func workspaceWrittenBy(c *call) string {
	if c.route.pattern == workspacesPath+"/{id}" {
		return c.pathValues["id"]
	}
	return c.pathValues["workspace"]
}

// addCreator adds the login of the account's owner, because the emulator does not tie a token to a user.
func addCreator(c *call, out jsonObject) {
	out["created_by"] = c.account.owner().values["login"]
}
