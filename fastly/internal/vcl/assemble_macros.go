package vcl

import (
	"fmt"
	"slices"
	"strings"
)

// parseGeneratedCode works out what each macro becomes. Snippets come first, because the rest may read their locals.
func (p *program) parseGeneratedCode() {
	for _, name := range subroutines {
		p.generated[name] = p.parseSnippets(name)
	}
	for i := range p.Conditions {
		condition := &p.Conditions[i]
		trees := parseCondition(&condition.Source, len(condition.UsedIn) == 0)
		for _, name := range condition.UsedIn {
			p.generated[name] = append(p.generated[name], trees...)
		}
		if len(condition.UsedIn) == 0 && trees != nil {
			p.problems = append(p.problems, trees[0].problems...)
		}
	}
	for i := range p.Headers {
		trees := parseHeaderRule(&p.Headers[i])
		for _, name := range headerTargets[p.Headers[i].Type].runsIn {
			p.generated[name] = append(p.generated[name], trees...)
		}
	}
	for i := range p.LogFormats {
		p.generated["log"] = append(p.generated["log"], parseLogFormat(&p.LogFormats[i])...)
	}
}

// parseSnippets returns the trees of the snippets of one type, in their order.
func (p *program) parseSnippets(snippetType string) (trees []*tree) {
	var sources []*Source
	broken, unseen := false, p.Code == Open
	for i := range p.Snippets {
		snippet := &p.Snippets[i]
		if snippet.Type != snippetType {
			continue
		}
		if unseen = unseen || snippet.Unknown || snippet.Dynamic; !snippet.Unknown {
			parsed := parseStatements(unitOf(&snippet.Source))
			sources, trees, broken = append(sources, &snippet.Source), append(trees, parsed), broken || parsed.syntaxErrors > 0
		}
	}
	// Fastly puts no braces around a snippet, so one may close a block that another opens.
	if broken && len(sources) > 1 {
		if joined := parseStatements(joinLines(sources)); joined.syntaxErrors == 0 {
			trees = []*tree{joined}
		}
	}
	if !unseen {
		return trees
	}
	if p.hasUnknownSnippet(snippetType) {
		for _, parsed := range trees {
			doubtBraces(parsed)
		}
	}
	// A snippet that we cannot see may have any priority, so its locals are taken to come first.
	return append([]*tree{{statements: []*statement{{kind: unknownCode}}}}, trees...)
}

func (p *program) hasUnknownSnippet(snippetType string) bool {
	return slices.ContainsFunc(p.Snippets, func(s Snippet) bool { return s.Type == snippetType && s.Unknown })
}

// doubtBraces turns the errors about braces into warnings, because a snippet that is not known may have the other brace.
func doubtBraces(parsed *tree) {
	for i, found := range parsed.problems {
		if strings.HasPrefix(found.cause, "this {") || strings.HasPrefix(found.cause, "this }") {
			parsed.problems[i].severity = Warning
		}
	}
}

// checkUnplacedCode deals with the generated code that no macro has placed. If the main file does not define its
// subroutine, Fastly generates one. If it does, the code is silently lost, and its mistakes cannot fail.
func (p *program) checkUnplacedCode() {
	for _, name := range subroutines {
		lost := slices.DeleteFunc(slices.Clone(p.generated[name]), func(parsed *tree) bool { return parsed.unit == nil })
		if p.expanded[name] || len(lost) == 0 && !p.hasUnknownSnippet(name) {
			continue
		}
		i := slices.IndexFunc(p.definitions, func(d definition) bool { return d.inMain && d.name == "vcl_"+name })
		switch r := p.routineNamed("vcl_" + name); {
		case i < 0:
			// A main file that we cannot see may declare locals above its macro, or have no macro at all.
			p.mainUnproven = p.MainUnknown
			r.unseenLocals = r.unseenLocals || p.MainUnknown
			p.newWalker("vcl_"+name, definition{}).expandMacro(name)
			p.mainUnproven = false
		case !r.unseenCode:
			p.report(p.definitions[i].unit, Warning, p.definitions[i].offset,
				fmt.Sprintf("vcl_%s has no #FASTLY %[1]s line, so Fastly leaves out its snippets, conditions, header rules and logging", name),
				say("add the line #FASTLY "+name+" inside it"))
		}
	}
}
