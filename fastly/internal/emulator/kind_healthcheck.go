package emulator

import (
	"slices"
	"strings"
)

var healthcheckKind = &kind{
	path: "healthcheck", model: "Healthcheck", namespace: "healthcheck",
	embedding: embedding{key: "healthchecks", onCompute: true, unseenFields: []string{"headers"}},
	fields: slices.Concat(texts("host", "path", "method"), schema{
		nameField, commentField,
		text("http_version").or("1.1"),
		list("headers").normalized(normalizeProbeHeaders),
		number("check_interval").between(1000, 3600000),
		number("expected_response"), number("initial"), number("threshold"), number("timeout"), number("window"),
	}),
	// An update's reply shows the headers as they were sent.
	echo: func(w *write, out wire) {
		if sent := w.params["headers"].text; sent != "" {
			out["headers"] = decodeList(sent)
		}
	},
}

func normalizeProbeHeaders(encoded string) string {
	headers := decodeList(encoded)
	for i, header := range headers {
		if name, value, found := strings.Cut(header, ":"); found {
			headers[i] = strings.TrimSpace(name) + ": " + strings.TrimSpace(value)
		}
	}
	slices.Sort(headers)
	return encodeList(headers)
}
