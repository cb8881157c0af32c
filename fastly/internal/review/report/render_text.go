package report

import (
	"strings"
	"terraform-provider-fastly/fastly/internal/words"
)

// These are a terminal's codes for the styles that the text uses.
const (
	bold   = "1"
	red    = "31"
	green  = "32"
	yellow = "33"
	cyan   = "36"
)

var signStyles = map[string]string{"+": green, "-": red, "-/+": red, "~": yellow, "?": yellow, "@": cyan}

// Text renders a report for a terminal or a log.
func (r Report) Text(colour bool) string {
	r = r.withoutRepeats()
	styled := func(style, text string) string {
		if !colour || style == "" {
			return text
		}
		return "\x1b[" + style + "m" + text + "\x1b[0m"
	}
	var output strings.Builder
	write := func(lines ...string) {
		for _, text := range lines {
			output.Grow(len(text) + 1) // Unlike a write, this doubles the room.
			output.WriteString(text)
			output.WriteByte('\n')
		}
	}
	write(styled(bold, r.Title))
	for i, danger := range r.Dangers {
		if i == 0 || danger.Type != r.Dangers[i-1].Type {
			write("", styled(bold+";"+red, dangerTitles[danger.Type]+":"))
		}
		write("  ! " + words.Printable(danger.Address) + ": " + danger.Message)
	}
	write(r.Visitors.text(styled(bold, visitorsTitle))...)
	for _, resource := range r.Resources {
		write("", styled(bold, words.Printable(resource.Address)), "  "+resource.Outcome)
		for _, note := range resource.Notes {
			write("  " + note)
		}
		if resource.Command != "" {
			write("  "+commandIntroduction, "    "+words.Printable(resource.Command))
		}
		for each := range layoutOf(resource).lines(resource.Changes) {
			write(styled(signStyles[each.sign], each.indented()))
		}
	}
	for _, note := range r.Notes {
		write("", note)
	}
	return output.String()
}
