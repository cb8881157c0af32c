package report

import (
	"fmt"
	"slices"
	"strings"
)

// defaultDangers is the name, after --fail-on, of the types that make a plan unsafe to merge unseen.
const defaultDangers = "default"

// stopsByDefault is false for unknown VCL, which is ordinary, and whose errors fail the apply before they reach production.
func (t DangerType) stopsByDefault() bool {
	return t != Immediate && t != New4xx && t != New5xx && t != VCLUnchecked
}

// ParseGate returns the types of danger that a list of names stands for.
func ParseGate(names []string) (types []DangerType, err error) {
	choices := defaultDangers + ", " + joinTypes(DangerOrder)
	if len(names) == 0 {
		return nil, fmt.Errorf("no kind of danger is named: give one or more of %s", choices)
	}
	for _, name := range names {
		switch named := DangerType(strings.ToLower(strings.TrimSpace(name))); {
		case named == defaultDangers:
			types = append(types, slices.DeleteFunc(slices.Clone(DangerOrder), func(t DangerType) bool { return !t.stopsByDefault() })...)
		case slices.Contains(DangerOrder, named):
			types = append(types, named)
		default:
			return nil, fmt.Errorf("%q is not a kind of danger: give one or more of %s", name, choices)
		}
	}
	return types, nil
}

// Gate is the verdict of --fail-on.
type Gate struct {
	// StopsOn has the types of danger for which the plan stops, the worst first. It is empty if the plan passes.
	StopsOn []DangerType `json:"stops_on"`
}

// Has reports whether the report has a danger of a type.
func (r Report) Has(dangerType DangerType) bool {
	return slices.ContainsFunc(r.Dangers, func(danger Danger) bool { return danger.Type == dangerType })
}

// Judge records the verdict, and adds it to the title. A plan that failed always stops, because its other dangers are not all known.
func (r *Report) Judge(failOn []DangerType) (stops bool) {
	r.Gate = &Gate{StopsOn: []DangerType{}}
	for _, dangerType := range DangerOrder {
		if (dangerType == PlanFailed || slices.Contains(failOn, dangerType)) && r.Has(dangerType) {
			r.Gate.StopsOn, stops = append(r.Gate.StopsOn, dangerType), true
		}
	}
	if stops {
		r.Title += ". The gate stops it for " + joinTypes(r.Gate.StopsOn)
	} else {
		r.Title += ". The gate passes it"
	}
	return stops
}

func joinTypes(types []DangerType) string {
	names := make([]string, len(types))
	for i, dangerType := range types {
		names[i] = string(dangerType)
	}
	return strings.Join(names, ", ")
}
