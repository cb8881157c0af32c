package planjson

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// Terraform marks a set of blocks only as a whole, for one sensitive value in it, or because its schema has a credential.
// This file has the one rule for its values: each may be marked, unless the plan proves that it is not.

// Mark says whether a value in a marked set is sensitive.
type Mark int

// These are the answers.
const (
	// Unmarked is for a value that is proved to have no mark, or that cannot hold a secret.
	Unmarked Mark = iota
	// Unproved is for a value of which the plan shows neither. A credential beside it would hide a mark of the user's.
	Unproved
	// Marked is for a value that comes from a marked one, or that may be the reason why its set is marked.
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
	// unmarked has the values of the resource's attributes that have no mark. It too is filled in when it is first needed.
	unmarked valueSet
}

// Arguments reads the configuration of a resource. The official provider marks more than this one.
// One goroutine may call it while another uses its earlier results.
func (o *Outcome) Arguments(resource *Resource, isOfficial bool) *Arguments {
	if resource.planned != nil {
		o, resource = cmp.Or(o.plan, o), resource.planned
	}
	return &Arguments{outcome: o, resource: resource, isOfficial: isOfficial, config: o.configOf(resource)}
}

func (a *Arguments) addConstants(expressions map[string]*tfjson.Expression) {
	for name, expression := range expressions {
		for _, text := range scalarsIn(NewValue(constantOf(expression), nil, nil)) {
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

// SetMarks returns the rule for one kind of block of a service, whose set Terraform has marked. It takes old blocks as well as planned ones.
func (a *Arguments) SetMarks(kind *catalog.Kind) func(block catalog.Object, field *catalog.Field) Mark {
	set := a.setOf(kind)
	// Without a credential, the mark is the user's. Tracing proves nothing then, because the JSON does not show a call to sensitive.
	isMarkedByUser := !slices.ContainsFunc(kind.Fields, a.isMarkedBySchema)
	return func(block catalog.Object, field *catalog.Field) Mark {
		value := block[field.Name]
		if field.Role == catalog.AssignedID || value.Block == nil && field.Equal(value, field.Default) || a.isMarkedBySchema(*field) {
			return Unmarked // A credential is hidden as one.
		}
		switch from := set.originOf(block, field); {
		case from.isConstant:
			return Unmarked
		case from.isMarked || isMarkedByUser:
			return Marked
		case value.Unknown || field.IsChoice(value):
			return Unmarked
		case a.outcome.holdsSecret(field.Format(value)):
			return Marked
		case from.isTraced && set.plans(block, field) || a.hasUnmarked(field, value):
			return Unmarked
		}
		return Unproved
	}
}

// blockSet is the blocks of one kind in a resource.
type blockSet struct {
	*Arguments
	// written has the configuration's blocks by their names, and under "" those whose names are not constants.
	written          map[string][]map[string]*tfjson.Expression
	hasDynamicBlocks bool
	// planned gives the blocks that the configuration has produced, by their names.
	planned func() map[string]catalog.Object
}

func (a *Arguments) setOf(kind *catalog.Kind) blockSet {
	written, planned := blocksOf(a.config.Expressions[kind.Name]), a.resource.Value.Member(kind.Name).Elements()
	set := blockSet{Arguments: a, written: map[string][]map[string]*tfjson.Expression{}, hasDynamicBlocks: len(planned) != len(written)}
	for _, block := range written {
		name, _ := constantOf(block[catalog.NameField]).(string)
		set.written[name] = append(set.written[name], block)
	}
	set.planned = sync.OnceValue(func() map[string]catalog.Object {
		byName := map[string]catalog.Object{}
		for _, block := range planned {
			object := block.Object(kind.Fields)
			byName[object.Name()] = object
		}
		return byName
	})
	return set
}

// plans reports whether a value is the one that the configuration gives now. An expression says nothing of where an older one came from.
func (s blockSet) plans(block catalog.Object, field *catalog.Field) bool {
	planned, has := s.planned()[block.Name()]
	return has && !s.resource.Removed && !s.resource.Unplanned && field.Equal(block[field.Name], planned[field.Name])
}

// origin is what the configuration shows of an argument of a block.
type origin struct {
	// isConstant is true if it is written as the value in question, and isTraced if it is made only from values with no mark.
	isConstant, isTraced, isMarked bool
}

// originOf reads every written block that may be the given one.
func (s blockSet) originOf(block catalog.Object, field *catalog.Field) (from origin) {
	candidates, isNamed := s.written[block.Name()]
	if !isNamed {
		candidates = s.written[""]
	}
	sources := deriver{Outcome: s.outcome, followed: map[string]bool{}}
	for _, candidate := range candidates {
		if expression := candidate[field.Name]; constantOf(expression) != nil {
			constant := NewValue(map[string]any{field.Name: constantOf(expression)}, nil, nil).Object(catalog.Fields{*field})
			from.isConstant = from.isConstant || field.Equal(block[field.Name], constant[field.Name])
		} else if expression != nil {
			sources.follow(expression, scope{s.resource.Module, s.resource.Key, s.config.ForEachExpression})
			from.isTraced = isNamed || !s.hasDynamicBlocks
		}
	}
	from.isTraced, from.isMarked = from.isTraced && !sources.isOpaque, sources.isSensitive
	for _, read := range sources.reads {
		mark := s.outcome.markOf(read)
		from.isTraced, from.isMarked = from.isTraced && mark == Unmarked, from.isMarked || mark == Marked
	}
	return from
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

// holdsSecret reports whether text has in it a value that is marked elsewhere, in any case. That finds what came by a way that the JSON does not show.
func (o *Outcome) holdsSecret(text string) bool {
	if o.secrets == nil {
		texts := o.markedTexts()
		for i := range texts {
			texts[i] = strings.ToLower(texts[i])
		}
		o.secrets = newTextSet(texts)
	}
	return o.secrets.occursIn(whole(strings.ToLower(text)))
}

// whole puts bounds around a value. A marked number has them too, so that it does not match the same digits in a longer value.
func whole(text string) string { return "\x00" + text + "\x00" }

func (o *Outcome) markedTexts() (texts []string) {
	for _, declared := range o.declarations() {
		texts = appendMarkedTexts(texts, declared.value)
	}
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

// appendMarkedTexts adds the strings and numbers in a value that its marks cover. It leaves out the blocks of a marked set, since those are what is in question.
func appendMarkedTexts(texts []string, value Value) []string {
	if !value.HasSensitive() {
		return texts
	}
	if value.IsSensitive() && value.Text() != "" {
		return append(texts, value.Text())
	}
	if value.IsSensitive() && value.IsNumber() {
		return append(texts, whole(scalarOf(value)))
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
