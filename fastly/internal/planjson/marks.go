package planjson

import (
	"bytes"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// Terraform marks a set of blocks only as a whole, for one sensitive value in it, or because its schema has a credential.
// This file has the one rule for which of its values are sensitive.

// Mark says whether a value in a marked set is sensitive.
type Mark int

// These are the answers.
const (
	Unmarked Mark = iota
	// Untraced is for text beside a credential, which may hide a mark of the user's, when the JSON does not show where the text comes from.
	Untraced
	Marked
)

// ConfigurationOf returns an Outcome that has a plan's configuration, for Arguments, and no Resources.
func ConfigurationOf(plan *Document) *Outcome {
	return &Outcome{IsPlan: plan.IsPlan(), Failed: plan.Errored, document: plan, config: plan.Config.RootModule, variables: plan.Variables}
}

// Arguments is what a plan's configuration shows of one resource. The JSON has no dynamic blocks, and that of a state has no configuration.
type Arguments struct {
	outcome    *Outcome
	resource   *Resource
	isOfficial bool
	config     tfjson.ConfigResource
	// constants has the text of each constant, by the name of its argument at any depth. It is filled in when it is first needed.
	constants map[[2]string]bool
}

// Arguments reads the configuration of a resource. The official provider marks more than this one.
// One goroutine may call it while another uses its earlier results.
func (o *Outcome) Arguments(resource *Resource, isOfficial bool) *Arguments {
	return &Arguments{outcome: o, resource: resource, isOfficial: isOfficial, config: o.configOf(resource)}
}

func (a *Arguments) addConstants(expressions map[string]*tfjson.Expression) {
	for name, expression := range expressions {
		for _, text := range textsIn(constantOf(expression)) {
			a.constants[[2]string{name, text}] = true
		}
		for _, block := range blocksOf(expression) {
			a.addConstants(block)
		}
	}
}

func blocksOf(expression *tfjson.Expression) []map[string]*tfjson.Expression {
	if expression == nil || expression.ExpressionData == nil {
		return nil
	}
	return expression.NestedBlocks
}

// Constant returns the value of one of the resource's own arguments if the configuration writes it as a constant, and otherwise nil.
func (a *Arguments) Constant(argument string) any { return constantOf(a.config.Expressions[argument]) }

// HasConstant reports whether the configuration writes the text as a constant, for an argument of that name in the resource or any of its blocks.
func (a *Arguments) HasConstant(argument, text string) bool {
	if a.constants == nil {
		a.constants = map[[2]string]bool{}
		a.addConstants(a.config.Expressions)
	}
	return a.constants[[2]string{argument, text}]
}

// SetMarks returns the rule for one kind of block of a service, whose set Terraform has marked.
func (a *Arguments) SetMarks(kind *catalog.Kind) func(block catalog.Object, field *catalog.Field) Mark {
	written := map[string][]map[string]*tfjson.Expression{}
	blocks := blocksOf(a.config.Expressions[kind.Name])
	for _, block := range blocks {
		name, _ := constantOf(block[catalog.NameField]).(string)
		written[name] = append(written[name], block)
	}
	hasDynamicBlocks := len(a.resource.Value.Member(kind.Name).Elements()) != len(blocks)
	hasCredential := slices.ContainsFunc(kind.Fields, a.isMarkedBySchema)
	return func(block catalog.Object, field *catalog.Field) Mark {
		value := block[field.Name]
		if field.Role == catalog.AssignedID || value.Block == nil && field.Equal(value, field.Default) {
			return Unmarked
		}
		candidates, isNamed := written[block.Name()]
		if !isNamed {
			candidates = written[""]
		}
		origin := deriver{Outcome: a.outcome, followed: map[string]bool{}}
		isConstant := false
		for _, candidate := range candidates {
			if expression := candidate[field.Name]; constantOf(expression) != nil {
				constant := NewValue(map[string]any{field.Name: constantOf(expression)}, nil, nil).Object(catalog.Fields{*field})
				isConstant = isConstant || field.Equal(value, constant[field.Name])
			} else if expression != nil {
				origin.follow(expression, scope{a.resource.Module, a.resource.Key, a.config.ForEachExpression})
			}
		}
		isTraced := candidates != nil && (isNamed || !hasDynamicBlocks) && !origin.Derivation.Incomplete && !origin.readsResource
		isName := value.Text != "" && field.RefersTo == "" && catalog.IsIdentifier(field.Name)
		switch {
		case isConstant || a.isMarkedBySchema(*field):
			return Unmarked // A credential is hidden as one.
		case !hasCredential || origin.isSensitive || origin.callsFunction && !field.IsFreeText() || a.outcome.holdsSecret(field.Format(value)):
			return Marked
		case (!isTraced || origin.callsFunction) && field.IsFreeText():
			return Untraced
		case a.outcome.config == nil || candidates == nil && !hasDynamicBlocks && len(a.outcome.secrets) == 0:
			return Unmarked // The block is only in state, and an old name is shown unless the plan has a secret that it may be made from.
		case !isTraced && isName && !a.outcome.hasUnmarked(value.Text):
			return Untraced // It may be made from a secret, as a hash or a part of one is.
		}
		return Unmarked
	}
}

func (a *Arguments) isMarkedBySchema(field catalog.Field) bool {
	switch field.Secrecy {
	case catalog.SensitiveUnlessOfficial:
		return a.resource.Type == ServiceType
	case catalog.Fingerprinted:
		return a.isOfficial
	}
	return field.Secrecy == catalog.Sensitive
}

// holdsSecret reports whether text has in it a value that is marked elsewhere. That finds what came by a way that the JSON does not show.
func (o *Outcome) holdsSecret(text string) bool {
	if o.secrets == nil {
		o.secrets = newTextSet(o.markedTexts())
	}
	return o.secrets.occursIn(text)
}

func (o *Outcome) markedTexts() []string {
	texts := sensitiveVariables(o.config, func(name string) any {
		if variable := o.variables[name]; variable != nil {
			return variable.Value
		}
		return nil
	})
	add := func(value, sensitive encoded) {
		if marks := sensitive.marks(); marks != nil {
			isMarked := func(name string) bool { return Value{sensitive: marks}.Member(name).HasSensitive() }
			texts = appendMarkedTexts(texts, Value{value.decodeMembers(isMarked), marks})
		}
	}
	if o.document != nil {
		inState := map[string]*StateResource{}
		for _, resource := range o.document.State() {
			add(resource.Values, resource.SensitiveValues)
			inState[resource.Address] = resource
		}
		for _, resource := range o.document.ResourceChanges {
			if resource == nil || resource.Change == nil {
				continue
			}
			after, marks := resource.Change.After, resource.Change.AfterSensitive
			if stored := inState[resource.Address]; stored == nil || !bytes.Equal(after, stored.Values) || !bytes.Equal(marks, stored.SensitiveValues) {
				add(after, marks)
			}
		}
	}
	return texts
}

func sensitiveVariables(module *tfjson.ConfigModule, given func(name string) any) (texts []string) {
	if module == nil {
		return nil
	}
	for name, variable := range module.Variables {
		if variable != nil && variable.Sensitive {
			texts = append(append(texts, textsIn(given(name))...), textsIn(variable.Default)...)
		}
	}
	for _, call := range module.ModuleCalls {
		if call != nil {
			texts = append(texts, sensitiveVariables(call.Module, func(name string) any { return constantOf(call.Expressions[name]) })...)
		}
	}
	return texts
}

// textSet is sorted, and none of its texts starts with another. So the only one that a string can start with is the last that does not sort after it.
type textSet []string

func newTextSet(texts []string) textSet {
	slices.Sort(texts)
	set := make(textSet, 0, len(texts))
	for _, text := range texts {
		if len(set) == 0 || !strings.HasPrefix(text, set[len(set)-1]) {
			set = append(set, text)
		}
	}
	return set
}

// occursIn reports whether any of the set's texts is a part of the given one.
func (s textSet) occursIn(text string) bool {
	for ; text != ""; text = text[1:] {
		if i, found := slices.BinarySearch(s, text); found || i > 0 && strings.HasPrefix(text, s[i-1]) {
			return true
		}
	}
	return false
}

// appendMarkedTexts adds the strings in a value that its marks cover. It leaves out the blocks of a marked set, since those are what is in question.
func appendMarkedTexts(texts []string, value Value) []string {
	if !value.HasSensitive() {
		return texts
	}
	if value.IsSensitive() && value.Text() != "" {
		return append(texts, value.Text())
	}
	for _, element := range value.Elements() {
		if !value.IsSensitive() || !element.IsObject() {
			texts = appendMarkedTexts(texts, element)
		}
	}
	for _, member := range value.Members() {
		texts = appendMarkedTexts(texts, member)
	}
	return texts
}

// textsIn returns the strings in a constant or a variable.
func textsIn(value any) []string {
	return appendMarkedTexts(nil, Value{new(nodeOf(value)), &node{kind: isTrue}})
}
