package vcl

import (
	"maps"
	"slices"
	"strings"
)

// name checks a name that is read, and returns its type.
func (w *walker) name(e *expression, expected valueType) valueType {
	if _, isLocal := w.locals[e.text]; isLocal || strings.HasPrefix(e.text, "var.") {
		return w.local(e.text, e.offset)
	}
	if known, wildcard := lookUpVariable(e.text); known != nil {
		if known.read == 0 {
			w.flag(severityOf(known.unproven), e.offset, e.text+" cannot be read", say("it can only be set"))
		} else {
			w.require(known.read, known.unproven, e.offset, e.text, " cannot be read")
		}
		w.checkNameInVariable(e, wildcard)
		return known.valueType
	}
	switch {
	case w.isDeclared(backendName, e.text) && (expected != aclType || !w.isDeclared(aclName, e.text)):
		return backendType
	case w.isDeclared(aclName, e.text):
		return aclType
	case w.isDeclared(tableName, e.text):
	case strings.Contains(e.text, ".") && !strings.HasPrefix(e.text, "F_") && (expected != backendType || w.bareBackend(e.text) == ""):
		w.unknownVariable(e.text, e.offset)
	case expected == aclType:
		w.missingName(aclName, e.text, e.offset)
	case expected == backendType || strings.HasPrefix(e.text, "F_"):
		w.missingName(backendName, e.text, e.offset)
	default:
		w.bareWord(e, expected)
	}
	return ""
}

var kindsInVariables = map[string]*nameKind{"backend": backendName, "director": backendName, "ratecounter": rateCounterName}

// checkNameInVariable checks the declared name in a variable such as backend.F_origin.healthy.
func (w *walker) checkNameInVariable(e *expression, name string) {
	prefix, _, _ := strings.Cut(e.text, ".")
	if kind := kindsInVariables[prefix]; kind != nil && name != "" && !w.isDeclared(kind, name) {
		w.missingName(kind, name, e.offset+int32(len(prefix))+1)
	}
}

// bareWord reports a word that nothing declares. Where a string belongs, no declaration that we cannot see would be likely to help.
func (w *walker) bareWord(e *expression, expected valueType) {
	if w.unit.isMisquoted || expected != stringType && max(w.codeCompleteness(), w.Backends.Completeness, w.ACLs.Completeness) == Open {
		return
	}
	// Where the type is not known, the word may be a server pool or an ACL that someone made at Fastly.
	severity := severityOf(w.unseenDeclarations || expected == "" && max(w.Backends.Completeness, w.ACLs.Completeness) != Complete)
	w.textWithoutQuotes(severity, e.text, e.offset)
}

var wordsForOperators = map[string]string{"and": "&&", "or": "||", "not": "!"}

// textWithoutQuotes never names the word, because text that lacks its quotes may be a secret.
func (w *walker) textWithoutQuotes(severity Severity, word string, offset int32) {
	hint := "put text in quotes"
	if _, isLocal := w.locals["var."+word]; isLocal {
		hint = "did you mean var." + word + "?"
	} else if w.unit.isHeaderRule {
		hint = headerQuotesHint
	} else if operator := wordsForOperators[strings.ToLower(word)]; operator != "" {
		hint = "if it is an operator, write " + operator
	}
	w.flag(severity, offset, "this word is not a variable", say(hint))
}

func (w *walker) local(name string, offset int32) valueType {
	if declaredType, declared := w.locals[name]; declared || w.unseenLocals || strings.HasPrefix(name, "var.fastly_") {
		return declaredType
	}
	// The locals are copied now, because more are declared before the hint is shown. That is slow, so only the first findings get it.
	var above []string
	severity := severityOf(w.Code == ProbablyComplete)
	if len(w.routine.problems) < MaxFindings {
		above = slices.Collect(maps.Keys(w.locals))
	}
	if slices.ContainsFunc(above, func(other string) bool { return strings.EqualFold(other, name) }) {
		severity = Warning
	}
	w.flag(severity, offset, name+" is not declared above its use", func() string {
		return didYouMean(name, above, "add declare local "+name+" and its type")
	})
	return ""
}

// unknownVariable is only sure of a name that is one edit from a listed one. Fastly has variables that it does not publish,
// but real names are hardly ever that close, except for those with digits and those under time and math.
func (w *walker) unknownVariable(name string, offset int32) {
	if len(w.routine.problems) >= maxProblems {
		return
	}
	object, header, isHeader := strings.Cut(name, ".http.")
	listed, suffix := name, ""
	if isHeader {
		listed, suffix = object+".http.*", header
	}
	intended := ""
	for known := range variables() {
		if isOneEditApart(listed, known) && (intended == "" || known < intended) {
			intended = known
		}
	}
	certain := intended != "" && !strings.ContainsAny(listed+intended, "0123456789") && !strings.HasPrefix(name, "time.") && !strings.HasPrefix(name, "math.")
	if intended == "" && strings.Contains(name, ".") && varnishHint(name) == "" && !hasKnownPrefix(name) {
		w.textWithoutQuotes(Warning, name, offset)
		return
	}
	w.flag(severityOf(!certain && strings.Contains(name, ".")), offset, name+" is not a known variable", func() string {
		switch hint := varnishHint(name); {
		case hint != "":
			return hint
		case intended != "":
			return "did you mean " + strings.Replace(intended, "*", suffix, 1) + "?"
		case !strings.Contains(name, "."):
			return "a local starts with var., and a header with req.http. or the like"
		}
		var candidates []string
		for known := range variables() {
			candidates = append(candidates, strings.Replace(known, ".http.*", ".http"+name[strings.LastIndexByte(name, '.'):], 1))
		}
		return didYouMean(name, candidates, "check its spelling. Fastly may also have a variable that this provider does not know")
	})
}

// hasKnownPrefix returns true if a name's first part is that of a listed variable, or one edit from it.
func hasKnownPrefix(name string) bool {
	prefix, _, _ := strings.Cut(name, ".")
	for known := range variables() {
		if knownPrefix, _, _ := strings.Cut(known, "."); strings.EqualFold(prefix, knownPrefix) || isOneEditApart(prefix, knownPrefix) {
			return true
		}
	}
	return false
}

// isOneEditApart returns true if one character is added, dropped or changed, or two neighbours are swapped.
func isOneEditApart(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(b)-len(a) > 1 || strings.EqualFold(a, b) {
		return false
	}
	i := 0
	for i < len(a) && a[i] == b[i] {
		i++
	}
	if len(a) < len(b) {
		return a[i:] == b[i+1:]
	}
	return a[i+1:] == b[i+1:] || i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
}

// counterpart returns the variable of another object that a subroutine does have, such as resp.status for beresp.status.
func counterpart(name string, in scope) string {
	object, rest, _ := strings.Cut(name, ".")
	candidates := map[string][]string{"bereq": {"req"}, "beresp": {"resp", "obj"}, "resp": {"beresp", "obj"}, "obj": {"resp", "beresp"}}[object]
	for _, other := range candidates {
		if known, _ := lookUpVariable(other + "." + rest); known != nil && known.read&in == in {
			return other + "." + rest
		}
	}
	return ""
}
