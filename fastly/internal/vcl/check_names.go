package vcl

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/words"
)

// nameKind is a kind of declared name.
type nameKind struct {
	noun string
	// keywords declare it in VCL, and block declares it in the configuration.
	keywords []string
	block    string
	// builtIn matches the names that Fastly or one of its products declares.
	builtIn *regexp.Regexp
}

var (
	backendName     = &nameKind{"backend", []string{"backend", "director"}, "backend", regexp.MustCompile(`^(ssl_shield_|shield_|autodirector_|F_sigsci_waf$)`)}
	tableName       = &nameKind{"table", []string{"table"}, "dictionary", regexp.MustCompile(`^(rl_|enabled_products$|Edge_Security$)`)}
	aclName         = &nameKind{"ACL", []string{"acl"}, "acl", regexp.MustCompile(`^rl_`)}
	subroutineName  = &nameKind{"subroutine", []string{"sub"}, "", regexp.MustCompile(`^(rl_|edge_security$)`)}
	rateCounterName = &nameKind{"rate counter", []string{"ratecounter"}, "", regexp.MustCompile(`^rl_`)}
	penaltyBoxName  = &nameKind{"penalty box", []string{"penaltybox"}, "", regexp.MustCompile(`^rl_`)}
)

// nameIndex has the names of one kind of block as VCL spells them.
type nameIndex struct {
	*Names
	prefix string
	exact  map[string]bool
	// loose and removed are by the name without case and punctuation, because it is not known how Fastly spells every character.
	loose, removed map[string]string
	ignored        []*regexp.Regexp
}

// mangle replaces each character other than a letter, a digit or _ with _.
func mangle(name string) string {
	return strings.Map(func(r rune) rune {
		if r > 127 || !isWord(byte(r)) {
			return '_'
		}
		return r
	}, name)
}

func loosely(name string) string { return strings.ToLower(strings.ReplaceAll(mangle(name), "_", "")) }

func (p *program) index(names *Names, prefix string) *nameIndex {
	if p.names[names] != nil {
		return p.names[names]
	}
	index := &nameIndex{Names: names, prefix: prefix, exact: map[string]bool{}, loose: map[string]string{}, removed: map[string]string{}}
	for _, name := range names.Declared {
		index.exact[prefix+mangle(name)], index.loose[loosely(prefix+name)] = true, prefix+mangle(name)
	}
	for _, name := range names.Removed {
		index.removed[loosely(prefix+name)] = name
	}
	for _, pattern := range names.Ignored {
		parts := strings.Split(prefix+pattern, "*")
		for i := range parts {
			parts[i] = loosely(parts[i])
		}
		index.ignored = append(index.ignored, regexp.MustCompile("^"+strings.Join(parts, ".*")+"$"))
	}
	p.names[names] = index
	return index
}

func (n *nameIndex) isIgnored(name string) bool {
	return slices.ContainsFunc(n.ignored, func(pattern *regexp.Regexp) bool { return pattern.MatchString(loosely(name)) })
}

// indexFor returns the blocks that declare what a keyword of VCL does, or nil if there are none.
func (p *program) indexFor(keyword string) *nameIndex {
	switch keyword {
	case "backend":
		return p.index(&p.Backends, "F_")
	case "director":
		return p.index(&p.Directors, "")
	case "table":
		return p.index(&p.Dictionaries, "")
	case "acl":
		return p.index(&p.ACLs, "")
	}
	return nil
}

func (p *program) isDeclaredByService(keyword, name string) bool {
	index := p.indexFor(keyword)
	return index != nil && index.exact[name]
}

func (p *program) isDeclared(kind *nameKind, name string) bool {
	return slices.ContainsFunc(kind.keywords, func(keyword string) bool {
		return p.declared[keyword][name] != nil || p.isDeclaredByService(keyword, name)
	})
}

// codeCompleteness says whether VCL that we cannot see may declare a name.
func (p *program) codeCompleteness() Completeness {
	if p.unseenDeclarations {
		return Open
	}
	return p.Code
}

// bareBackend returns the name in VCL of the backend block that has this name without F_, or "".
func (p *program) bareBackend(name string) string {
	return p.indexFor("backend").loose[loosely("F_"+name)]
}

// missing says how to report a name that nothing declares. It returns no cause if there is nothing to report.
func (p *program) missing(kind *nameKind, name string) (severity Severity, cause string, hint func() string) {
	if kind.builtIn.MatchString(name) {
		return "", "", nil
	}
	// Blocks are the usual way to declare the kinds that have them, so VCL made at Fastly is no reason to doubt those.
	completeness, removed := p.codeCompleteness(), ""
	if kind.block != "" && completeness == ProbablyComplete {
		completeness = Complete
	}
	cause = fmt.Sprintf("the %s %s is not declared", kind.noun, name)
	for _, keyword := range kind.keywords {
		index := p.indexFor(keyword)
		switch {
		case index == nil || keyword == "director" && strings.HasPrefix(name, "F_"):
			continue
		case index.isIgnored(name):
			return "", "", nil
		case index.loose[loosely(name)] != "":
			return Warning, cause, say("did you mean " + index.loose[loosely(name)] + "?")
		}
		completeness, removed = max(completeness, index.Completeness), cmp.Or(removed, index.removed[loosely(name)])
	}
	if kind == backendName && !strings.HasPrefix(name, "F_") {
		if bare := p.bareBackend(name); bare != "" {
			return severityOf(p.unseenDeclarations), cause, say("VCL names that backend " + bare)
		}
		// It may be a server pool, which exists only in the API.
		completeness = max(completeness, ProbablyComplete)
	}
	if completeness == Open && removed == "" {
		return "", "", nil
	}
	return severityOf(completeness != Complete), cause, func() string { return p.hintFor(kind, name, removed) }
}

func (p *program) hintFor(kind *nameKind, name, removed string) string {
	var candidates []string
	for _, keyword := range kind.keywords {
		candidates = slices.AppendSeq(candidates, maps.Keys(p.declared[keyword]))
		if index := p.indexFor(keyword); index != nil {
			candidates = slices.AppendSeq(candidates, maps.Keys(index.exact))
		}
	}
	switch {
	case removed != "":
		hint := fmt.Sprintf("this plan removes or renames the block %q, so change the VCL too, or keep the block", removed)
		// The name may have been changed to anything, so even a distant one is worth giving.
		if best := words.Nearest(name, candidates); best != "" {
			hint += ". The nearest name is " + best
		}
		return hint
	case kind.block != "":
		return didYouMean(name, candidates, "add its "+kind.block+" block, or list it in ignore_objects if it is managed elsewhere")
	}
	return didYouMean(name, candidates, "declare it")
}

func (w *walker) missingName(kind *nameKind, name string, offset int32) {
	if len(w.routine.problems) >= maxProblems {
		return
	}
	if severity, cause, hint := w.missing(kind, name); cause != "" {
		w.flag(severity, offset, cause, hint)
	}
}

// checkReferences checks the bare names in tables and directors.
func (p *program) checkReferences() {
	for _, d := range p.references {
		kind := map[valueType]*nameKind{backendType: backendName, aclType: aclName, "": backendName}[d.valueType]
		for _, reference := range d.references {
			if kind == nil || p.isDeclared(kind, reference.text) {
				continue
			}
			if severity, cause, hint := p.missing(kind, reference.text); cause != "" {
				// The properties of a director are not all known.
				p.report(d.unit, severityOf(severity == Warning || d.keyword == "director"), reference.offset, cause, hint)
			}
		}
	}
}

// didYouMean suggests the nearest candidate if it is near enough to be a slip, and otherwise gives the other way out.
func didYouMean(name string, candidates []string, otherwise string) string {
	if best := words.Nearest(name, candidates); best != "" && words.Distance(name, best) <= max(2, len(name)/2) {
		return "did you mean " + best + "? If not, " + otherwise
	}
	return otherwise
}
