package report

import (
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/words"
)

var signs = map[Action]string{Create: "+", Update: "~", Recreate: "-/+", Delete: "-", Undecided: "?"}

// line is one line of a list of changes. Its text has no control characters other than tabs.
type line struct {
	sign, text string
	// nested is true for the lines under a change: its fields, and the diffs of their text.
	nested bool
}

func (l line) indented() string {
	switch {
	case l.nested:
		return "      " + l.sign + l.text
	case l.sign == "":
		return "  " + l.text
	}
	return "  " + l.sign + " " + l.text
}

// layout turns changes into lines, for the plan's warning, for plain text and for Markdown alike.
type layout struct {
	maxChanges, maxDiffLines int
	// A change that is wider than width gives each field a line of its own. With 0, none does.
	width int
	quote func(string) string
	// ofVersions is true when two versions are compared, so that nothing is going to be written.
	ofVersions bool
}

func layoutOf(resource Resource) layout {
	return layout{maxChanges: math.MaxInt, maxDiffLines: math.MaxInt, width: 110, quote: strconv.Quote, ofVersions: resource.Action == Compared}
}

// lines lays out each change only when it is asked for, so that a renderer with no more room can stop.
func (l layout) lines(changes []Change) iter.Seq[line] {
	return func(yield func(line) bool) {
		shown, rest := mostImportant(changes, l.maxChanges)
		for change := range shown {
			for _, each := range l.changeLines(change) {
				if !yield(each) {
					return
				}
			}
		}
		if rest != "" {
			yield(line{text: rest})
		}
	}
}

const (
	undoesOutside = " (undoes a change made outside this resource)"
	oldTextHidden = "(old text hidden)"
)

func (l layout) changeLines(change Change) []line {
	fields := make([]string, len(change.Fields))
	for i, field := range change.Fields {
		fields[i] = l.fieldText(field)
	}
	var remark string
	switch {
	case change.Action == Recreate && l.ofVersions:
		remark = " (has another ID, and so other contents)"
	case change.Action == Recreate:
		remark = " (must be recreated)"
	case change.Action == Update && len(fields) == 0:
		remark = ": saved again, to follow what it refers to"
	case change.Action != Update && change.UndoesOutside:
		remark = undoesOutside
	}
	head := change.Label + ": " + strings.Join(fields, ", ") + remark
	isApart := len(fields) == 0 || l.width > 0 && len(fields) > 1 && len(head) > l.width
	if isApart {
		head = change.Label + remark
	}
	lines := []line{{sign: signs[change.Action], text: head}}
	for i, field := range change.Fields {
		if isApart {
			lines = append(lines, line{text: fields[i], nested: true})
		}
		lines = append(lines, l.diffLines(field.Diff)...)
	}
	return lines
}

func (l layout) fieldText(field Field) string {
	text := strings.Replace(field.Name, ".", " ", 1)
	if field.Name == model.PackageHash {
		field.Before, field.After = shortHash(field.Before), shortHash(field.After)
	}
	switch {
	case field.Unknown:
		text += " " + unknownValue
	case field.Lines != nil:
		text += fmt.Sprintf(" (+%d -%d lines)", field.Lines.Added, field.Lines.Removed)
	case field.isProduct && field.After == true:
		text += " on"
	case field.isProduct:
		text += " off"
	case field.Hidden == OldText && field.After != nil:
		text += " " + oldTextHidden + " -> " + l.valueText(field.After)
	case field.Before != nil && field.After != nil:
		text += " " + l.valueText(field.Before) + " -> " + l.valueText(field.After)
	case field.Before != nil:
		text += " " + l.valueText(field.Before)
	case field.After != nil:
		text += " " + l.valueText(field.After)
	}
	if field.Hidden == OldText && field.After == nil && field.Diff == nil {
		text += " " + oldTextHidden
	} else if field.Hidden != "" && field.Hidden != OldText {
		text += " (" + strings.ReplaceAll(string(field.Hidden), "_", " ") + ")"
	}
	if field.Immediate {
		text += " (takes effect at once)"
	}
	if field.UndoesOutside {
		text += undoesOutside
	}
	return text
}

// shortHash returns as much of a package's hash as people need to tell two apart.
func shortHash(value any) any {
	if hash, isText := value.(string); isText {
		return fmt.Sprintf("%.12s", hash)
	}
	return value
}

func (l layout) valueText(value any) string {
	switch value := value.(type) {
	case string:
		return l.quote(value)
	case []string:
		quoted := make([]string, len(value))
		for i, text := range value {
			quoted[i] = l.quote(text)
		}
		return "[" + strings.Join(quoted, ", ") + "]"
	}
	return fmt.Sprint(value)
}

func (l layout) diffLines(diff []string) (lines []line) {
	for _, text := range diff[:min(len(diff), l.maxDiffLines)] {
		lines = append(lines, line{sign: text[:1], text: words.Printable(text[1:]), nested: true})
	}
	if cut := len(diff) - len(lines); cut > 0 {
		lines = append(lines, line{text: "and " + words.Count(cut, "more line"), nested: true})
	}
	return lines
}

// Quote returns a user's text as a sentence holds it: in quotes, without passwords in URLs, and shortened if it is long.
func Quote(text string) string {
	if catalog.HasPlaceholder(text) {
		return "(old text hidden)"
	}
	text = catalog.HideURLPasswords(text)
	if letters := []rune(text); len(letters) > maxTextLength {
		return strconv.Quote(string(letters[:maxTextLength])) + "..."
	}
	return strconv.Quote(text)
}
