package emulator

import (
	"slices"
	"strings"
)

var healthcheckKind = &kind{
	path: "healthcheck", modelName: "Healthcheck", namespace: "healthcheck",
	details: detailsLayout{key: "healthchecks", onCompute: true, unrecordedFields: []string{"headers"}},
	fields: slices.Concat(texts("host", "path", "method"), schema{
		nameField, commentField,
		text("http_version").withDefault("1.1"),
		list("headers").normalizedBy(normalizeHealthcheckHeaders),
		number("check_interval").between(1000, 3600000),
		number("expected_response"), number("initial"), number("threshold"), number("timeout"), number("window"),
	}),
	// The reply to an update shows the headers as they were sent, not as they are stored.
	adjustUpdateReply: func(w *objectWrite, out jsonObject) {
		if sent := w.params["headers"].text; sent != "" {
			out["headers"] = decodeList(sent)
		}
	},
}

func normalizeHealthcheckHeaders(encoded string) string {
	headers := decodeList(encoded)
	for i, header := range headers {
		if name, value, found := strings.Cut(header, ":"); found {
			headers[i] = strings.TrimSpace(name) + ": " + strings.TrimSpace(value)
		}
	}
	slices.Sort(headers)
	return encodeList(headers)
}
