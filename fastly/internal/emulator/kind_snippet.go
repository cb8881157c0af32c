package emulator

import "net/http"

var snippetKind = &kind{
	path: "snippet", modelName: "Snippet", namespace: "snippet", vclOnly: true, hasID: true, versionAsString: true,
	details: detailsLayout{key: "snippets"},
	fields: schema{
		nameField.matching(`^[A-Za-z][\w. -]*$`, "Name must start with a letter and contain only letters, digits, underscores, hyphens, periods and spaces"),
		priorityField, vclContentField,
		booleanString("dynamic").withDefault("0").immutable().echoedAsNumber(),
		text("type").required().oneOf("init", "recv", "hash", "hit", "miss", "pass", "fetch", "error", "deliver", "log", "none"),
	},
	afterSave: storeDynamicContent,
	onClone: func(_ *account, _ *version, original *object) *object {
		if isDynamic(original) {
			return original
		}
		return original.withNewID()
	},
	adjustReply: func(_ *call, _ *version, o *object, out jsonObject) {
		if isDynamic(o) {
			out["content"] = nil
		}
	},
}

// dynamicSnippet holds the content of a dynamic snippet. The content has no version, so all versions of the
// snippet share it.
type dynamicSnippet struct {
	content string
	timestamps
}

func isDynamic(snippet *object) bool { return snippet.values["dynamic"] == "1" }

func snippetContent(s *service, snippet *object) string {
	if isDynamic(snippet) {
		return s.dynamicSnippets[snippet.id].content
	}
	return snippet.values["content"]
}

func storeDynamicContent(w *objectWrite) {
	setsContent := w.prior == nil || w.params.has("content")
	if isDynamic(w.next) && setsContent {
		w.service.dynamicSnippets[w.next.id] = &dynamicSnippet{w.next.values["content"], w.next.timestamps}
	}
}

func snippetRoutes(r *router) {
	const path = servicePath + "/snippet/{snippet}"
	r.addRateLimited(http.MethodGet, path, serveDynamicSnippet)
	r.addRateLimited(http.MethodPut, path, serveDynamicSnippet)
}

func serveDynamicSnippet(c *call) (any, error) {
	id := c.pathValues["snippet"]
	snippet := c.service.dynamicSnippets[id]
	if snippet == nil {
		return nil, missingRecord("DynamicSnippet", map[string]string{"service_id": c.service.id, "snippet_id": id})
	}
	if c.request.IsWrite() && c.params.has("content") {
		values, err := schema{vclContentField}.mergeAndValidate(nil, c.params)
		if err != nil {
			return nil, err
		}
		snippet.content, snippet.updated = values["content"], c.now
	}
	return snippet.addTimestamps(jsonObject{"service_id": c.service.id, "snippet_id": id, "content": snippet.content}), nil
}
