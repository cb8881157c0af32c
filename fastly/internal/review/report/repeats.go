package report

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// A module that is used several times gives the same change several times. People see it once, and JSON keeps each resource.

// digest stands for all that a change does, hidden values included. It is empty if the plan does not hold all of that.
func (d describer) digest(fields []*catalog.Field) string {
	if d.Object().IsUnknown() || d.Object()[catalog.NameField].Unknown {
		return ""
	}
	text := appendText(make([]byte, 0, 256), d.Object().Name())
	for _, field := range fields {
		before, after := d.Before[field.Name], d.After[field.Name]
		switch {
		case !after.Known() || strings.HasSuffix(field.Name, "_wo_version"):
			return ""
		case field.IsVCL && before.Text != "" && after.Text != "":
			// The same edit counts as the same change, whatever the rest of each file holds.
			text = appendValue(appendText(text, field.Name), catalog.Value{List: unified(d.edit.between(before.Text, after.Text))})
		default:
			text = appendValue(appendValue(appendText(text, field.Name), before), after)
		}
	}
	sum := sha256.Sum256(text)
	return string(sum[:])
}

func appendText(to []byte, text string) []byte {
	return append(binary.AppendVarint(to, int64(len(text))), text...)
}

// appendValue puts the length before each part, so that different values never give the same bytes.
func appendValue(to []byte, value catalog.Value) []byte {
	to = strconv.AppendBool(strconv.AppendBool(appendText(to, value.Text), value.Bool), value.Unknown)
	to = binary.AppendVarint(binary.AppendVarint(to, int64(value.Number)), int64(len(value.List)))
	for _, text := range value.List {
		to = appendText(to, text)
	}
	to = binary.AppendVarint(strconv.AppendBool(to, value.Block == nil), int64(len(value.Block)))
	if value.Block == nil {
		return to
	}
	for _, name := range slices.Sorted(maps.Keys(value.Block)) {
		to = appendValue(appendText(to, name), value.Block[name])
	}
	return to
}

// addressStep matches a name with the dot before it, or an instance's key with its brackets.
var addressStep = regexp.MustCompile(`\[` + quotedText.String() + `]|\[[\d*]+]|\.?[^.\[]+`)

// withoutRepeats returns the report with one resource in place of all those that change in the same way, and its dangers once.
func (r Report) withoutRepeats() Report {
	dangers, uses, blocks := map[string][]Danger{}, map[string]int{}, map[string]int{}
	for _, danger := range r.Dangers {
		dangers[danger.Address] = append(dangers[danger.Address], Danger{Type: danger.Type, Message: danger.Message})
	}
	blockOf := make([]string, len(r.Resources))
	for i, resource := range r.Resources {
		blockOf[i] = resourceBlock(resource.Address)
		uses[resource.Address]++
		blocks[blockOf[i]]++
	}
	if len(blocks) == len(r.Resources) {
		return r
	}
	var groups [][]Resource
	positions := map[[sha256.Size]byte]int{}
	for i, resource := range r.Resources {
		// A deposed object shares its address, and so its dangers, with another.
		if blocks[blockOf[i]] > 1 && uses[resource.Address] == 1 {
			if key, isKnown := likeness(blockOf[i], resource, dangers[resource.Address]); isKnown {
				if position, seen := positions[key]; seen {
					groups[position] = append(groups[position], resource)
					continue
				}
				positions[key] = len(groups)
			}
		}
		groups = append(groups, []Resource{resource})
	}

	r.Resources = make([]Resource, len(groups))
	renamed, repeated := map[string]string{}, map[string]bool{}
	for i, group := range groups {
		if r.Resources[i] = group[0]; len(group) > 1 {
			r.Resources[i].Address, r.Resources[i].Outcome = sharedAddress(group), sharedOutcome(group)
			renamed[group[0].Address] = r.Resources[i].Address
		}
		for _, resource := range group[1:] {
			repeated[resource.Address] = true
		}
	}
	r.Dangers = slices.DeleteFunc(slices.Clone(r.Dangers), func(danger Danger) bool { return repeated[danger.Address] })
	for i, danger := range r.Dangers {
		if address, isShared := renamed[danger.Address]; isShared {
			r.Dangers[i].Address = address
		}
	}
	return r
}

// resourceBlock returns an address without the names of its module calls and without its keys.
func resourceBlock(address string) string {
	if !strings.Contains(address, "[") && !strings.Contains(address, "module.") {
		return address
	}
	steps := addressStep.FindAllString(address, -1)
	for i, step := range steps {
		if step[0] == '[' {
			steps[i] = "[*]"
		} else if i > 0 && strings.TrimPrefix(steps[i-1], ".") == "module" {
			steps[i] = ".*"
		}
	}
	return strings.Join(steps, "")
}

// likeness is equal for resources that differ only in their addresses and in the names in their outcomes.
// The last result is false if the report does not know all that happens to the resource.
func likeness(block string, resource Resource, dangers []Danger) (key [sha256.Size]byte, isKnown bool) {
	if len(resource.Changes) == 0 && !resource.StateOnly {
		return key, false
	}
	var digests []byte
	for _, change := range resource.Changes {
		if change.digest == "" {
			return key, false
		}
		digests = append(digests, change.digest...)
	}
	resource.Address, resource.Outcome = block, quotedText.ReplaceAllString(resource.Outcome, `""`)
	encoded, err := json.Marshal([]any{resource, dangers, digests})
	return sha256.Sum256(encoded), err == nil
}

// sharedAddress has a star for each step in which the addresses differ, and then lists what the stars stand for.
func sharedAddress(group []Resource) string {
	steps, names := make([][]string, len(group)), make([]string, len(group))
	for i, resource := range group {
		steps[i] = addressStep.FindAllString(resource.Address, -1)
	}
	shared := addressStep.FindAllString(resourceBlock(group[0].Address), -1)
	pattern := strings.NewReplacer(`["`, ".", `"]`, "")
	for k, first := range steps[0] {
		if !slices.ContainsFunc(steps, func(other []string) bool { return other[k] != first }) {
			shared[k] = first
			continue
		}
		for i := range names {
			names[i] += pattern.Replace(steps[i][k])
		}
	}
	for i, name := range names {
		names[i] = strings.TrimPrefix(name, ".")
	}
	return strings.Join(shared, "") + " (the same in " + joinWithAnd(names) + ")"
}

// sharedOutcome lists the names wherever the outcomes have different ones.
func sharedOutcome(group []Resource) string {
	var columns [][]string
	for _, resource := range group {
		for k, name := range quotedText.FindAllString(resource.Outcome, -1) {
			if k == len(columns) {
				columns = append(columns, nil)
			}
			columns[k] = append(columns[k], name)
		}
	}
	return quotedText.ReplaceAllStringFunc(group[0].Outcome, func(string) string {
		names := slices.Compact(columns[0])
		columns = columns[1:]
		return joinWithAnd(names)
	})
}

func joinWithAnd(items []string) string {
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
