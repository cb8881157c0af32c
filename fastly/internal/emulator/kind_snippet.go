package emulator

import "net/http"

var snippetKind = &kind{
	path: "snippet", model: "Snippet", namespace: "snippet", vclOnly: true, hasID: true, versionAsDigits: true,
	embedding: embedding{key: "snippets"},
	fields: schema{
		nameField, priorityField, vclContentField,
		flag("dynamic").or("0").immutable().echoed(),
		text("type").required().oneOf("init", "recv", "hash", "hit", "miss", "pass", "fetch", "error", "deliver", "log", "none"),
	},
	stored: storeDynamicContent,
	cloned: func(_ *account, _ *version, original *object) *object {
		if isDynamic(original) {
			return original
		}
		return original.withNewID()
	},
	decorate: func(_ *call, _ *version, o *object, out wire) {
		if isDynamic(o) {
			out["content"] = nil
		}
	},
}

// dynamicSnippet is the content that all versions of a dynamic snippet share.
type dynamicSnippet struct {
	content string
	stamps
}

func isDynamic(snippet *object) bool { return snippet.values["dynamic"] == "1" }

func snippetContent(s *service, snippet *object) string {
	if isDynamic(snippet) {
		return s.dynamicSnippets[snippet.id].content
	}
	return snippet.values["content"]
}

func storeDynamicContent(w *write) {
	setsContent := w.prior == nil || w.params.has("content")
	if isDynamic(w.next) && setsContent {
		w.service.dynamicSnippets[w.next.id] = &dynamicSnippet{w.next.values["content"], w.next.stamps}
	}
}

func snippetRoutes(r *router) {
	const path = servicePath + "/snippet/{snippet}"
	r.classic(http.MethodGet, path, serveDynamicSnippet)
	r.classic(http.MethodPut, path, serveDynamicSnippet)
}

func serveDynamicSnippet(c *call) (any, error) {
	id := c.path["snippet"]
	snippet := c.service.dynamicSnippets[id]
	if snippet == nil {
		return nil, missingRecord("DynamicSnippet", map[string]string{"service_id": c.service.id, "snippet_id": id})
	}
	if c.request.IsWrite() && c.params.has("content") {
		values, err := schema{vclContentField}.apply(nil, c.params)
		if err != nil {
			return nil, err
		}
		snippet.content, snippet.updated = values["content"], c.now
	}
	return snippet.addTo(wire{"service_id": c.service.id, "snippet_id": id, "content": snippet.content}), nil
}
