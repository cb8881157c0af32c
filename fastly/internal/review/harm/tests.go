package harm

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// answer is ordered, so that the answer to several questions together is the least of theirs.
type answer int

const (
	no answer = iota
	// maybe depends on a value that is not known until apply, and possibly on an old one for which state has a placeholder.
	maybe
	possibly
	yes
)

func answerOf(isSo, mayBeSo bool) answer {
	switch {
	case isSo:
		return yes
	case mayBeSo:
		return maybe
	}
	return no
}

// Test says whether a change is the dangerous one. All but Created and Destroyed are about an object that exists on both sides.
type Test func(argument string, before, after Object) answer

// comparing never gives a placeholder to compare. An old value that is not known counts as the harmful case.
func comparing(compare func(old []string, next Values) answer) Test {
	return func(argument string, before, after Object) answer {
		if before == nil || after == nil {
			return no
		}
		old := before(argument)
		if old.hasPlaceholder() {
			return possibly
		}
		return compare(old.Texts, after(argument))
	}
}

// endingIn limits a test to some new values, so that any other is harmless whatever the old one was.
func (t Test) endingIn(isHarmful func(next Values) answer) Test {
	return func(argument string, before, after Object) answer {
		met := t(argument, before, after)
		if met == no {
			return no
		}
		return min(met, isHarmful(after(argument)))
	}
}

// These are the tests that need no parameter.
var (
	Created   Test = func(_ string, before, after Object) answer { return answerOf(before == nil && after != nil, false) }
	Destroyed Test = func(_ string, before, after Object) answer { return answerOf(before != nil && after == nil, false) }

	// Changes is met by any other value, or by the same values in another order.
	Changes = comparing(func(old []string, next Values) answer {
		return answerOf(!next.Unknown && !slices.Equal(old, next.Texts), next.Unknown)
	})
	// Gains is met by a value that the argument did not hold.
	Gains = comparing(func(old []string, next Values) answer {
		return answerOf(len(Without(next.Texts, old)) > 0, next.Unknown)
	})
	// Loses is met when the argument no longer holds a value.
	Loses = comparing(func(old []string, next Values) answer {
		lost := len(Without(old, next.Texts)) > 0
		return answerOf(lost && !next.Unknown, lost)
	})
	// Empties is met when the argument had a value and has none.
	Empties = Loses.endingIn(func(next Values) answer { return answerOf(len(next.Texts) == 0, false) })
	// TurnsOff and TurnsOn are for a boolean.
	TurnsOff = Leaves("true")
	TurnsOn  = Becomes("true")
	// Rises and Falls are for a number.
	Rises = comparingNumbers(func(old, next float64) bool { return next > old })
	Falls = comparingNumbers(func(old, next float64) bool { return next < old })
)

func comparingNumbers(isWorse func(old, next float64) bool) Test {
	return comparing(func(old []string, next Values) answer {
		was, wasErr := strconv.ParseFloat(first(old), 64)
		is, isErr := strconv.ParseFloat(first(next.Texts), 64)
		return answerOf(wasErr == nil && isErr == nil && isWorse(was, is), wasErr == nil && next.Unknown)
	})
}

// Weakens is met by a move to a later value in an order that starts with the safest. "" stands for no value, and one that is not listed comes last.
func Weakens(order ...string) Test {
	rank := func(texts []string) int { return slices.Index(append(slices.Clip(order), first(texts)), first(texts)) }
	return comparing(func(old []string, next Values) answer {
		return answerOf(!next.Unknown && rank(next.Texts) > rank(old), next.Unknown && rank(old) < len(order)-1)
	}).endingIn(func(next Values) answer { return answerOf(!next.Unknown && rank(next.Texts) > 0, next.Unknown) })
}

// Becomes is met when the argument starts to hold one of the values, and held none of them.
func Becomes(values ...string) Test {
	heldNone := comparing(func(old []string, _ Values) answer { return answerOf(!holdsAny(old, values), false) })
	return heldNone.endingIn(func(next Values) answer { return answerOf(holdsAny(next.Texts, values), next.Unknown) })
}

// Leaves is met when the argument held one of the values, and holds none of them.
func Leaves(values ...string) Test {
	heldOne := comparing(func(old []string, _ Values) answer { return answerOf(holdsAny(old, values), false) })
	return heldOne.endingIn(func(next Values) answer {
		holdsNone := !holdsAny(next.Texts, values)
		return answerOf(holdsNone && !next.Unknown, holdsNone)
	})
}

func holdsAny(texts, values []string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return slices.Contains(values, text) })
}

func first(texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	return texts[0]
}

// Without returns the texts that are not among the others.
func Without(texts, others []string) []string {
	isOther := make(map[string]bool, len(others))
	for _, text := range others {
		isOther[text] = true
	}
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return isOther[text] })
}

// These tests are for an argument that limits something, and does not limit it if it is empty.
var (
	// widens is for a list of what is allowed. It is not met if there was none, which is also how an import may leave it.
	widens = comparing(func(old []string, next Values) answer {
		return min(answerOf(len(old) > 0, false), answerOf(len(Without(next.Texts, old)) > 0 || len(next.Texts) == 0 && !next.Unknown, next.Unknown))
	})
	// narrows is for a list of what is watched.
	narrows = comparing(func(old []string, next Values) answer {
		fewer := len(next.Texts) > 0 && (len(old) == 0 || len(Without(old, next.Texts)) > 0)
		return answerOf(fewer && !next.Unknown, next.Unknown)
	})
	// endsSooner and endsLater are for a time.
	endsSooner = comparing(func(old []string, next Values) answer {
		return answerOf(end(next.Texts).Before(end(old)), next.Unknown)
	})
	endsLater = comparing(func(old []string, next Values) answer {
		return answerOf(!next.Unknown && end(next.Texts).After(end(old)), next.Unknown && len(old) > 0)
	})
)

func end(texts []string) time.Time {
	if parsed, err := time.Parse(time.RFC3339, first(texts)); err == nil {
		return parsed
	}
	return time.Date(9999, time.December, 31, 0, 0, 0, 0, time.UTC)
}

// startsToMatch is met by an object that matches, and was new or did not match before.
func startsToMatch(match Match) Test {
	return func(_ string, before, after Object) answer {
		return min(answerOf(match.metBy(before) != yes, false), match.metBy(after))
	}
}

// stopsFailing is for an HTTP status. Any error keeps a request out, so a move from one to another does not meet it.
var stopsFailing = comparing(func(_ []string, next Values) answer {
	status, _ := strconv.Atoi(first(next.Texts))
	return answerOf(!next.Unknown && status < 400, next.Unknown)
})

// acceptsAnotherName is for the name that an origin's certificate must have. The origin's own address is the one name that is
// known to be right, so a move to another origin does not meet it.
var acceptsAnotherName Test = func(argument string, before, after Object) answer {
	if before == nil || after == nil {
		return no
	}
	next := after(argument)
	is := func(other Values) bool { return strings.EqualFold(first(next.Texts), first(other.Texts)) }
	isRight := is(before(argument)) || len(next.Texts) > 0 && is(after("address"))
	return answerOf(!next.Unknown && !isRight, next.Unknown)
}

// transportSecurity matches a VCL string with a value of Strict-Transport-Security.
var transportSecurity = regexp.MustCompile(`^"max-age=(\d+)((?:;[a-z]*)*)"$`)

// weakensHeader is for the source of a security header. Only values of Strict-Transport-Security have an order, so any other edit meets it.
var weakensHeader = comparing(func(old []string, next Values) answer {
	parse := func(texts []string) (age int, directives []string, ok bool) {
		parts := transportSecurity.FindStringSubmatch(strings.ToLower(strings.ReplaceAll(first(texts), " ", "")))
		if parts == nil {
			return 0, nil, false
		}
		age, err := strconv.Atoi(parts[1])
		return age, strings.Split(parts[2], ";"), err == nil
	}
	oldAge, had, wasRead := parse(old)
	age, has, isRead := parse(next.Texts)
	isAsStrict := wasRead && isRead && age >= oldAge && len(Without(had, has)) == 0
	return answerOf(!next.Unknown && !isAsStrict && !slices.Equal(old, next.Texts), next.Unknown)
})

// losesWorkspaces and gainsWorkspaces are for applies_to, in which * stands for all.
var (
	losesWorkspaces Test = func(argument string, before, after Object) answer {
		return min(Loses(argument, before, after), answerOf(after != nil && !slices.Contains(after(argument).Texts, "*"), false))
	}
	gainsWorkspaces Test = func(argument string, before, after Object) answer {
		return min(Gains(argument, before, after), answerOf(before != nil && !slices.Contains(before(argument).Texts, "*"), false))
	}
)
