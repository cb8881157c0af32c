package vcl

import "strings"

// unit is text that is parsed as one. It is one source, or sources joined with the code that Fastly puts around them.
type unit struct {
	text     string
	segments []segment
	// unproven is true if it is not certain that Fastly compiles the text as it stands here. Its errors are then warnings.
	unproven bool
	// isHeaderRule is true for a header rule, where the usual mistake is text without its own quotes.
	isHeaderRule bool
	// isMisquoted is true once the lexer has met a wrong quote. The words that were meant to be inside it are no further mistakes.
	isMisquoted bool
}

// segment is a part of a unit that comes from the user's text.
type segment struct {
	start, length int
	source        *Source
	sourceStart   int
}

func unitOf(source *Source) *unit { return new(unit).add(source) }

// addCode appends code that Fastly generates.
func (u *unit) addCode(code string) *unit {
	u.text += code
	return u
}

func (u *unit) add(source *Source) *unit { return u.addPart(source, 0, source.Text) }

// addPart appends text that has the length of the part of source from an offset on, and stands for it.
func (u *unit) addPart(source *Source, offset int, text string) *unit {
	u.segments = append(u.segments, segment{len(u.text), len(text), source, offset})
	return u.addCode(text)
}

// joinLines returns sources one after another, as Fastly pastes snippets.
func joinLines(sources []*Source) *unit {
	var text strings.Builder
	joined := &unit{}
	for _, source := range sources {
		joined.segments = append(joined.segments, segment{text.Len(), len(source.Text), source, 0})
		text.WriteString(source.Text)
		text.WriteByte('\n')
	}
	joined.text = text.String()
	return joined
}

// locate returns the place in the user's text. An offset in generated code goes to the end of the text before it.
func (u *unit) locate(offset int) (source *Source, sourceOffset int) {
	found := u.segments[0]
	for _, candidate := range u.segments[1:] {
		if candidate.start <= offset {
			found = candidate
		}
	}
	return found.source, found.sourceStart + min(max(offset-found.start, 0), found.length)
}

func (u *unit) isInFirstSource(offset int) bool {
	return len(u.segments) == 1 || offset < u.segments[1].start
}

func (u *unit) problem(severity Severity, offset int, cause string, hint func() string) problem {
	if u.unproven {
		severity = Warning
	}
	return problem{severity, u, offset, cause, hint}
}
