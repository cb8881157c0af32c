package vcl

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// program is a service as Fastly assembles it.
type program struct {
	Service
	// alone is true if the text is checked without its service.
	alone    bool
	problems []problem

	// includable has the files by name, and the snippets as "snippet::NAME".
	includable map[string]*Source
	included   map[*Source]bool
	trees      map[parseKey]*tree
	// including has the sources that are being expanded, and repeated counts what has been expanded more than once.
	including map[*Source]bool
	repeated  int

	// declared has the declarations of the user's VCL by keyword and name. Definitions has the subroutines in order.
	declared    map[string]map[string]*declaration
	definitions []definition
	references  []definition
	// generated has what each macro becomes, and expanded says which of those have been placed.
	generated map[string][]*tree
	expanded  map[string]bool
	routines  map[string]*routine
	names     map[*Names]*nameIndex

	// unseenDeclarations is true if there may be declarations that we cannot see, and unseenIncludes if there may be includes.
	unseenDeclarations, unseenIncludes bool
	// mainUnproven is true while code is checked that a main file which we cannot see may leave out.
	mainUnproven bool
}

type parseKey struct {
	source *Source
	atTop  bool
}

// definition is a declaration with its place.
type definition struct {
	*declaration
	unit   *unit
	inMain bool
}

func newProgram(service Service) *program {
	p := &program{
		Service: service, includable: map[string]*Source{}, included: map[*Source]bool{}, trees: map[parseKey]*tree{}, including: map[*Source]bool{},
		declared: map[string]map[string]*declaration{}, generated: map[string][]*tree{}, expanded: map[string]bool{},
		routines: map[string]*routine{}, names: map[*Names]*nameIndex{},
	}
	p.Snippets = slices.Clone(service.Snippets)
	slices.SortStableFunc(p.Snippets, func(a, b Snippet) int {
		return cmp.Or(cmp.Compare(a.Priority, b.Priority), cmp.Compare(a.Name, b.Name))
	})
	for i := range p.Files {
		p.includable[p.Files[i].Name] = &p.Files[i].Source
	}
	for i := range p.Snippets {
		snippet := &p.Snippets[i]
		p.includable["snippet::"+snippet.Name] = &snippet.Source
		p.unseenIncludes = p.unseenIncludes || snippet.Dynamic || snippet.Unknown
	}
	return p
}

func (p *program) report(u *unit, severity Severity, offset int32, cause string, hint func() string) {
	p.problems = append(p.problems, u.problem(severity, int(offset), cause, hint))
}

// check assembles the program in Fastly's order, and returns all that is wrong with it.
func (p *program) check() []problem {
	p.unseenDeclarations = p.Code == Open && !p.alone || p.MainUnknown
	for i := range p.Snippets {
		if snippet := &p.Snippets[i]; snippet.Type == "init" {
			p.unseenDeclarations = p.unseenDeclarations || snippet.Dynamic
			p.addDeclarations(&snippet.Source, false)
		}
	}
	if i := slices.IndexFunc(p.Files, func(file File) bool { return file.Main }); i >= 0 {
		p.MainUnknown = p.MainUnknown || p.Files[i].Unknown
		p.addDeclarations(&p.Files[i].Source, true)
	}
	p.parseGeneratedCode()
	for _, d := range p.definitions {
		p.checkDefinition(d)
	}
	p.checkUnplacedCode()
	p.checkReferences()
	p.checkCalls()
	p.warnOfUnusedCode()
	return p.problems
}

// parsed returns the tree of a source. Its syntax is reported once, however often it is included.
func (p *program) parsed(source *Source, atTop bool) (parsed *tree, again bool) {
	key := parseKey{source, atTop}
	if parsed, again = p.trees[key]; !again {
		parsed = parse(unitOf(source), atTop)
		p.trees[key] = parsed
		p.problems = append(p.problems, parsed.problems...)
	}
	return parsed, again
}

func (p *program) addDeclarations(source *Source, inMain bool) {
	p.included[source] = true
	if source.Unknown {
		p.unseenDeclarations, p.unseenIncludes = true, true
		p.MainUnknown = p.MainUnknown || inMain
		return
	}
	parsed, again := p.parsed(source, true)
	if again && !p.mayRepeat(parsed) {
		return
	}
	if parsed.incomplete {
		p.unseenDeclarations, p.unseenIncludes = true, true
	}
	p.including[source] = true
	defer delete(p.including, source)
	for _, d := range parsed.declarations {
		if d.keyword != "include" {
			p.declare(definition{d, parsed.unit, inMain})
			continue
		}
		included, mayDiffer := p.resolveInclude(parsed.unit, d.name, d.offset)
		p.unseenDeclarations = p.unseenDeclarations || included == nil || mayDiffer
		if included != nil {
			p.addDeclarations(included, inMain)
		}
	}
}

func (p *program) declare(d definition) {
	if p.declared[d.keyword] == nil {
		p.declared[d.keyword] = map[string]*declaration{}
	}
	// Several definitions of a built-in subroutine are joined.
	if builtInScope(d.name) == 0 && (p.declared[d.keyword][d.name] != nil || p.isDeclaredByService(d.keyword, d.name)) {
		p.report(d.unit, Warning, d.offset, fmt.Sprintf("the %s %s is declared twice", d.keyword, d.name), say("rename or remove one of the two"))
	}
	p.declared[d.keyword][d.name] = d.declaration
	if d.keyword == "sub" {
		p.definitions = append(p.definitions, d)
	} else if d.references != nil {
		p.references = append(p.references, d)
	}
}

// maxRepeatedStatements bounds includes that multiply, as when each of twenty files includes the next one twice.
const maxRepeatedStatements = 200_000

// mayRepeat counts text that is expanded once more, and returns false once there is too much of it.
func (p *program) mayRepeat(parsed *tree) bool {
	if p.repeated > maxRepeatedStatements {
		return false
	}
	if p.repeated += parsed.size + 1; p.repeated > maxRepeatedStatements {
		p.unseenDeclarations, p.unseenIncludes = true, true
		p.report(parsed.unit, Warning, 0, fmt.Sprintf("includes repeat more than %d statements, so the rest of them are not checked", maxRepeatedStatements),
			say("put the repeated code in a subroutine, and call it"))
	}
	return p.repeated <= maxRepeatedStatements
}

// resolveInclude returns what an include names, or nil if that cannot be expanded. MayDiffer is true of a dynamic snippet.
func (p *program) resolveInclude(u *unit, name string, offset int32) (source *Source, mayDiffer bool) {
	source = p.includable[name]
	snippetName, isSnippet := strings.CutPrefix(name, "snippet::")
	switch {
	case source == nil:
		p.reportMissingInclude(u, name, offset)
		return nil, false
	case p.including[source]:
		p.report(u, Warning, offset, "this include leads back to itself", say("remove one include of the cycle"))
		return nil, false
	}
	return source, isSnippet && slices.ContainsFunc(p.Snippets, func(s Snippet) bool { return s.Dynamic && s.Name == snippetName })
}

func (p *program) reportMissingInclude(u *unit, name string, offset int32) {
	p.unseenIncludes = true
	if p.Code == Open || p.MainUnknown {
		return
	}
	severity := Error
	// It is not known whether Fastly adds or drops the extension.
	if p.Code == ProbablyComplete || strings.HasPrefix(name, "snippet::") || p.includable[name+".vcl"] != nil || p.includable[strings.TrimSuffix(name, ".vcl")] != nil {
		severity = Warning
	}
	p.report(u, severity, offset, "this include names no vcl block or snippet", func() string {
		return didYouMean(name, slices.Collect(maps.Keys(p.includable)), "add a block of that name, or remove the include")
	})
}

// warnOfUnusedCode reports the files, and the snippets of the type none, that nothing includes.
func (p *program) warnOfUnusedCode() {
	if p.unseenIncludes || p.Code != Complete || p.MainUnknown {
		return
	}
	warn := func(source *Source, name string) {
		if !p.included[source] {
			p.report(unitOf(source), Warning, 0, "nothing includes this VCL, so Fastly ignores it", say(fmt.Sprintf("add include %q; where it belongs, or remove the block", name)))
		}
	}
	for i := range p.Files {
		warn(&p.Files[i].Source, p.Files[i].Name)
	}
	for i := range p.Snippets {
		if p.Snippets[i].Type == "none" {
			warn(&p.Snippets[i].Source, "snippet::"+p.Snippets[i].Name)
		}
	}
}
