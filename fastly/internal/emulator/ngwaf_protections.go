package emulator

import (
	"net/http"
	"strings"
)

// This file has the thresholds, the redactions and the virtual patches of a workspace.

var thresholds = restCollection{
	path: ngwafWorkspacePath + "/thresholds", checkOwner: checkWorkspaceExists,
	paging: restPaging{defaultLimit: 100, maxLimit: maxLimitWithoutPages, omitsTotal: true}.page,
	fields: schema{
		text("name").required().lengthBetween(3, 50), text("signal").required(),
		text("action").required().oneOf("block", "log", "block_immediately"),
		number("limit").required().between(1, 10000), number("interval").required().oneOf("60", "600", "3600"),
		number("duration").between(1, 31556900), boolean("enabled").withDefault("0"), boolean("dont_notify").withDefault("0"),
	},
	neededInUpdate: []string{"action"},
	finishWrite:    func(c *call, _ *object, values fieldValues) error { return checkSignal(c, values["signal"]) },
	finishReply: func(c *call, threshold *object, out jsonObject) {
		withoutUpdateTime(c, threshold, out)
		// A duration that was never set reads as 0, although a request cannot send 0.
		out["duration"] = atoi(threshold.values["duration"])
	},
}

const redactionsPath = ngwafWorkspacePath + "/redactions"

var redactions = restCollection{
	path: redactionsPath, checkOwner: checkWorkspaceExists, newID: newHexID,
	paging: restPaging{defaultLimit: 10, maxLimit: maxLimitWithoutPages}.page,
	fields: schema{
		text("field").required().normalizedBy(strings.ToLower),
		text("type").required().oneOf("request_parameter", "request_header", "response_header"),
	},
	finishWrite: func(c *call, prior *object, values fieldValues) error {
		for _, other := range c.objectsAt(redactionsPath).inCreationOrder() {
			if other.id != prior.id && other.values["field"] == values["field"] && other.values["type"] == values["type"] {
				return badRequest("A redaction of '%s' already exists", values["field"])
			}
		}
		return nil
	},
	finishReply: withoutUpdateTime,
}

const virtualPatchesSuffix = "/virtual-patches"

var virtualPatches = restCollection{
	path: ngwafWorkspacePath + virtualPatchesSuffix, checkOwner: checkWorkspaceExists, paging: pagesFromOne, writeMethods: []string{http.MethodPatch},
	fields: schema{boolean("enabled").withDefault("0"), text("mode").withDefault("log").required().oneOf("log", "block")},
	finishReply: func(_ *call, patch *object, out jsonObject) {
		delete(out, "created_at")
		delete(out, "updated_at")
		out["description"] = "Protects against " + patch.id
	},
}

// virtualPatchIDs is Fastly's catalogue of June 2025, in the order in which the API listed it.
const virtualPatchIDs = `
	CVE-2017-5638 CVE-2017-7269 CVE-2017-9805 CVE-2018-11776 CVE-2018-9206 CVE-2019-6340 CVE-2019-5418 CVE-2019-0192 CVE-2019-0232
	CVE-2019-3396 CVE-2019-2725 CVE-2019-14234 CVE-2019-0193 CVE-2019-16759 CVE-2019-8451 CVE-2021-26084 CVE-2021-44228
	CVE-2021-44228-STRICT CVE-2021-26855 CVE-2021-40438 CVE-2018-15961 CVE-2019-11580 CVE-2019-3398 CVE-2019-8394 CVE-2022-22963
	CVE-2022-22965 CVE-2022-26134 CVE-2022-42889 CVE-2023-34362 CVE-2023-38218 CVE-2023-50164 CVE-2024-5806 CVE-2024-34102
	CVE-2024-45115 CVE-2024-53677 CVE-2025-29927`

func addVirtualPatches(a *account, workspaceID string) {
	patches := a.restObjects(workspacesPath + "/" + workspaceID + virtualPatchesSuffix)
	for id := range strings.FieldsSeq(virtualPatchIDs) {
		patches.put(id, &object{id: id, values: virtualPatches.fields.defaults()})
	}
}
