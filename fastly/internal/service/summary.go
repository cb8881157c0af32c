package service

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"terraform-provider-fastly/fastly/internal/catalog"
)

const (
	maxSummaryChanges = 40
	maxDiffLines      = 60
	maxTextLength     = 120
	unknownValue      = "(known after apply)"
)

// Summary says what an apply would do; its title is empty if that is nothing. Unless full, it has no free text but names.
func (p Proposal) Summary(full bool) (title, detail string) {
	name := strconv.Quote(p.Planned.Name())
	if p.Planned.Blocks.One(catalog.Service)[catalog.NameField].Unknown {
		name = unknownValue
	}
	count := plural(len(p.Changes), "change")
	switch fate := p.fate(); {
	case p.Planned.ID == "" && !p.Planned.Managed:
		title = "will be created, and its versions left to other resources"
	case p.Planned.ID == "":
		title = fmt.Sprintf("will be created with %s, in a version that will be %s", count, fate)
	case p.NewVersion:
		title = fmt.Sprintf("%s, in a new version that will be %s", count, fate)
	case p.Activates || p.Stages:
		title = fmt.Sprintf("%s, and the existing version will be %s", count, fate)
	case p.stopsManaging:
		title = count + ", and its versions are no longer managed: the blocks leave state and stay at Fastly"
	case p.Changes != nil:
		title = count + ", with no new version"
	default:
		return "", ""
	}
	return "Service " + name + ": " + title, describe(p.Changes, full)
}

func (p Proposal) fate() string {
	switch {
	case p.unknownRelease:
		return "activated, staged or left as a draft " + unknownValue
	case p.Activates && p.Stages:
		return "staged and activated"
	case p.Activates:
		return "activated"
	case p.Stages:
		return "staged"
	}
	return "left as a draft"
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

var signs = map[Action]string{Create: "+", Update: "~", Recreate: "-/+", Delete: "-", Undecided: "?"}

// describe gives a line to each change. Terraform does not wrap a line that starts with a space.
func describe(changes []Change, full bool) string {
	var lines []string
	cut := map[Action]int{}
	room := min(len(changes), maxSummaryChanges)
	shown := make([]bool, len(changes))
	// Where not all fit, what is lost matters more than what is added.
	for _, action := range []Action{Delete, Recreate, Update, Undecided, Create} {
		for i, change := range changes {
			if change.Action == action && room > 0 {
				shown[i], room = true, room-1
			} else if change.Action == action {
				cut[action]++
			}
		}
	}
	for i, change := range changes {
		if shown[i] {
			lines = append(lines, change.lines(full)...)
		}
	}
	if len(cut) > 0 {
		lines = append(lines, fmt.Sprintf("and %d more: %d to add, %d to change, %d to recreate, %d to remove, %d known after apply",
			len(changes)-maxSummaryChanges, cut[Create], cut[Update], cut[Recreate], cut[Delete], cut[Undecided]))
	}
	if lines == nil {
		return ""
	}
	return "  " + strings.Join(lines, "\n  ")
}

func (c Change) lines(full bool) []string {
	line := signs[c.Action] + " " + label(c.Kind, c.object())
	if c.Action == Undecided && c.After.IsUnknown() {
		line = signs[c.Action] + " " + c.Kind.Name + " blocks " + unknownValue
	}
	var fields, diffs []string
	for _, field := range c.Fields {
		before, after := c.Before[field.Name], c.After[field.Name]
		if field.IsVCL {
			before, after = field.Canonical(before), field.Canonical(after)
		}
		text := describeField(field, before, after, full)
		if c.Kind.Name == catalog.Products {
			text = describeProduct(field, before, after, full)
		}
		if field.Role == catalog.Immediate && field.Name != versionComment {
			text += " (takes effect at once)"
		}
		fields = append(fields, text)
		if full && field.IsVCL && !after.Unknown {
			diffs = append(diffs, diffLines(before.Text, after.Text)...)
		}
	}
	switch {
	case fields != nil:
		line += ": " + strings.Join(fields, ", ")
	case c.Action == Update:
		line += ": saved again, to follow what it refers to"
	}
	if c.Action == Recreate {
		line += " (must be recreated)"
	}
	return append([]string{line}, diffs...)
}

func describeField(field *catalog.Field, before, after catalog.Value, full bool) string {
	switch {
	case after.Unknown:
		return field.Name + " " + unknownValue
	case field.IsSecret():
		return field.Name
	case field.IsVCL:
		added, removed := countLines(before.Text, after.Text)
		return fmt.Sprintf("%s (+%d -%d lines)", field.Name, added, removed)
	case field.Type == catalog.Number || field.Type == catalog.Bool:
		return fmt.Sprintf("%s %s -> %s", field.Name, field.Format(before), field.Format(after))
	case field.Type != catalog.Block && (full || field.Allowed != nil):
		return fmt.Sprintf("%s %s -> %s", field.Name, quote(field.Format(before)), quote(field.Format(after)))
	}
	return field.Name
}

func describeProduct(product *catalog.Field, before, after catalog.Value, full bool) string {
	switch {
	case isOff(after):
		return product.Name + " off"
	case !isOn(after):
		return product.Name + " " + unknownValue
	case !isOn(before):
		return product.Name + " on"
	}
	var settings []string
	for i := range product.Fields {
		if field := &product.Fields[i]; !field.Equal(before.Block[field.Name], after.Block[field.Name]) {
			settings = append(settings, describeField(field, before.Block[field.Name], after.Block[field.Name], full))
		}
	}
	return product.Name + " " + strings.Join(settings, ", ")
}

func quote(text string) string {
	if letters := []rune(text); len(letters) > maxTextLength {
		return strconv.Quote(string(letters[:maxTextLength])) + "..."
	}
	return strconv.Quote(text)
}

// unified is the hunks of a unified diff, without its two lines of file names.
func unified(before, after string) []string {
	lines := strings.Split(strings.TrimSuffix(udiff.Unified("", "", before, after), "\n"), "\n")
	return lines[min(2, len(lines)):]
}

func countLines(before, after string) (added, removed int) {
	for _, line := range unified(before, after) {
		if strings.HasPrefix(line, "+") {
			added++
		} else if strings.HasPrefix(line, "-") {
			removed++
		}
	}
	return added, removed
}

func diffLines(before, after string) (lines []string) {
	hunks := unified(before, after)
	for _, line := range hunks[:min(len(hunks), maxDiffLines)] {
		lines = append(lines, "    "+line)
	}
	if len(hunks) > maxDiffLines {
		lines = append(lines, "    and "+plural(len(hunks)-maxDiffLines, "more line"))
	}
	return lines
}

// label names an object in a message, and an inline condition by the block that has it.
func label(kind *catalog.Kind, object catalog.Object) string {
	if owner, name, isInline := catalog.InlineOwner(object.Name()); isInline && kind.Name == catalog.Condition {
		return fmt.Sprintf("inline condition of %s %q", owner, name)
	}
	return kind.Label(object)
}
