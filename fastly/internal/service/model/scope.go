package model

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// Patterns are the elements of ignore_objects. Each has the form kind/name, with * for any text.
type Patterns []string

// FirewallObjects matches what the older form of Fastly's Next-Gen WAF adds to a service, and then keeps up to date itself.
var FirewallObjects = Patterns{"dictionary/Edge_Security", "snippet/ngwaf_config_*"}

// CheckPattern says what is wrong with one element of ignore_objects.
func CheckPattern(pattern string) error {
	_, name, _ := strings.Cut(pattern, "/")
	if name == "" {
		return errors.New(`is not of the form kind/name, such as "snippet/ngwaf_*"`)
	}
	if len(Patterns{pattern}.Compile()) == 0 {
		return errors.New(`does not start with the type of a block that has a name: use one as in "dictionary/Edge_Security"`)
	}
	return nil
}

// matcher holds compiled patterns by API path rather than by kind, so that "snippet/" covers dynamic snippets too.
type matcher map[string][]*regexp.Regexp

// globs has each compiled pattern by its text, because the plan of one service asks for it about a hundred times.
var globs sync.Map

func glob(text string) *regexp.Regexp {
	compiled, found := globs.Load(text)
	if !found {
		compiled = regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(text), `\*`, `.*`) + `$`)
		globs.Store(text, compiled)
	}
	return compiled.(*regexp.Regexp)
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

// Compile returns the patterns in the form that matches objects.
func (patterns Patterns) Compile() matcher {
	compiled := matcher{}
	for kind, name := range patterns.eachName {
		compiled[kind.Path] = append(compiled[kind.Path], glob(kind.Key(catalog.Object{catalog.NameField: {Text: name}})))
	}
	return compiled
}

// NamesOf returns the name parts of the patterns that apply to a kind.
func (patterns Patterns) NamesOf(kind *catalog.Kind) (names []string) {
	for matched, name := range patterns.eachName {
		if matched.Path == kind.Path {
			names = append(names, name)
		}
	}
	return names
}

func (m matcher) Matches(kind *catalog.Kind, name string) bool {
	return slices.ContainsFunc(m[kind.Path], func(pattern *regexp.Regexp) bool {
		return pattern.MatchString(kind.Key(catalog.Object{catalog.NameField: {Text: name}}))
	})
}

func (m matcher) MatchesAny(kinds catalog.Kinds, blocks Blocks) bool {
	for kind, object := range blocks.Each(kinds) {
		if m.Matches(kind, object.Name()) {
			return true
		}
	}
	return false
}

// Scope is the part of a version that a resource owns: some kinds, less the objects that ignore_objects matches.
type Scope struct {
	AllKinds   catalog.Kinds
	OwnedKinds map[string]bool
	Ignored    matcher
}

// Scope returns what the state owns. A kind that has a block in one of the other sets of blocks is owned too, so that removing its last block deletes the object.
func (s State) Scope(others ...Blocks) Scope {
	owned := Scope{AllKinds: s.Kinds(), OwnedKinds: map[string]bool{}, Ignored: s.Ignore.Compile()}
	if !s.ManagesVersions {
		return owned
	}
	for _, kind := range owned.AllKinds {
		hasBlock := slices.ContainsFunc(append(others, s.Blocks), func(blocks Blocks) bool { return len(blocks[kind.Name]) > 0 })
		if !kind.Versionless && (hasBlock || s.ownsWithoutBlock(kind)) {
			owned.OwnedKinds[StoredAs(kind)] = true
		}
	}
	return owned
}

// ownsWithoutBlock returns true for the service's settings, and on fastly_service of every kind with names.
func (s State) ownsWithoutBlock(kind *catalog.Kind) bool {
	return kind.Shape == catalog.TopLevel || kind.HasNames() && s.OwnsAllKinds
}

// Has says whether an object is owned. An inline condition is owned when the object that it belongs to is.
func (owned Scope) Has(kind *catalog.Kind, object catalog.Object) bool {
	if owner, name, isInline := catalog.InlineOwner(object.Name()); isInline && kind.Name == catalog.Condition {
		ownerKind := owned.AllKinds.Get(owner)
		return ownerKind != nil && owned.OwnedKinds[owner] && !owned.Ignored.Matches(ownerKind, name)
	}
	return owned.OwnedKinds[kind.Name] && (!HasKnownName(kind, object) || !owned.Ignored.Matches(kind, object.Name()))
}

// Filter returns the owned objects.
func (owned Scope) Filter(content Blocks) Blocks {
	kept := Blocks{}
	for kind, object := range content.Each(owned.AllKinds) {
		if owned.Has(kind, object) {
			kept[kind.Name] = append(kept[kind.Name], object)
		}
	}
	return kept
}

// HasToRead returns true for the owned kinds and for two more: owned blocks may have inline conditions, and directors that
// someone else owns may have our backends.
func (owned Scope) HasToRead(kind *catalog.Kind) bool {
	return owned.OwnedKinds[kind.Name] || kind.Name == catalog.Condition || kind.Name == catalog.Director
}
