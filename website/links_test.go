// Package website holds the manual. Its test checks the links in all of the repository's Markdown.
package website

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	fencedCode  = regexp.MustCompile("(?s)```.*?```")
	inlineCode  = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	anchorTag   = regexp.MustCompile(`<a id="([^"]+)">`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

// anchors returns the anchors of a page, of which those of headings are spelled as GitHub spells them.
func anchors(page string) (found []string) {
	for _, match := range heading.FindAllStringSubmatch(page, -1) {
		found = append(found, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	for _, match := range anchorTag.FindAllStringSubmatch(page, -1) {
		found = append(found, match[1])
	}
	return found
}

// markdownPages returns each page without its code blocks, by its path.
// It leaves out the templates, whose links are checked in the pages that are made from them, as are those of the schemas.
func markdownPages(t *testing.T, repository fs.FS) map[string]string {
	pages := map[string]string{}
	require.NoError(t, fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (name == "website/templates" || entry.Name() == "testdata" || name != "." && strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case path.Ext(name) != ".md":
			return nil
		}
		text, err := fs.ReadFile(repository, name)
		pages[name] = fencedCode.ReplaceAllString(string(text), "")
		return err
	}))
	return pages
}

func TestEveryLinkLeadsToAFileAndAnAnchor(t *testing.T) {
	repository := os.DirFS("..")
	pages := markdownPages(t, repository)
	require.Contains(t, pages, "website/docs/index.md")
	for name, page := range pages {
		for _, match := range link.FindAllStringSubmatch(inlineCode.ReplaceAllString(page, ""), -1) {
			if strings.Contains(match[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(match[1], "#")
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
			}
			if _, err := fs.Stat(repository, target); assert.NoError(t, err, "%s links to %s", name, match[1]) && anchor != "" {
				assert.True(t, slices.Contains(anchors(pages[target]), anchor), "%s links to %s, which has no such anchor", name, match[1])
			}
		}
	}
}
