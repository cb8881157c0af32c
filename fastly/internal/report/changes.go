package report

import (
	"fmt"
	"strconv"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service"
)

// ListChanges lists changes for an error or a warning, with no text values.
func ListChanges(changes []service.Change) string { return listChanges(changes, false) }

var signs = map[service.Action]string{service.Create: "+", service.Update: "~", service.Recreate: "-/+", service.Delete: "-", service.Undecided: "?"}

// listChanges gives a line to each change. The lines are indented, because Terraform does not wrap a line that starts with a
// space.
func listChanges(changes []service.Change, full bool) string {
	var lines []string
	cut := map[service.Action]int{}
	room := min(len(changes), maxSummaryChanges)
	shown := make([]bool, len(changes))
	// When not all changes fit, deletions are shown first, because they matter more than additions.
	for _, action := range []service.Action{service.Delete, service.Recreate, service.Update, service.Undecided, service.Create} {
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
			lines = append(lines, changeLines(change, full)...)
		}
	}
	if len(cut) > 0 {
		lines = append(lines, fmt.Sprintf("and %d more: %d to add, %d to change, %d to recreate, %d to remove, %d known after apply",
			len(changes)-maxSummaryChanges, cut[service.Create], cut[service.Update], cut[service.Recreate], cut[service.Delete], cut[service.Undecided]))
	}
	if lines == nil {
		return ""
	}
	return "  " + strings.Join(lines, "\n  ")
}

func changeLines(c service.Change, full bool) []string {
	line := signs[c.Action] + " " + service.Label(c.Kind, c.Object())
	if c.Action == service.Undecided && c.After.IsUnknown() {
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
		if field.Role == catalog.Immediate && field.Name != service.VersionCommentField {
			text += " (takes effect at once)"
		}
		fields = append(fields, text)
		if full && field.IsVCL && !after.Unknown {
			diffs = append(diffs, diffLines(catalog.HideURLPasswords(before.Text), catalog.HideURLPasswords(after.Text))...)
		}
	}
	switch {
	case fields != nil:
		line += ": " + strings.Join(fields, ", ")
	case c.Action == service.Update:
		line += ": saved again, to follow what it refers to"
	}
	if c.Action == service.Recreate {
		line += " (must be recreated)"
	}
	return append([]string{line}, diffs...)
}

func describeField(field *catalog.Field, before, after catalog.Value, full bool) string {
	switch {
	case after.Unknown:
		return field.Name + " " + unknownValue
	case field.HoldsSecret(before) || field.HoldsSecret(after):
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
	case service.IsOff(after):
		return product.Name + " off"
	case !service.IsOn(after):
		return product.Name + " " + unknownValue
	case !service.IsOn(before):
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
