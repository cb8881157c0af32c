package vcl

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

func (w *walker) returns(s *statement) {
	typed := w.definition != nil && w.definition.valueType != ""
	if len(s.values) == 0 {
		if w.scope != 0 && (w.definition == nil || builtInScope(w.definition.name) != 0) {
			w.flag(severityOf(w.scope != scopeOf("recv")), s.offset, "return has no action in a built-in subroutine", say("give one of "+actionsIn(w.scope)))
		}
		return
	}
	value := s.values[0].unwrapped()
	allowed, isAction := actions[value.text]
	switch isWord := value.kind == nameExpression && !strings.Contains(value.text, "."); {
	case isWord && isAction && (!typed || s.values[0].kind == parenthesized):
		w.require(allowed, false, value.offset, "", "return("+value.text+") cannot be used")
	case typed:
		if w.typeOf(value, ""); s.values[0].kind == parenthesized && value.kind != comparison && value.kind != logic {
			w.flag(Warning, s.offset, "the value of a subroutine is returned in parentheses", say("remove them"))
		}
	case isWord || value.kind == callExpression && varnishHint(value.text) != "":
		w.flag(Error, value.offset, value.text+" is not an action", func() string {
			return cmp.Or(varnishHint(value.text), didYouMean(value.text, slices.Collect(maps.Keys(actions)), "use one such as pass or deliver"))
		})
	default:
		w.flag(Warning, value.offset, "a subroutine without a type returns a value", say("give the subroutine a type, or return an action"))
	}
}

func actionsIn(s scope) string {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(actions)) {
		if actions[name]&s != 0 {
			names = append(names, fmt.Sprintf("return(%s)", name))
		}
	}
	return inWords(names, "or")
}
