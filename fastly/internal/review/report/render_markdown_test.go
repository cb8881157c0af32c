package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMarkdownCutsResourcesBeforeDangers(t *testing.T) {
	address := strings.Repeat("a", 500)
	of := func(dangers int) string {
		return Report{
			Dangers:   append(slices.Repeat([]Danger{{Type: DataLoss, Address: address}}, dangers), Danger{Type: DomainRemoved, Address: "last"}),
			Resources: slices.Repeat([]Resource{{Address: address}}, 200),
		}.Markdown()
	}
	few, many := of(10), of(200)
	assert.Equal(t, 10, strings.Count(few, "Data is lost"))
	assert.Contains(t, few, fmt.Sprintf("It leaves out the last %d resources. To see", 200-strings.Count(few, "#### ")))
	assert.Contains(t, many, "It leaves out the last 200 resources.")
	assert.Contains(t, many, fmt.Sprintf("- **Data is lost:** and %d more, of 200 in all.\n- **A domain goes:** `last`", 200-strings.Count(many, address)))
	assert.NotContains(t, many, "at most 0")
	assert.Less(t, max(len(few), len(many)), 65_536)
}

func TestMarkdownNeedsNoLongDelimiter(t *testing.T) {
	name := strings.Repeat("`", 300)
	markdown := Report{Resources: []Resource{{Address: name, Changes: []Change{{Action: Create, Label: name}}}}}.Markdown()
	assert.NotContains(t, markdown, "````")
	assert.Equal(t, 600, strings.Count(markdown, `\x60`))
}

func TestMarkdownKeepsADangerWithAVeryLongName(t *testing.T) {
	markdown := Report{Dangers: []Danger{{Type: DataLoss, Address: "a", Message: `acl "` + strings.Repeat("@", 70_000) + `" is removed.`}}}.Markdown()
	assert.Contains(t, markdown, "@...` is removed.")
}
