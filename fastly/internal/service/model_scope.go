package service

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// Patterns are the elements of ignore_objects. Each has the form kind/name, with * for any text.
type Patterns []string

// CheckPattern says what is wrong with one element of ignore_objects.
func CheckPattern(pattern string) error {
	_, name, _ := strings.Cut(pattern, "/")
	if name == "" {
		return errors.New(`is not of the form kind/name, such as "snippet/ngwaf_*"`)
	}
	if len(Patterns{pattern}.compile()) == 0 {
		return errors.New(`does not start with the type of a block that has a name: use one as in "dictionary/Edge_Security"`)
	}
	return nil
}

// matcher holds compiled patterns by API path rather than by kind, so that "snippet/" covers dynamic snippets too.
type matcher map[string][]*regexp.Regexp

func glob(text string) *regexp.Regexp {
	return regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(text), `\*`, `.*`) + `$`)
}

// eachName yields the name part of each pattern, once for each kind that the pattern's first part matches.
func (patterns Patterns) eachName(yield func(*catalog.Kind, string) bool) {
	for _, pattern := range patterns {
		kindPart, name, _ := strings.Cut(pattern, "/")
		kinds := glob(kindPart)
		for _, kind := range catalog.For(catalog.AnyType) {
			if kind.HasNames() && kinds.MatchString(kind.Name) && !yield(kind, name) {
				return
			}
		}
	}
}

func (patterns Patterns) compile() matcher {
	compiled := matcher{}
	for kind, name := range patterns.eachName {
		compiled[kind.Path] = append(compiled[kind.Path], glob(kind.Key(catalog.Object{catalog.NameField: {Text: name}})))
	}
	return compiled
}

// namesOf returns the name parts of the patterns that apply to a kind.
func (patterns Patterns) namesOf(kind *catalog.Kind) (names []string) {
	for matched, name := range patterns.eachName {
		if matched.Path == kind.Path {
			names = append(names, name)
		}
	}
	return names
}

func (m matcher) matches(kind *catalog.Kind, name string) bool {
	return slices.ContainsFunc(m[kind.Path], func(pattern *regexp.Regexp) bool {
		return pattern.MatchString(kind.Key(catalog.Object{catalog.NameField: {Text: name}}))
	})
}

func (m matcher) matchesAny(kinds catalog.Kinds, blocks Blocks) bool {
	for kind, object := range blocks.each(kinds) {
		if m.matches(kind, object.Name()) {
			return true
		}
	}
	return false
}

// scope is the part of a version that a resource owns: some kinds, less the objects that ignore_objects matches.
type scope struct {
	allKinds   catalog.Kinds
	ownedKinds map[string]bool
	ignored    matcher
}

// scope returns what the state owns. A kind that has a block in one of the other sets of blocks is owned too, so that removing its last block deletes the object.
func (s State) scope(others ...Blocks) scope {
	owned := scope{allKinds: s.kinds(), ownedKinds: map[string]bool{}, ignored: s.Ignore.compile()}
	if !s.ManagesVersions {
		return owned
	}
	for _, kind := range owned.allKinds {
		hasBlock := slices.ContainsFunc(append(others, s.Blocks), func(blocks Blocks) bool { return len(blocks[kind.Name]) > 0 })
		if !kind.Versionless && (hasBlock || s.ownsWithoutBlock(kind)) {
			owned.ownedKinds[storedAs(kind)] = true
		}
	}
	return owned
}

// ownsWithoutBlock returns true for the service's settings, and on fastly_service of every kind with names.
func (s State) ownsWithoutBlock(kind *catalog.Kind) bool {
	return kind.Shape == catalog.TopLevel || kind.HasNames() && s.OwnsAllKinds
}

// has says whether an object is owned. An inline condition is owned when the object that it belongs to is.
func (owned scope) has(kind *catalog.Kind, object catalog.Object) bool {
	if owner, name, isInline := catalog.InlineOwner(object.Name()); isInline && kind.Name == catalog.Condition {
		ownerKind := owned.allKinds.Get(owner)
		return ownerKind != nil && owned.ownedKinds[owner] && !owned.ignored.matches(ownerKind, name)
	}
	return owned.ownedKinds[kind.Name] && (!hasKnownName(kind, object) || !owned.ignored.matches(kind, object.Name()))
}

// filter returns the owned objects.
func (owned scope) filter(content Blocks) Blocks {
	kept := Blocks{}
	for kind, object := range content.each(owned.allKinds) {
		if owned.has(kind, object) {
			kept[kind.Name] = append(kept[kind.Name], object)
		}
	}
	return kept
}

// hasToRead returns true for the owned kinds and for two more: owned blocks may have inline conditions, and directors that
// someone else owns may have our backends.
func (owned scope) hasToRead(kind *catalog.Kind) bool {
	return owned.ownedKinds[kind.Name] || kind.Name == catalog.Condition || kind.Name == catalog.Director
}
