package vcl

import "strings"

// This file parses the VCL that Fastly generates from conditions, header rules and log formats. Each function returns no
// tree for text that is unknown.

// parseWrapped parses the user's text inside code that Fastly generates. After a syntax error it keeps only the first
// finding, because the rest would be about the generated code or follow from the first.
func parseWrapped(u *unit) *tree {
	parsed := parseStatements(u)
	if parsed.syntaxErrors > 0 {
		parsed.problems, parsed.statements = parsed.problems[:1], nil
	}
	return parsed
}

// parseCondition parses a statement inside the if that Fastly puts around it, so that a statement such as "a) && (b" parses, and a final comment does not.
func parseCondition(statement *Source, unused bool) []*tree {
	if statement.Unknown {
		return nil
	}
	wrapped := (&unit{unproven: unused}).addCode("if((").add(statement).addCode(")) {}")
	parsed := parseWrapped(wrapped)
	if words := strings.FieldsFunc(statement.Text, func(r rune) bool { return r == '(' || r == ' ' }); parsed.syntaxErrors > 0 && len(words) > 0 && words[0] == "if" {
		parsed.problems[0].hint = say("a condition's statement is only the expression, with no if, braces or semicolon")
	}
	return []*tree{parsed}
}

// headerTargets has, by the type of a header rule, the object that it changes and the subroutines in which it runs.
var headerTargets = map[string]struct {
	object string
	runsIn []string
}{
	"request": {"req", []string{"recv"}}, "fetch": {"bereq", []string{"miss", "pass"}}, "cache": {"beresp", []string{"fetch"}}, "response": {"resp", []string{"deliver"}},
}

func parseHeaderRule(rule *HeaderRule) []*tree {
	target, known := headerTargets[rule.Type]
	if !known || rule.Destination.Unknown || rule.Action == "" {
		return nil
	}
	// Where Fastly puts a rule of the type fetch is inferred and not seen.
	u := &unit{isHeaderRule: true, unproven: rule.Type == "fetch"}
	switch {
	case rule.Action == "delete":
		u.addCode("unset " + target.object + ".").add(&rule.Destination)
	case rule.Value.Unknown || strings.TrimSpace(rule.Value.Text) == "":
		return nil
	default:
		u.addCode("set " + target.object + ".").add(&rule.Destination).addCode(" = ").add(&rule.Value)
	}
	return []*tree{parseWrapped(u.addCode("\n;"))}
}

// unescapeBraces keeps the length of the text, so that offsets stay those of the format.
var unescapeBraces = strings.NewReplacer(`\{`, ` {`, `\}`, `} `)

// parseLogFormat returns a tree for each %{…}V.
func parseLogFormat(format *Source) (trees []*tree) {
	text := format.Text
	for at := 0; at < len(text)-1 && !format.Unknown; at++ {
		if text[at] != '%' {
			continue
		}
		if at++; text[at] != '{' {
			continue
		}
		start := at + 1
		for at < len(text) && (text[at] != '}' || text[at-1] == '\\') {
			at++
		}
		if byteAt(text, at+1) == 'V' {
			part := text[start:at]
			// It is not known what Fastly makes of a quote that the format escapes.
			u := &unit{unproven: strings.Contains(part, `\"`)}
			trees = append(trees, parseStatements(u.addCode("log ").addPart(format, start, unescapeBraces.Replace(part)).addCode("\n;")))
		}
	}
	return trees
}
