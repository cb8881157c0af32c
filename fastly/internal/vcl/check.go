package vcl

import (
	"regexp"
	"slices"
	"strings"
)

// Check returns the findings of a whole service, in the order of their places.
func Check(service Service) []Finding {
	return toFindings(newProgram(service).check())
}

// CheckAlone checks text without its service, so it does not check the names that the service or other VCL would declare.
// SnippetType is the type of a snippet, or "" for a file.
func CheckAlone(source Source, snippetType string) []Finding {
	open := Names{Completeness: Open}
	service := Service{Backends: open, Directors: open, Dictionaries: open, ACLs: open, LoggingEndpoints: open, Code: Open}
	if snippetType == "" || snippetType == "none" {
		// A file that is only statements belongs wherever it is included, so only its syntax can be checked.
		if parsed := parseEither(unitOf(&source)); len(parsed.statements) > 0 || len(parsed.declarations) == 0 {
			return toFindings(parsed.problems)
		}
		service.Files = []File{{Main: true, Source: source}}
	} else {
		service.Snippets = []Snippet{{Type: snippetType, Source: source}}
	}
	p := newProgram(service)
	p.alone = true
	return toFindings(p.check())
}

// CheckSyntax checks only the syntax of a service's text. The service may be a part of one, such as a single snippet,
// so each file, snippet and condition is checked whether or not anything uses it.
func CheckSyntax(service Service) []Finding {
	var trees []*tree
	add := func(source *Source, parse func(*unit) *tree) {
		if !source.Unknown {
			trees = append(trees, parse(unitOf(source)))
		}
	}
	for i := range service.Files {
		if file := &service.Files[i]; file.Main {
			add(&file.Source, parseDeclarations)
		} else {
			add(&file.Source, parseEither)
		}
	}
	for i := range service.Snippets {
		switch snippet := &service.Snippets[i]; {
		case snippet.Type == "init":
			add(&snippet.Source, parseDeclarations)
		case slices.Contains(subroutines, snippet.Type):
			add(&snippet.Source, parseStatements)
		default:
			add(&snippet.Source, parseEither)
		}
	}
	for i := range service.Conditions {
		trees = append(trees, parseCondition(&service.Conditions[i].Source, false)...)
	}
	for i := range service.Headers {
		trees = append(trees, parseHeaderRule(&service.Headers[i])...)
	}
	for i := range service.LogFormats {
		trees = append(trees, parseLogFormat(&service.LogFormats[i])...)
	}
	var problems []problem
	for _, parsed := range trees {
		problems = append(problems, parsed.problems...)
	}
	return toFindings(problems)
}

// quotedLine finds the line that follows Fastly's "at: (input Line 12 Pos 3)".
var quotedLine = regexp.MustCompile(`\(\S+ Line \d+ Pos \d+\)[^\n]*\n([^\n]*)`)

// maxPlaces keeps a line as common as } from filling the error.
const maxPlaces = 5

// Locate finds, among a service's text, the line that Fastly quotes when it refuses VCL. It returns the place of each
// line that matches, as Finding.Place would, or nothing if the message quotes none.
func Locate(service Service, message string) (places []string) {
	match := quotedLine.FindStringSubmatch(message)
	if match == nil || strings.TrimSpace(match[1]) == "" {
		return nil
	}
	// Fastly prints a tab as spaces.
	squeeze := func(line string) string {
		return strings.Join(strings.Fields(strings.TrimPrefix(line, byteOrderMark)), "")
	}
	quoted := squeeze(match[1])
	var problems []problem
	search := func(source *Source, matches func(line string) bool) {
		offset := 0
		for line := range strings.Lines(source.Text) {
			if squeezed := squeeze(line); squeezed != "" && matches(squeezed) {
				problems = append(problems, problem{unit: unitOf(source), offset: offset + len(line) - len(strings.TrimLeft(line, " \t"))})
			}
			offset += len(line)
		}
	}
	isQuoted := func(line string) bool { return line == quoted }
	for i := range service.Files {
		search(&service.Files[i].Source, isQuoted)
	}
	for i := range service.Snippets {
		search(&service.Snippets[i].Source, isQuoted)
	}
	// Fastly puts these inside lines of its own.
	for i := range service.Conditions {
		search(&service.Conditions[i].Source, func(line string) bool { return isQuoted(line) || strings.Contains(quoted, "if("+line+")") })
	}
	for i := range service.Headers {
		rule := &service.Headers[i]
		search(&rule.Value, func(line string) bool {
			return strings.Contains(quoted, "."+rule.Destination.Text+"=") && strings.Contains(quoted, line)
		})
	}
	for _, finding := range toFindings(problems) {
		places = append(places, finding.Place())
	}
	return places[:min(len(places), maxPlaces)]
}
