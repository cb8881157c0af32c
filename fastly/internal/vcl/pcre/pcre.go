// Package pcre gives regular expressions the meaning that PCRE2 gives them on bytes, as Fastly does.
//
// It parses PCRE2's syntax itself, and writes the tree out for regexp2, a backtracking engine, using only those features on
// which the two agree. A pattern that cannot be written so is refused. Most subjects never reach the engine, because they
// lack some text that every match needs.
package pcre

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
)

// ErrLimit ends a match that takes too long.
var ErrLimit = errors.New("the regular expression backtracks too much on this text; avoid a repetition inside a repetition")

// timeLimit is far beyond what a sound pattern needs on a busy machine, so that load does not decide a result.
var timeLimit = 2 * time.Second

// A Fault is a reason why PCRE2 refuses a pattern. It never quotes the pattern.
type Fault struct {
	// Reason completes a sentence that starts with "The pattern", such as "has a ( that is never closed".
	Reason string
	// Certain is false if some versions or options of PCRE2 accept the pattern.
	Certain bool
	// TooLong is true if nothing is known to be wrong but the length.
	TooLong bool
}

// Check returns why PCRE2 refuses a pattern, or nil. It compiles no matcher, and reads no further than the first feature that
// cannot be simulated.
func Check(pattern string) *Fault { return parse(pattern).fault }

// A Regexp is a pattern that is compiled when it is first used. It is safe for concurrent use.
// Its methods fail if the pattern has a fault or a feature that cannot be simulated, or with ErrLimit. No error quotes the pattern.
type Regexp struct {
	once   sync.Once
	err    error
	needs  []clause
	groups int
	names  map[string]int
	// anywhere finds any match, and advancing finds one that is not empty at the place where the search starts.
	anywhere, advancing func() (*regexp2.Regexp, error)
	pattern             string
}

// New does no work, so a pattern that no request reaches costs nothing.
func New(pattern string) *Regexp { return &Regexp{pattern: pattern} }

// String returns the pattern.
func (r *Regexp) String() string { return r.pattern }

func (r *Regexp) prepare() {
	p := parse(r.pattern)
	switch {
	case p.fault != nil:
		r.err = errors.New("the pattern " + p.fault.Reason)
		return
	case p.unsupported != "":
		r.err = fmt.Errorf("the pattern uses %s, which cannot be simulated", p.unsupported)
		return
	}
	r.needs, r.groups, r.names = needsOf(p.tree), p.groups, p.names
	r.anywhere, r.advancing = engineFor(p, ""), engineFor(p, `(?!\G)`)
}

func engineFor(p *parser, suffix string) func() (*regexp2.Regexp, error) {
	return sync.OnceValues(func() (*regexp2.Regexp, error) {
		engine, err := regexp2.Compile(translate(p) + suffix)
		if err != nil {
			// The engine's own message quotes the pattern.
			return nil, errors.New("the pattern is too complex to be simulated")
		}
		engine.MatchTimeout = timeLimit
		return engine, nil
	})
}

func (r *Regexp) mayMatch(subject string) bool {
	r.once.Do(r.prepare)
	for _, needed := range r.needs {
		if !needed.metBy(subject) {
			return false
		}
	}
	return r.err == nil
}

// Find returns nil if nothing matches. Otherwise elements 2n and 2n+1 are the offsets of group n, or -1 if it took no part.
func (r *Regexp) Find(subject string) ([]int, error) {
	if !r.mayMatch(subject) {
		return nil, r.err
	}
	return r.find(r.anywhere, runesOf(subject), 0)
}

// FindAll returns what Find does for each match of a global replacement.
func (r *Regexp) FindAll(subject string) ([][]int, error) {
	if !r.mayMatch(subject) {
		return nil, r.err
	}
	var all [][]int
	runes, engine, at, started := runesOf(subject), r.anywhere, 0, time.Now()
	for time.Since(started) < timeLimit {
		match, err := r.find(engine, runes, at)
		if match == nil {
			return all, err
		}
		all, engine, at = append(all, match), r.anywhere, match[1]
		if match[0] == match[1] {
			engine = r.advancing
		}
	}
	return nil, ErrLimit
}

func (r *Regexp) find(compiled func() (*regexp2.Regexp, error), subject []rune, at int) ([]int, error) {
	engine, err := compiled()
	if err != nil {
		return nil, err
	}
	match, err := engine.FindRunesMatchStartingAt(subject, at)
	if err != nil {
		return nil, ErrLimit
	}
	if match == nil {
		return nil, nil
	}
	offsets := make([]int, 0, 2*r.groups+2)
	for number := range r.groups + 1 {
		start, end := span(match, number)
		offsets = append(offsets, start, end)
	}
	if kept, _ := span(match, r.groups+1); kept >= 0 {
		offsets[0] = kept
	}
	return offsets, nil
}

func span(match *regexp2.Match, number int) (start, end int) {
	group := match.GroupByNumber(number)
	if group == nil || len(group.Captures) == 0 {
		return -1, -1
	}
	return group.RuneIndex, group.RuneIndex + group.RuneLength
}

// Group returns the number of the group with this name, or -1.
func (r *Regexp) Group(name string) int {
	r.once.Do(r.prepare)
	if number, ok := r.names[name]; ok {
		return number
	}
	return -1
}
