package fastly

import (
	"slices"

	"github.com/hashicorp/go-cty/cty"
)

// arguments reads a resource's own attributes. Null, unknown and absent ones give the fallback.
type arguments struct{ cty.Value }

func (a arguments) get(name string) cty.Value {
	if !present(a.Value) || !a.Type().HasAttribute(name) {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return a.GetAttr(name)
}

func (a arguments) unknown(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return !a.get(name).IsWhollyKnown() })
}

func (a arguments) text(name, fallback string) string {
	if value := a.get(name); present(value) {
		return value.AsString()
	}
	return fallback
}

func (a arguments) flag(name string, fallback bool) bool {
	if value := a.get(name); present(value) {
		return value.True()
	}
	return fallback
}

func (a arguments) number(name string) int {
	if value := a.get(name); present(value) {
		whole, _ := value.AsBigFloat().Int64()
		return int(whole)
	}
	return 0
}
