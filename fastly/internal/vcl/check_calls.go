package vcl

import (
	"fmt"
	"maps"
	"slices"
)

// routine is all that the definitions of one subroutine do. A custom one has the scope of the built-in ones that reach it,
// which is known only once every subroutine has been read.
type routine struct {
	scope        scope
	problems     []problem
	requirements []requirement
	calls        []call

	// locals lasts across the definitions of a built-in subroutine, because it is not known whether they share them.
	locals map[string]valueType
	// unseenLocals is true once there may be locals that we cannot see, and unseenCode if it includes text that we cannot.
	unseenLocals, unseenCode bool

	inlinedCalls int
	visit        visitState
}

// requirement is a use of something that only some subroutines allow.
type requirement struct {
	unit     *unit
	offset   int32
	allowed  scope
	severity Severity
	// what is a sentence without its place, such as "beresp.ttl cannot be read". Name is the variable, if it is about one.
	what, name string
}

type call struct {
	unit   *unit
	offset int32
	name   string
}

type visitState uint8

const (
	unvisited visitState = iota
	visiting
	visited
)

func (p *program) routineNamed(name string) *routine {
	if p.routines[name] == nil {
		p.routines[name] = &routine{scope: builtInScope(name), locals: map[string]valueType{}}
	}
	return p.routines[name]
}

// maxInlinedCalls is where Fastly is believed to stop with "Too many sub calls".
const maxInlinedCalls = 25_000

// checkCalls gives each subroutine the scope of its callers, and reports the problems of those that are reached.
// What Fastly checks in a subroutine that nothing reaches is not known, so that one has only its syntax checked.
func (p *program) checkCalls() {
	names := slices.Sorted(maps.Keys(p.routines))
	for _, name := range names {
		if own := builtInScope(name); own != 0 {
			p.spreadScope(p.routines[name], own)
			p.countCalls(p.routines[name])
		}
	}
	for _, name := range names {
		r := p.routines[name]
		if r.scope&everywhere == 0 {
			continue
		}
		p.problems = append(p.problems, r.problems...)
		for _, required := range r.requirements {
			if refused := r.scope & everywhere &^ required.allowed; refused != 0 {
				p.reportScope(name, required, refused)
			}
		}
	}
}

// spreadScope keeps its own list rather than recursing, because a chain of calls may be very long.
func (p *program) spreadScope(from *routine, added scope) {
	for pending := []*routine{from}; len(pending) > 0; pending = pending[1:] {
		for _, c := range pending[0].calls {
			if callee := p.routines[c.name]; callee != nil && callee.scope&added == 0 {
				callee.scope |= added
				pending = append(pending, callee)
			}
		}
	}
}

func (p *program) countCalls(r *routine) {
	if r.visit != unvisited {
		return
	}
	r.visit = visiting
	calleeIsTooLarge := false
	for _, c := range r.calls {
		callee := p.routines[c.name]
		if callee == nil {
			continue
		}
		if callee.visit == visiting {
			p.report(c.unit, Warning, c.offset, "this call of "+c.name+" leads back to itself", say("VCL has no recursion, so remove one call of the cycle"))
			continue
		}
		p.countCalls(callee)
		before := r.inlinedCalls
		r.inlinedCalls = min(before+1+callee.inlinedCalls, maxInlinedCalls+1)
		if calleeIsTooLarge = calleeIsTooLarge || callee.inlinedCalls > maxInlinedCalls; before <= maxInlinedCalls && r.inlinedCalls > maxInlinedCalls && !calleeIsTooLarge {
			p.report(c.unit, Warning, c.offset, fmt.Sprintf("with this call there are more than %d calls once all are inlined", maxInlinedCalls), say("call fewer subroutines"))
		}
	}
	r.visit = visited
}

func (p *program) reportScope(routineName string, required requirement, refused scope) {
	cause := fmt.Sprintf("%s in %s", required.what, refused)
	if builtInScope(routineName) == 0 {
		cause += ", from which " + routineName + " is called"
	}
	p.report(required.unit, required.severity, required.offset, cause, func() string {
		hint := "it is allowed only in " + required.allowed.String()
		if other := counterpart(required.name, refused); other != "" {
			hint += ", so did you mean " + other + "?"
		}
		return hint
	})
}
