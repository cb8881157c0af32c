package run

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-fastly/fastly/internal/vcl/builtin"
	"terraform-provider-fastly/fastly/internal/vcl/syntax"
)

// A step is a statement, or the work on bytesPerStep bytes of text. VCL has no loops, so only calls can come near these limits.
const (
	maxSteps     = 1_000_000
	bytesPerStep = 128
	maxCallDepth = 100
)

// machine runs one request.
type machine struct {
	builtin.Context
	session *Session
	runner  *Runner
	ctx     context.Context
	request *Request
	result  *Result

	// scope is the built-in subroutine that runs, and at the index of the statement, or -1 between subroutines.
	scope builtin.Scope
	at    int
	// stack has the locals of the subroutines that run, and the arguments of calls. Those of the innermost start at frame.
	stack                     []builtin.Value
	frame                     int
	steps, depth, invocations int
	// acted says by block whether the result lists it.
	acted []bool

	// These go with the flows that a statement can end in.
	action   builtin.Action
	label    string
	returned builtin.Value

	progress
}

func (s *Session) newMachine(ctx context.Context, request *Request) *machine {
	m, r := s.idle, s.runner
	if s.idle = nil; m == nil {
		m = &machine{acted: make([]bool, len(r.blocks))}
	}
	clear(m.acted)
	reqHeaders, key := m.Req.Headers[:0], m.Key[:0]
	*m = machine{session: s, runner: r, ctx: ctx, request: request, result: &Result{}, at: -1, stack: m.stack[:0], acted: m.acted}
	m.Req.Headers, m.Key, m.KeepsLookups = reqHeaders, key, s.options.Steps
	m.Clock, m.ClockSupplied, m.Seed, m.Number = s.clock, s.clockSupplied, uint64(s.requests), s.requests
	m.Patterns = r.program.Patterns
	m.Site, m.Tables, m.Rates, m.ServiceID, m.Version = m, r.tables, &s.rates, r.serviceID, r.version
	return m
}

// A halt unwinds a run that cannot go on, from however deep in an expression. It has an error, or the block that is not known yet.
type halt struct {
	err          error
	unknownBlock string
}

// guard runs something, and returns the halt that ended it, if any.
func (m *machine) guard(run func()) (stop *halt) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *halt:
			stop, m.Err = cause, nil
		default:
			panic(cause)
		}
	}()
	run()
	return nil
}

// where names the statement that runs.
func (m *machine) where() string {
	if m.at < 0 {
		return m.scope.String()
	}
	return m.runner.statements[m.at].describe(m.scope)
}

// fail stops the run with an error that names the place.
func (m *machine) fail(err error) {
	if errors.Is(err, builtin.ErrUnknown) {
		m.haltUnknown(m.where())
	}
	panic(&halt{err: &Error{Where: m.where(), Reason: err, Sensitive: m.at >= 0 && m.runner.statements[m.at].isSensitive()}})
}

// check stops the run if a variable or a function has asked for that.
func (m *machine) check() {
	if m.Err != nil {
		m.fail(m.Err)
	}
}

func (m *machine) haltUnknown(block string) { panic(&halt{unknownBlock: block}) }

// known returns a value on which the course of the request depends.
func (m *machine) known(v builtin.Value) builtin.Value {
	if v.IsUnknown() {
		m.haltUnknown(m.unknownOperand())
	}
	return v
}

// unknownOperand describes what the statement that runs needs to know. A value does not record where it came from, so only
// a dictionary or an ACL that the statement itself reads can be named.
func (m *machine) unknownOperand() string {
	if m.at < 0 {
		return m.where()
	}
	statement := m.runner.statements[m.at]
	if content := m.runner.unknownContent(statement.Values); content != "" {
		return content + " that " + m.where() + " reads"
	} else if statement.isUsers() {
		return "a value that " + m.where() + " reads"
	}
	return m.where()
}

func (r *Runner) unknownContent(expressions []*syntax.Expr) string {
	for _, e := range expressions {
		switch {
		case e.Binding == syntax.ToTable && r.tables[e.Index].Unknown:
			return "the keys of the dictionary"
		case e.Binding == syntax.ToACL && r.acls[e.Index].unknown:
			return "the entries of the ACL"
		}
		if content := r.unknownContent(e.Operands); content != "" {
			return content
		}
	}
	return ""
}

// decisive is known for a value that Fastly acts on between subroutines.
func (m *machine) decisive(v builtin.Value, name string) builtin.Value {
	if v.IsUnknown() {
		m.haltUnknown(name)
	}
	return v
}

var errTooManySteps = errors.New("the request takes more than 1,000,000 steps: look for subroutines that call each other many times")

func (m *machine) spend(steps int) {
	if m.steps += steps; m.steps > maxSteps {
		m.fail(errTooManySteps)
	}
}

// reach notes that a statement starts.
func (m *machine) reach(statement int) {
	m.at, m.session.reached[statement] = statement, true
	m.spend(1)
}

// act notes that a statement did something. The value is the zero Value if it has none.
func (m *machine) act(statement int, value builtin.Value) {
	info := &m.runner.statements[statement]
	if block := info.block; block >= 0 && !m.acted[block] {
		m.acted[block], m.session.acted[block] = true, true
		m.result.Blocks = append(m.result.Blocks, m.runner.blocks[block])
	}
	if m.session.options.Steps {
		step := Step{Kind: Acted, Place: info.Place(), Text: info.summary()}
		if value.Type() != builtin.NoType && value.IsSet() || value.IsUnknown() {
			step.Value, step.Type = new(textOf(value)), value.Type()
		}
		m.record(step)
	}
}

func (m *machine) matched(statement int) {
	if m.session.options.Steps {
		if place := m.runner.statements[statement].conditionPlace(); place.Source != nil {
			m.record(Step{Kind: Matched, Place: place})
		}
	}
}

func (m *machine) event(sentence string) { m.record(Step{Kind: Event, Text: sentence}) }

func (m *machine) record(step Step) {
	if m.session.options.Steps {
		step.Subroutine = m.scope
		m.result.Steps = append(m.result.Steps, step)
	}
}

// subroutine is a compiled subroutine.
type subroutine struct {
	name   string
	body   executor
	result builtin.Type
	// locals has the first value of each local. The first are the parameters.
	locals     []builtin.Value
	parameters int
	// endsInExpression is true if a subroutine that is called in an expression may end this one.
	endsInExpression bool
}

// call runs a subroutine whose arguments are on the stack from base on.
func (m *machine) call(sub *subroutine, base int) flow {
	if m.depth++; m.depth > maxCallDepth {
		m.fail(fmt.Errorf("calls are nested more than %d deep: %s calls itself, which Fastly does not allow", maxCallDepth, sub.name))
	}
	if err := m.ctx.Err(); err != nil {
		m.fail(err)
	}
	m.spend(len(sub.locals))
	m.stack = append(m.stack, sub.locals[len(m.stack)-base:]...)
	frame, at, invocation := m.frame, m.at, m.Invocation
	m.invocations++
	m.frame, m.Invocation = base, m.invocations
	ended := sub.body(m)
	if ended == jumped {
		m.fail(errors.New("a goto has no label after it in its own block or in one around it"))
	}
	m.stack, m.frame, m.at, m.Invocation = m.stack[:base], frame, at, invocation
	m.depth--
	return ended
}

// endedInExpression unwinds to the built-in subroutine, when one that was called for its value returns an action.
type endedInExpression struct{}

// enter runs a built-in subroutine, and returns its action.
func (m *machine) enter(scope builtin.Scope, byDefault builtin.Action) builtin.Action {
	m.scope, m.Logging, m.action = scope, scope == builtin.Log, byDefault
	m.record(Step{Kind: Entered})
	m.runBuiltIn(m.runner.builtIn(scope))
	m.at = -1
	m.record(Step{Kind: Left, Text: m.action.String()})
	return m.action
}

func (m *machine) runBuiltIn(sub *subroutine) {
	if sub.endsInExpression {
		defer func() {
			if cause := recover(); cause != nil && cause != (endedInExpression{}) {
				panic(cause)
			}
		}()
	}
	m.stack, m.depth = m.stack[:0], 0
	m.call(sub, 0)
}

// statementInfo is what a run reports of a statement.
type statementInfo struct {
	*syntax.Statement
	// block is the index of the block that acts when the statement does, or -1.
	block int
}

// isUsers reports whether the user wrote the statement as VCL.
func (s statementInfo) isUsers() bool { return s.Unit != nil && s.Unit.SourceAt(s.Offset) != nil }

// isSensitive reports whether any of the statement's own text is sensitive.
func (s statementInfo) isSensitive() bool {
	var holdsSensitive func(e *syntax.Expr) bool
	holdsSensitive = func(e *syntax.Expr) bool {
		return e != nil && (e.Sensitive || slices.ContainsFunc(e.Operands, holdsSensitive))
	}
	source := s.conditionPlace().Source
	return source != nil && source.Sensitive || holdsSensitive(s.Target) || slices.ContainsFunc(s.Values, holdsSensitive)
}

// conditionPlace is the place of a branch. Fastly's own if has that of the condition inside it.
func (s statementInfo) conditionPlace() syntax.Place {
	if !s.isUsers() && s.Unit != nil && s.Kind == syntax.Branch && !s.Unit.IsHeaderRule {
		if source, _ := s.Unit.Locate(s.Offset); source != nil {
			return syntax.Place{Block: source.Block, Argument: source.Argument, Line: 1, Source: source}
		}
	}
	if s.Unit == nil {
		return syntax.Place{}
	}
	return s.Place()
}

func (s statementInfo) describe(scope builtin.Scope) string {
	switch place := s.conditionPlace(); {
	case s.isUsers():
		return fmt.Sprintf("%s, line %d", place.Block, place.Line)
	case place.Block != "":
		return place.Block
	}
	return "the code that Fastly generates in " + scope.String()
}

func (s statementInfo) summary() string {
	switch s.Kind {
	case syntax.Set:
		if s.Word != "=" {
			return "set " + s.Target.Text + " " + s.Word
		}
		return "set " + s.Target.Text
	case syntax.Add:
		return "add " + s.Target.Text
	case syntax.Unset:
		return "unset " + s.Target.Text
	case syntax.Return:
		return "return(" + s.Word + ")"
	case syntax.CallFunction:
		return s.Target.Text
	case syntax.Raise:
		return "error"
	case syntax.Restart:
		return "restart"
	case syntax.ESI:
		return "esi"
	case syntax.Log:
		return "log"
	}
	return "synthetic"
}

// mark notes in the result that a field holds something with these marks.
func (m *machine) mark(field Fields, marks builtin.Marks) {
	if marks&builtin.Unknown != 0 {
		m.result.Unknown |= field
	}
	if marks&builtin.Sensitive != 0 {
		m.result.Sensitive |= field
	}
}

// skipIfUnknown reports whether an operation has an unknown operand. What it will assume in the apply is then unknown too.
func (m *machine) skipIfUnknown(marks builtin.Marks) bool {
	m.mark(Assumptions, marks&builtin.Unknown)
	return marks&builtin.Unknown != 0
}

func exportHeaders(lines builtin.Headers) (headers []Header, marks builtin.Marks) {
	headers = slices.Grow(headers, len(lines))
	for _, line := range lines {
		headers = append(headers, Header{line.Name, textOf(builtin.StringValue(line.Value).With(line.Marks))})
		marks |= line.Marks
	}
	return headers, marks
}
