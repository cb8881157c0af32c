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

func TestDeletionsAreTheLastChangesToBeLeftOut(t *testing.T) {
	var changes []Change
	for i, action := range []Action{Create, Update, Delete, Undecided, Update, Recreate, Delete} {
		changes = append(changes, Change{Action: action, Label: fmt.Sprint(i)})
	}
	for room, want := range []string{"", "2", "26", "256", "1256", "12456", "123456", "0123456"} {
		shown, _ := mostImportant(changes, room)
		var labels string
		for change := range shown {
			labels += change.Label
		}
		assert.Equal(t, want, labels)
	}
	_, rest := mostImportant(changes, 4)
	assert.Equal(t, "and 3 more: 1 to add, 1 to change, 0 to recreate, 0 to remove, 1 known after apply", rest)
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
