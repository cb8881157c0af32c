package report

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/words"
)

// ListChanges lists changes for an error or a warning, with no text values.
func ListChanges(changes []model.Change) string { return listChanges(changes, false) }

// listChanges gives a line to each change. The lines are indented, because Terraform does not wrap a line that starts with a
// space.
func listChanges(changes []model.Change, full bool) string {
	level := briefDetail
	if full {
		level = fullDetail
	}
	var described []Change
	domains := map[Action]int{}
	for _, change := range model.AsWritten(changes) {
		// A domain's name is data, which a configuration may mark, and not a label as the names of other blocks are.
		if !full && change.Kind.Name == catalog.Domain && change.Action != model.Undecided {
			domains[actions[change.Action]]++
		} else {
			described = append(described, describer{change, level, HidesNothing, &lastEdit{}}.describe())
		}
	}
	var texts []string
	for _, action := range []Action{Create, Update, Recreate, Delete} {
		if domains[action] > 0 {
			texts = append(texts, line{sign: signs[action], text: words.Count(domains[action], "domain")}.indented())
		}
	}
	for each := range (layout{maxChanges: maxSummaryChanges, maxDiffLines: maxDiffLines, quote: Quote}).lines(described) {
		texts = append(texts, each.indented())
	}
	return strings.Join(texts, "\n")
}

// mostImportant returns as many changes as there is room for, in their order, and a sentence that counts the rest.
// Deletions are the last to be left out, because they matter more than additions. The sequence can be read only once.
func mostImportant(changes []Change, room int) (shown iter.Seq[Change], rest string) {
	if len(changes) <= room {
		return slices.Values(changes), ""
	}
	order := []Action{Delete, Recreate, Update, Undecided, Create}
	counts := make([]int, len(order))
	for i := range changes {
		counts[slices.Index(order, changes[i].Action)]++
	}
	left, fitting, cut := room, map[Action]int{}, map[Action]int{}
	for i, action := range order {
		fitting[action] = min(counts[i], left)
		cut[action], left = counts[i]-fitting[action], left-fitting[action]
	}
	shown = func(yield func(Change) bool) {
		for i, count := 0, 0; count < room; i++ {
			if action := changes[i].Action; fitting[action] > 0 {
				fitting[action]--
				if count++; !yield(changes[i]) {
					return
				}
			}
		}
	}
	return shown, fmt.Sprintf("and %d more: %d to add, %d to change, %d to recreate, %d to remove, %d known after apply",
		len(changes)-room, cut[Create], cut[Update], cut[Recreate], cut[Delete], cut[Undecided])
}
