package acctest

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var fencedCode = regexp.MustCompile("(?s)```\\w+\r?\n(.*?)```")

// GuideExample returns the one code block of a guide that has the phrase, so that a test runs what users read.
func GuideExample(t *testing.T, guide, phrase string) string {
	t.Helper()
	page, err := os.ReadFile(InRepository("website/docs/guides", guide+".md"))
	require.NoError(t, err)
	var found []string
	for _, match := range fencedCode.FindAllStringSubmatch(string(page), -1) {
		if strings.Contains(match[1], phrase) {
			found = append(found, match[1])
		}
	}
	require.Len(t, found, 1, "code blocks in %s.md that have %q", guide, phrase)
	return found[0]
}

// RunGuideCommands runs a guide's shell commands with the CLI under test, after replacing each placeholder with the value that follows it.
func RunGuideCommands(t *testing.T, w *Workspace, guide, phrase string, placeholdersAndValues ...string) {
	t.Helper()
	commands := strings.NewReplacer(placeholdersAndValues...).Replace(GuideExample(t, guide, phrase))
	w.Write("guide.sh", "set -e\nterraform() { \"$TERRAFORM\" \"$@\"; }\n"+commands)
	result := w.RunScript("guide.sh")
	require.Zero(t, result.Status, "%s\n%s", commands, result.Output)
}
