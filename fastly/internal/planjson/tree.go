package planjson

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/hashicorp/go-cty/cty"
)

// node is a decoded value, or a tree of marks. It has no maps, which cost several times as much to build as to read the JSON.
type node struct {
	// name is set for a member of an object.
	name string
	// text is a string, or a number as it is written.
	text string
	// parts are the elements of a list, or the members of an object in the order of their names.
	parts []node
	kind  kind
	// within has the kinds of all that is nested in the node.
	within kind
}

// kind is what a node is. Each is one bit, so that several make a set.
type kind uint8

const null kind = 0

const (
	unknown kind = 1 << iota
	text
	number
	isTrue
	isFalse
	list
	object
)

// is takes a nil node for null, as all that reads a tree does.
func (n *node) is(kinds kind) bool { return n != nil && n.kind&kinds != 0 }

// has reports whether the node, or anything in it, is of one of the kinds.
func (n *node) has(kinds kind) bool { return n != nil && (n.kind|n.within)&kinds != 0 }

func (n *node) partsIf(wanted kind) []node {
	if !n.is(wanted) {
		return nil
	}
	return n.parts
}

func (n *node) member(name string) *node {
	members := n.partsIf(object)
	// This is the most frequent call of a summary, and slices.BinarySearchFunc would copy each node that it compares.
	for low, high := 0, len(members); low < high; {
		switch middle := (low + high) / 2; strings.Compare(members[middle].name, name) {
		case 0:
			return &members[middle]
		case -1:
			low = middle + 1
		default:
			high = middle
		}
	}
	return nil
}

// number reads one that is out of range as infinite.
func (n *node) number() float64 {
	parsed, _ := strconv.ParseFloat(n.text, 64)
	return parsed
}

func (n *node) equal(other *node) bool {
	sameText := n.text == other.text || n.kind == number && math.Float64bits(n.number()) == math.Float64bits(other.number())
	if n.kind != other.kind || len(n.parts) != len(other.parts) || !sameText {
		return false
	}
	for i := range n.parts {
		if n.parts[i].name != other.parts[i].name || !n.parts[i].equal(&other.parts[i]) {
			return false
		}
	}
	return true
}

// collection makes a list or an object, and may reorder the parts. Of members that have the same name, the last one counts.
func collection(of kind, parts []node) node {
	made, isSorted := node{kind: of}, true
	for i := 1; of == object && isSorted && i < len(parts); i++ {
		isSorted = parts[i-1].name < parts[i].name
	}
	if !isSorted {
		slices.Reverse(parts)
		slices.SortStableFunc(parts, func(a, b node) int { return strings.Compare(a.name, b.name) })
		parts = slices.CompactFunc(parts, func(a, b node) bool { return a.name == b.name })
	}
	for i := range parts {
		made.within |= parts[i].kind | parts[i].within
	}
	made.parts = parts
	return made
}

func (n node) named(name string) node {
	n.name = name
	return n
}

// addUnknowns takes the tree that has true in the place of what is unknown. A plan leaves such a member out of the value itself.
func (n *node) addUnknowns(marks *node) {
	switch {
	case marks.is(isTrue):
		*n = node{name: n.name, kind: unknown}
	case marks.has(isTrue) && marks.kind == n.kind:
		parts := n.parts
		var absent []node
		for i := range marks.parts {
			mark := &marks.parts[i]
			if n.kind == list && i < len(parts) {
				parts[i].addUnknowns(mark)
			} else if member := n.member(mark.name); member != nil {
				member.addUnknowns(mark)
			} else if n.kind == object && mark.kind == isTrue {
				absent = append(absent, node{name: mark.name, kind: unknown})
			}
		}
		*n = collection(n.kind, append(parts, absent...)).named(n.name)
	}
}

// nodeOf converts what a JSON decoder gives for the type any.
func nodeOf(value any) node {
	var parts []node
	switch value := value.(type) {
	case string:
		return node{kind: text, text: cty.NormalizeString(value)}
	case float64:
		return node{kind: number, text: strconv.FormatFloat(value, 'g', -1, 64)}
	case bool:
		if value {
			return node{kind: isTrue}
		}
		return node{kind: isFalse}
	case []any:
		for _, element := range value {
			parts = append(parts, nodeOf(element))
		}
		return collection(list, parts)
	case map[string]any:
		for name, member := range value {
			parts = append(parts, nodeOf(member).named(cty.NormalizeString(name)))
		}
		return collection(object, parts)
	}
	return node{}
}

// encoded is one value in the text of a document. It is valid JSON, or empty if the value is absent.
type encoded []byte

func (e encoded) decode() *node { return e.decodeMembers(nil) }

// decodeObject gives an empty object for any other value.
func (e encoded) decodeObject() *node { return new(collection(object, e.decode().partsIf(object))) }

// marks decodes a tree that says what is sensitive or unknown. Most have the shape of the whole value and mark nothing, and give nil.
func (e encoded) marks() *node {
	if !bytes.Contains(e, []byte("true")) {
		return nil
	}
	return e.decode()
}

// decodeMembers leaves out the members of the outermost object that are not wanted. With nil, all are.
func (e encoded) decodeMembers(wanted func(name string) bool) *node {
	if len(e) == 0 {
		return &node{}
	}
	r := readers.Get().(*reader)
	defer func() {
		// A reader that has met a large map would keep room for it.
		if cap(r.open) < 4096 {
			r.source = ""
			readers.Put(r)
		}
	}()
	r.source = string(e)
	r.decoder.Reset(bytes.NewBuffer(e), lenient)
	return new(r.next(wanted))
}

// reader builds nodes from valid JSON, so its decoder cannot fail.
type reader struct {
	decoder jsontext.Decoder
	// source is the decoder's input. A string that has no escapes is a part of it, and needs no memory of its own.
	source string
	// open has the parts of the lists and objects that have not ended yet, so that each gets a slice of the right size.
	open []node
}

var readers = sync.Pool{New: func() any { return new(reader) }}

func (r *reader) next(wanted func(name string) bool) node {
	switch r.decoder.PeekKind() {
	case '[':
		return r.nextCollection(list, ']', nil)
	case '{':
		return r.nextCollection(object, '}', wanted)
	}
	switch written := r.nextWritten(); written[0] {
	case '"':
		return node{kind: text, text: unquote(written)}
	case 't':
		return node{kind: isTrue}
	case 'f':
		return node{kind: isFalse}
	case 'n':
		return node{}
	default:
		return node{kind: number, text: written}
	}
}

func (r *reader) nextWritten() string {
	value, _ := r.decoder.ReadValue()
	end := int(r.decoder.InputOffset())
	return r.source[end-len(value) : end]
}

func (r *reader) nextCollection(of kind, end jsontext.Kind, wanted func(name string) bool) node {
	start := len(r.open)
	for _, _ = r.decoder.ReadToken(); r.decoder.PeekKind() != end; {
		var name string
		if of == object {
			name = unquote(r.nextWritten())
		}
		if wanted != nil && !wanted(name) {
			r.nextWritten()
			continue
		}
		part := r.next(nil).named(name)
		if len(r.open) == cap(r.open) {
			r.open = slices.Grow(r.open, len(r.open)) // For a long slice, append adds only a quarter.
		}
		r.open = append(r.open, part)
	}
	_, _ = r.decoder.ReadToken()
	parts := slices.Clone(r.open[start:])
	clear(r.open[start:])
	r.open = r.open[:start]
	return collection(of, parts)
}

// unquote also normalizes the text, as Terraform does with all that it gives a provider.
func unquote(written string) string {
	for i := range len(written) {
		if written[i] == '\\' || written[i] >= utf8.RuneSelf {
			unquoted, _ := jsontext.AppendUnquote(make([]byte, 0, len(written)), written) // It mends invalid UTF-8, and reports that.
			return cty.NormalizeString(string(unquoted))
		}
	}
	return written[1 : len(written)-1]
}
