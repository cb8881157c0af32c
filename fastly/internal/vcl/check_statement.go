package vcl

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// walker reads one definition of a subroutine in order, with its includes and macros expanded.
type walker struct {
	*program
	*routine
	// definition is nil in a subroutine that Fastly generates.
	definition *declaration
	unit       *unit
	// declaredHere has the locals of this definition, and labels the labels that it has passed.
	declaredHere, labels map[string]bool
	inMacro              bool
}

func (p *program) newWalker(name string, d definition) *walker {
	return &walker{program: p, routine: p.routineNamed(name), definition: d.declaration, unit: d.unit, declaredHere: map[string]bool{}, labels: map[string]bool{}}
}

func (p *program) checkDefinition(d definition) {
	if hint := varnishHint(d.name); hint != "" {
		p.report(d.unit, Warning, d.offset, "Fastly never runs "+d.name, say(hint))
	}
	w := p.newWalker(d.name, d)
	w.statements(d.parameters)
	w.statements(d.body)
}

// flag records a problem that counts only if the subroutine is reached.
func (w *walker) flag(severity Severity, offset int32, cause string, hint func() string) {
	if len(w.routine.problems) < 4*maxProblems {
		w.routine.problems = append(w.routine.problems, w.unit.problem(w.doubted(severity), int(offset), cause, hint))
	}
}

func (w *walker) doubted(severity Severity) Severity {
	if w.mainUnproven {
		return Warning
	}
	return severity
}

func (w *walker) require(allowed scope, unproven bool, offset int32, name, what string) {
	// The scope of a built-in subroutine is known already, which spares storing what it allows.
	if allowed == everywhere || w.scope != 0 && w.scope&^allowed == 0 {
		return
	}
	w.requirements = append(w.requirements, requirement{w.unit, offset, allowed, w.doubted(severityOf(unproven)), name + what, name})
}

func severityOf(unproven bool) Severity {
	if unproven {
		return Warning
	}
	return Error
}

func (w *walker) statements(all []*statement) {
	for _, s := range all {
		w.statement(s)
	}
}

func (w *walker) statement(s *statement) {
	switch s.kind {
	case blockStatement:
		w.block(s)
	case conditionStatement:
		w.typeOf(s.values[0], "")
	case patternStatement:
		w.pattern(s.values[0])
	case includeStatement:
		w.include(s)
	case macroStatement:
		w.expandMacro(s.name)
	case unknownCode:
		w.unseenLocals = true
	case declareStatement:
		w.declareLocal(s)
	case setStatement:
		target := w.target(s, " cannot be set", func(v *variable) scope { return v.set })
		w.assignValue(target, s.keyword, s.values[0])
	case unsetStatement:
		w.target(s, " cannot be unset", func(v *variable) scope { return v.unset })
	case callStatement:
		w.callSubroutine(s)
	case functionStatement:
		w.functionStatement(s.values[0])
	case returnStatement:
		w.returns(s)
	case keywordStatement:
		w.keywordStatement(s)
	case gotoStatement:
		if w.labels[s.name] {
			w.flag(Error, s.offset, "goto jumps back to "+s.name, say("it can only jump forward"))
		}
	case labelStatement:
		w.labels[s.name] = true
	}
}

func (w *walker) block(block *statement) {
	for _, s := range block.body {
		if s.kind == declareStatement && s.keyword == "block" {
			// A block local may hide another one, which is visible again after the block.
			if outer, hides := w.locals[s.name]; hides {
				defer func() { w.locals[s.name] = outer }()
			} else {
				defer delete(w.locals, s.name)
			}
		}
		w.statement(s)
	}
}

// inline walks text that is pasted into this subroutine.
func (w *walker) inline(parsed *tree) {
	outer := w.unit
	w.unit = parsed.unit
	if parsed.incomplete || parsed.declarations != nil {
		w.unseenLocals, w.unseenIncludes = true, true
	}
	w.statements(parsed.statements)
	w.unit = outer
}

func (w *walker) include(s *statement) {
	source, mayDiffer := w.resolveInclude(w.unit, s.name, s.offset)
	if source == nil || source.Unknown || mayDiffer {
		w.unseenLocals, w.unseenCode, w.unseenIncludes = true, true, true
	}
	if source == nil {
		return
	}
	if w.included[source] = true; source.Unknown {
		return
	}
	parsed, again := w.parsed(source, false)
	if again && !w.mayRepeat(parsed) {
		w.unseenLocals, w.unseenCode = true, true
		return
	}
	w.including[source] = true
	w.inline(parsed)
	delete(w.including, source)
}

func (w *walker) expandMacro(name string) {
	// A macro's name in one of its own snippets is only a comment.
	if w.inMacro {
		return
	}
	w.inMacro = true
	defer func() { w.inMacro = false }()
	again := w.expanded[name]
	w.expanded[name] = true
	for _, parsed := range w.generated[name] {
		if again && parsed.unit != nil && !w.mayRepeat(parsed) {
			w.unseenLocals = true
			return
		}
		for _, found := range parsed.problems {
			if found.severity = w.doubted(found.severity); !again {
				w.program.problems = append(w.program.problems, found)
			}
		}
		w.inline(parsed)
	}
}

func (w *walker) callSubroutine(s *statement) {
	for _, argument := range s.values {
		w.typeOf(argument, "")
	}
	callee := w.declared["sub"][s.name]
	switch {
	case callee == nil && builtInScope(s.name) == 0:
		w.missingName(subroutineName, s.name, s.offset)
	case callee != nil && callee.valueType != "":
		w.flag(Warning, s.offset, s.name+" returns a value, so call cannot run it", say("use it in an expression, as in "+s.name+"()"))
	}
	if builtInScope(s.name) == 0 {
		w.calls = append(w.calls, call{w.unit, s.offset, s.name})
	}
}

func (w *walker) functionStatement(e *expression) {
	if result := w.typeOf(e, voidType); result != "" && result != voidType {
		w.flag(Warning, e.offset, "the result of "+e.text+" is not used", say("assign it with set"))
	}
}

func (w *walker) keywordStatement(s *statement) {
	if allowed, restricted := statementScopes[s.keyword]; restricted {
		w.require(allowed, false, s.offset, "", s.keyword+" cannot be used")
	}
	for i, value := range s.values {
		expected := stringType
		if s.keyword == "error" && i == 0 {
			expected = integerType
		}
		w.typeOf(value, expected)
	}
	if s.keyword == "log" {
		if value := s.values[0]; value.isNumberLiteral() {
			w.numberAsString(value)
		} else {
			w.checkEndpoint(value)
		}
	}
}

func (w *walker) returns(s *statement) {
	typed := w.definition != nil && w.definition.valueType != ""
	if len(s.values) == 0 {
		if w.scope != 0 && (w.definition == nil || builtInScope(w.definition.name) != 0) {
			w.flag(severityOf(w.scope != scopeOf("recv")), s.offset, "return has no action in a built-in subroutine", say("give one of "+actionsIn(w.scope)))
		}
		return
	}
	value := s.values[0].unwrapped()
	allowed, isAction := actions[value.text]
	switch isWord := value.kind == nameExpression && !strings.Contains(value.text, "."); {
	case isWord && isAction && (!typed || s.values[0].kind == parenthesized):
		w.require(allowed, false, value.offset, "", "return("+value.text+") cannot be used")
	case typed:
		if w.typeOf(value, ""); s.values[0].kind == parenthesized && value.kind != comparison && value.kind != logic {
			w.flag(Warning, s.offset, "the value of a subroutine is returned in parentheses", say("remove them"))
		}
	case isWord || value.kind == callExpression && varnishHint(value.text) != "":
		w.flag(Error, value.offset, value.text+" is not an action", func() string {
			return cmp.Or(varnishHint(value.text), didYouMean(value.text, slices.Collect(maps.Keys(actions)), "use one such as pass or deliver"))
		})
	default:
		w.flag(Warning, value.offset, "a subroutine without a type returns a value", say("give the subroutine a type, or return an action"))
	}
}

func actionsIn(s scope) string {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(actions)) {
		if actions[name]&s != 0 {
			names = append(names, fmt.Sprintf("return(%s)", name))
		}
	}
	return inWords(names, "or")
}
