package service

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// Patterns name the objects that belong to someone else, each as kind/name, with * for any text.
type Patterns []string

// CheckPattern says what is wrong with one of Patterns.
func CheckPattern(pattern string) error {
	_, name, _ := strings.Cut(pattern, "/")
	if name == "" {
		return errors.New(`is not of the form kind/name, such as "snippet/ngwaf_*"`)
	}
	if len(Patterns{pattern}.compile()) == 0 {
		return errors.New(`starts with no kind of named block: use a block's own name, as in "dictionary/Edge_Security"`)
	}
	return nil
}

// matcher holds the patterns for each path, so that "snippet/" covers dynamic snippets too.
type matcher map[string][]*regexp.Regexp

func (patterns Patterns) compile() matcher {
	glob := func(text string) *regexp.Regexp {
		return regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(text), `\*`, `.*`) + `$`)
	}
	compiled := matcher{}
	for _, pattern := range patterns {
		kindPart, name, _ := strings.Cut(pattern, "/")
		kinds := glob(kindPart)
		for _, kind := range catalog.For(catalog.AnyType) {
			if kind.HasNames() && kinds.MatchString(kind.Name) {
				compiled[kind.Path] = append(compiled[kind.Path], glob(kind.Key(catalog.Object{catalog.NameField: {Text: name}})))
			}
		}
	}
	return compiled
}

func (m matcher) matches(kind *catalog.Kind, name string) bool {
	return slices.ContainsFunc(m[kind.Path], func(pattern *regexp.Regexp) bool {
		return pattern.MatchString(kind.Key(catalog.Object{catalog.NameField: {Text: name}}))
	})
}

// scope is the part of a version that a resource answers for.
type scope struct {
	of      catalog.Kinds
	kinds   map[string]bool
	ignored matcher
}

// scope has the kinds that the state owns, and those of which any of others has a block.
func (s State) scope(others ...Blocks) scope {
	in := scope{of: s.kinds(), kinds: map[string]bool{}, ignored: s.Ignore.compile()}
	for _, kind := range in.of {
		present := slices.ContainsFunc(append(others, s.Blocks), func(blocks Blocks) bool { return len(blocks[kind.Name]) > 0 })
		if s.Managed && !kind.Versionless && (present || kind.Shape == catalog.TopLevel || kind.HasNames() && s.OwnsAll) {
			in.kinds[storedAs(kind)] = true
		}
	}
	return in
}

func (in scope) has(kind *catalog.Kind, object catalog.Object) bool {
	if owner, name, isInline := catalog.InlineOwner(object.Name()); isInline && kind.Name == catalog.Condition {
		ownerKind := in.of.Get(owner)
		return ownerKind != nil && in.kinds[owner] && !in.ignored.matches(ownerKind, name)
	}
	return in.kinds[kind.Name] && (!identified(kind, object) || !in.ignored.matches(kind, object.Name()))
}

// filter keeps what is in scope of content.
func (in scope) filter(content Blocks) Blocks {
	kept := Blocks{}
	for _, kind := range in.of {
		for _, object := range content[kind.Name] {
			if in.has(kind, object) {
				kept[kind.Name] = append(kept[kind.Name], object)
			}
		}
	}
	return kept
}
