package vcl

import (
	"regexp"
	"slices"
	"strings"
)

// syslogPrefix finds the endpoint in the start of a log line, where each part that is not a literal is a zero byte.
var syslogPrefix = regexp.MustCompile(`^syslog [^ ]+ ([^\x00]+?) ::`)

func (w *walker) checkEndpoint(line *expression) {
	parts := []*expression{line}
	if line.kind == concatenation {
		parts = line.operands
	}
	var start strings.Builder
	for _, part := range parts[:min(len(parts), 8)] {
		if part.kind == stringLiteral {
			start.WriteString(part.text)
		} else {
			start.WriteByte(0)
		}
	}
	match, endpoints := syslogPrefix.FindStringSubmatch(start.String()), &w.LoggingEndpoints
	if match == nil || endpoints.Completeness == Open || slices.Contains(endpoints.Declared, match[1]) || w.index(endpoints, "").isIgnored(match[1]) {
		return
	}
	w.flag(Warning, line.offset, "this log line names no logging endpoint of the service, so it is lost", func() string {
		return didYouMean(match[1], endpoints.Declared, "add an endpoint of that name")
	})
}
