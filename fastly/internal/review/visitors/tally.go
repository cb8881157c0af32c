package visitors

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/review/harm"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/simulate/batch"
	"terraform-provider-fastly/fastly/internal/words"
)

const (
	maxExamples = 3
	// maxKinds limits the groups and the sentences, of which a file could have as many as it has requests.
	maxKinds = 500
)

type tally struct {
	report.Visitors
	groups      map[groupKey]*report.RequestGroup
	problems    map[problem]int
	assumptions map[string]int
	// failures counts the requests that newly get an error, or are no longer refused.
	failures map[failure]int
}

// groupKey keeps requests with another status apart, so that a rare error is never hidden behind the examples of a common change.
type groupKey struct {
	address, causes, fields string
	before, after           int
}

const anyStatus = -1

type problem struct {
	address, why string
	keepsStatus  bool
}

type failure struct {
	danger  report.DangerType
	address string
	status  int
}

func newTally() *tally {
	return &tally{groups: map[groupKey]*report.RequestGroup{}, problems: map[problem]int{}, assumptions: map[string]int{}, failures: map[failure]int{}}
}

// add counts one request, with a verdict for each service that it reaches.
func (t *tally) add(ctx context.Context, entry batch.Entry, verdicts []verdict) {
	var assumptions []string
	isChanged, isUnjudged := false, false
	for _, v := range verdicts {
		switch after := v.found.after; {
		case v.why != "":
			isUnjudged = true
			t.addProblem(problem{address: v.address(), why: v.why})
			continue
		case len(v.found.differences) > 0:
			isChanged = true
			t.addChange(v.address(), v.causes, v.found, func() report.RequestExample { return v.example(ctx, entry, v.found) })
		case after != nil && after.Unknown&comparedFields != 0:
			isUnjudged = true
			t.addProblem(problem{v.address(), "The status stays the same, but another value, such as a private item in a header, is unknown on both sides.", true})
		}
		assumptions = append(assumptions, v.found.assumptions()...)
	}
	t.addAssumptions(assumptions)
	switch t.Requests++; {
	case verdicts == nil:
		t.OtherHosts++
	case isUnjudged:
		t.Unjudged++
	case isChanged:
		t.Changed++
	default:
		t.Unchanged++
	}
}

func (t *tally) addProblem(p problem) {
	if t.problems[p] == 0 && len(t.problems) >= maxKinds {
		p.why = "There is no answer, for other reasons."
	}
	t.problems[p]++
}

func (t *tally) addAssumptions(all []string) {
	slices.Sort(all)
	for _, assumption := range slices.Compact(all) {
		t.assumptions[assumption]++
	}
}

// classOf takes a host that no service has for a 5xx, because Fastly answers it with an error.
func classOf(status int) int {
	if status == notServed {
		return 5
	}
	// A status above 599 is one that VCL meant to replace.
	return min(status/100, 5)
}

func (t *tally) addChange(address string, causes []string, found finding, example func() report.RequestExample) {
	key := groupKey{address: address, causes: strings.Join(causes, "\n"), before: statusOf(found.before), after: statusOf(found.after)}
	if class := classOf(key.after); class >= 4 && (key.before == notServed || classOf(key.before) != class) {
		t.failures[failure{map[int]report.DangerType{4: report.New4xx, 5: report.New5xx}[class], address, key.after}]++
	} else if class < 4 && harm.IsRefusal(key.before) {
		t.failures[failure{report.WiderAccess, address, key.after}]++
	}
	// The old status tells groups apart only if it changes to another.
	switch key.after {
	case key.before:
		key.before, key.after = anyStatus, anyStatus
	case notServed:
		key.before = anyStatus
	}
	for _, d := range found.differences {
		if !strings.HasSuffix(key.fields, " "+d.field) {
			key.fields += " " + d.field
		}
	}
	if t.groups[key] == nil && len(t.groups) >= maxKinds {
		causes, key.causes, key.fields = []string{"other blocks"}, "", ""
	}
	group := t.groups[key]
	if group == nil {
		group = &report.RequestGroup{Address: address, Causes: causes}
		t.groups[key] = group
	}
	// A log has the same URL many times over. Looking for others costs a run each, so it stops after a while.
	if group.Count++; len(group.Examples) < maxExamples && group.Count <= 10*maxExamples {
		next := example()
		if !slices.ContainsFunc(group.Examples, func(e report.RequestExample) bool { return e.Method == next.Method && e.URL == next.URL }) {
			group.Examples = append(group.Examples, next)
		}
	}
}

const method = "Each request met an empty cache, and was sent again if its response was stored. Backends gave an empty 200, unless the request said otherwise."

func (t *tally) finish(notes []string) (report.Visitors, []report.Danger) {
	result := t.Visitors
	result.Groups, result.Notes = []report.RequestGroup{}, append([]string{method}, notes...)
	severity := func(key groupKey) int {
		if key.before == key.after {
			return 0
		}
		return classOf(key.after)
	}
	for _, key := range slices.SortedFunc(maps.Keys(t.groups), func(a, b groupKey) int {
		return cmp.Or(severity(b)-severity(a), t.groups[b].Count-t.groups[a].Count, cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)))
	}) {
		result.Groups = append(result.Groups, *t.groups[key])
	}
	problems, unjudged := map[string]int{}, map[string]int{}
	for p, count := range t.problems {
		if problems[p.address+": "+p.why] += count; !p.keepsStatus {
			unjudged[p.address] += count
		}
	}
	result.Problems, result.Assumptions = byCount(problems), byCount(t.assumptions)

	var dangers []report.Danger
	for f, count := range t.failures {
		message := fmt.Sprintf("The status is now %d for %s.", f.status, words.Count(count, "request"))
		if f.danger == report.WiderAccess {
			message = fmt.Sprintf("The status is now %d for %s that the service refused.", f.status, words.Count(count, "request"))
		} else if f.status == notServed {
			message = fmt.Sprintf("No service has the host of %s any more.", words.Count(count, "request"))
		}
		dangers = append(dangers, report.Danger{Type: f.danger, Address: f.address, Message: message})
	}
	for address, count := range unjudged {
		for _, danger := range []report.DangerType{report.New5xx, report.New4xx} {
			dangers = append(dangers, report.Danger{Type: danger, Address: address, Message: fmt.Sprintf("%s could not be judged, and so may get one.", words.Count(count, "request"))})
		}
	}
	slices.SortFunc(dangers, func(a, b report.Danger) int {
		return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(b.Message, a.Message))
	})
	return result, dangers
}

func byCount(counts map[string]int) []report.Counted {
	all := []report.Counted{}
	for message, count := range counts {
		all = append(all, report.Counted{Message: message, Count: count})
	}
	slices.SortFunc(all, func(a, b report.Counted) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Message, b.Message)) })
	return all
}
