package emulator_test

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

type difference struct{ what, detail string }

func (r *replayer) addDifference(path, how string, want, got any) {
	r.differences = append(r.differences, difference{
		strings.TrimPrefix(path, ".") + " " + how,
		fmt.Sprintf("recorded %.100s, got %.100s", rest.MustJSON(want), rest.MustJSON(got)),
	})
}

func (r *replayer) compare(path string, want, got any) {
	if fmt.Sprintf("%T", want) != fmt.Sprintf("%T", got) {
		r.addDifference(path, "type", want, got)
		return
	}
	switch want := want.(type) {
	case rest.JSON:
		r.compareObjects(path, want, got.(rest.JSON))
	case []any:
		r.compareArrays(path, want, got.([]any))
	case string:
		if strings.Replace(r.translate(want), "https://api.fastly.com", "http://example.com", 1) != got && !sameTimeFormat(want, got.(string)) {
			r.addDifference(path, "value", want, got)
		}
	default:
		if want != got {
			r.addDifference(path, "value", want, got)
		}
	}
}

func (r *replayer) compareObjects(path string, want, got rest.JSON) {
	for _, key := range []string{"id", "customer_id", "integration_id", "created_by", "access_key"} {
		recorded, _ := want[key].(string)
		if ours, _ := got[key].(string); recordedID.MatchString(recorded) && r.ids[recorded] == "" {
			r.ids[recorded] = ours
		}
	}
	if recorded, paged := want["next_cursor"].(string); paged {
		ours, _ := got["next_cursor"].(string)
		r.cursors = append(r.cursors, url.QueryEscape(recorded)+"&", url.QueryEscape(ours)+"&")
	}
	// The keys are compared in sorted order, so that an ID is learnt from "data" before another member
	// mentions it.
	for _, key := range slices.Sorted(maps.Keys(want)) {
		value := want[key]
		if ours, present := got[key]; present {
			r.compare(path+"."+key, value, ours)
		} else {
			r.addDifference(path+"."+key, "missing", value, nil)
		}
	}
	for key, ours := range got {
		if _, recorded := want[key]; !recorded {
			r.addDifference(path+"."+key, "extra", nil, ours)
		}
	}
}

func (r *replayer) compareArrays(path string, want, got []any) {
	if len(want) != len(got) {
		r.addDifference(path, "length", len(want), len(got))
		return
	}
	want, got = sortedByName(want), sortedByName(got)
	for i := range want {
		r.compare(path+"[]", want[i], got[i])
	}
}

// sortedByName sorts objects by name, because the API lists them in any order. Elements without a name keep
// their order.
func sortedByName(elements []any) []any {
	name := func(element any) string {
		if check, ok := element.([]any); ok {
			element = check[0]
		}
		o, _ := element.(rest.JSON)
		text, _ := o["name"].(string)
		return text
	}
	return slices.SortedStableFunc(slices.Values(elements), func(a, b any) int { return cmp.Compare(name(a), name(b)) })
}

func sameTimeFormat(a, b string) bool {
	return slices.ContainsFunc([]string{time.RFC3339, time.DateTime}, func(layout string) bool {
		_, errA := time.Parse(layout, a)
		_, errB := time.Parse(layout, b)
		return errA == nil && errB == nil
	})
}
