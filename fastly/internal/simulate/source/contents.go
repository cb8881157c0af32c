package source

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/simulate"
)

// holder describes a resource type that writes to a dictionary, an ACL or a dynamic snippet.
type holder struct {
	// kind is the container's block, and idArgument the name of its ID both there and in the resource.
	kind, idArgument string
	// manageArgument is the one with which the resource undoes all that others change.
	manageArgument string
	// inputsKey is where a file of inputs has the contents.
	inputsKey string
	// add adds what the resource holds to the container of a name. A null value stands for contents that cannot be told.
	add func(inputs simulate.Inputs, name string, resource planjson.Value, note string)
}

var holders = map[string]holder{
	"fastly_service_dictionary_items":        {catalog.Dictionary, "dictionary_id", "manage_items", "dictionaries", addItems},
	"fastly_service_private_dictionary_item": {catalog.Dictionary, "dictionary_id", "", "dictionaries", addPrivateItem},
	"fastly_service_acl_entries":             {catalog.ACL, "acl_id", "manage_entries", "acls", addEntries},
	"fastly_service_dynamic_snippet_content": {catalog.DynamicSnippet, "snippet_id", "manage_snippets", "dynamic_snippets", addSnippet},
}

// container is one dictionary, ACL or dynamic snippet.
type container struct {
	// owner is the service that has the block, or the pinned resource.
	owner    *planjson.Resource
	name, id string
}

// contentsOf returns what the other resources put in a service's containers.
func contentsOf(outcome *planjson.Outcome, service *planjson.Resource, isSensitive func(*catalog.Kind, catalog.Object, string) bool) simulate.Inputs {
	inputs := simulate.NewInputs()
	for _, resource := range outcome.Resources {
		h, isHolder := holders[resource.Type]
		if !isHolder || resource.Removed {
			continue
		}
		candidates, certain := h.containersFor(outcome, resource)
		for _, c := range candidates {
			if c.owner != service || c.name == "" {
				continue
			}
			value, note, label := resource.Value, "", fmt.Sprintf("%s %q", h.kind, c.name)
			if isSensitive(catalog.For(catalog.Delivery).Get(h.kind), catalog.Object{catalog.NameField: {Text: c.name}}, catalog.NameField) {
				label = h.kind + " " + simulate.Hidden
			}
			switch {
			case len(candidates) > 1:
				value, note = planjson.NewValue(nil, nil, nil), fmt.Sprintf("The plan does not show whether %s writes to %s.", resource.Address, label)
			case value.HasPlaceholder():
				value, note = planjson.NewValue(nil, nil, nil), fmt.Sprintf("A failed apply left placeholders in %s, which writes to %s.", resource.Address, label)
			case resource.Unplanned && !certain:
				note = fmt.Sprintf("The plan failed before it came to %s. Its constants are taken to go to %s, which fits best.", resource.Address, label)
			case resource.Unplanned:
				note = fmt.Sprintf("The plan failed before it came to %s, so %s is taken to hold what is written there as a constant, or else what state has.", resource.Address, label)
			case !certain:
				note = fmt.Sprintf("The plan does not show the %s of %s. It is taken to be that of %s, which fits best.", h.idArgument, resource.Address, label)
			case h.manageArgument == "":
				note = fmt.Sprintf("The values of the private items of %s are in no plan or state.", label)
			case c.id != "" && !value.GetBool(h.manageArgument, false):
				note = fmt.Sprintf("The %s is taken to hold just what %s has. Without %s = true, Fastly may hold something else.", label, resource.Address, h.manageArgument)
			}
			if note != "" {
				note += fmt.Sprintf(" To say what it holds, give --inputs a file with %s.", h.inputsKey)
			}
			h.add(inputs, c.name, value, note)
		}
	}
	return inputs
}

// containersFor returns the containers that a resource may write to. If it returns one, certain says whether the plan proves it.
func (h holder) containersFor(outcome *planjson.Outcome, resource *planjson.Resource) (candidates []container, certain bool) {
	// An ID that is known is not that of a container which has none yet, and the other way round.
	id, serviceID := resource.Value.Member(h.idArgument).Text(), resource.Value.Member("service_id").Text()
	candidates = where(h.containersIn(outcome), func(c container) bool {
		isOfAnotherService := serviceID != "" && planjson.IsService(c.owner.Type) && c.owner.Value.Member("id").Text() != serviceID
		return !isOfAnotherService && (id == "" || c.id == id)
	})
	if id != "" {
		return candidates, true
	}

	from, serviceFrom := outcome.Derive(resource, h.idArgument), outcome.Derive(resource, "service_id")
	certain = serviceID != ""
	for _, derivation := range []planjson.Derivation{from, serviceFrom} {
		isReferredTo := func(c container) bool { return slices.Contains(derivation.Resources, c.owner) }
		onlyServices := !slices.ContainsFunc(derivation.Resources, func(other *planjson.Resource) bool { return !planjson.IsService(other.Type) })
		if derivation.Resources != nil && onlyServices && !derivation.Incomplete {
			certain = true
			candidates = where(candidates, func(c container) bool { return isReferredTo(c) || !planjson.IsService(c.owner.Type) })
		}
		if len(candidates) > 1 && !certain {
			candidates = preferring(candidates, isReferredTo)
		}
	}
	if len(candidates) <= 1 {
		return candidates, certain
	}

	// The rest is what configurations usually do, and no proof: a map may have any keys.
	keys := slices.Concat(from.Keys, serviceFrom.Keys)
	for _, fits := range []func(container) bool{
		func(c container) bool { return c.id != "" && c.id == resource.Before.Member(h.idArgument).Text() },
		func(c container) bool {
			own := c.owner.InstanceKeys()
			return len(own) > 0 && !slices.ContainsFunc(own, func(key string) bool { return !slices.Contains(keys, key) })
		},
		func(c container) bool {
			return c.owner.Module == resource.Module && resource.Module != "" && from.Resources == nil
		},
		func(c container) bool { return slices.Contains(from.Keys, c.name) },
		func(c container) bool { return c.name == resource.Key },
		func(c container) bool { return c.name == resource.Name },
		func(c container) bool { return c.id == "" && !resource.Unplanned },
	} {
		candidates = preferring(candidates, fits)
	}
	return candidates, false
}

func (h holder) containersIn(outcome *planjson.Outcome) (containers []container) {
	for _, owner := range outcome.Resources {
		var blocks []planjson.Value
		if planjson.IsService(owner.Type) {
			if blocks = owner.Value.Member(h.kind).Elements(); owner.Value.Member(h.kind).IsUnknown() {
				blocks = []planjson.Value{owner.Value.Member(h.kind)}
			}
		} else if owner.Type == catalog.For(catalog.Delivery).Get(h.kind).PinnedType() {
			blocks = []planjson.Value{owner.Value}
		}
		for _, block := range blocks {
			if !owner.Removed {
				containers = append(containers, container{owner, block.Member(catalog.NameField).Text(), block.Member(h.idArgument).Text()})
			}
		}
	}
	return containers
}

func textOf(value planjson.Value) simulate.Text {
	// A constant in a configuration may be a number or a boolean, which Terraform converts.
	switch primitive := value.Primitive().(type) {
	case nil:
		return simulate.Text{Unknown: !value.IsNull(), Sensitive: value.IsSensitive()}
	case *big.Float:
		return simulate.Text{Value: primitive.Text('f', -1), Sensitive: value.IsSensitive()}
	default:
		return simulate.Text{Value: fmt.Sprint(primitive), Sensitive: value.IsSensitive()}
	}
}

func dictionaryIn(inputs simulate.Inputs, name, note string) simulate.Dictionary {
	dictionary := inputs.Dictionaries[name]
	if dictionary.Items == nil {
		dictionary.Items = map[string]simulate.Text{}
	}
	dictionary.Note = cmp.Or(note, dictionary.Note)
	return dictionary
}

func addItems(inputs simulate.Inputs, name string, resource planjson.Value, note string) {
	dictionary, items := dictionaryIn(inputs, name, note), resource.Member("items")
	dictionary.Unknown = dictionary.Unknown || resource.IsNull() || items.IsUnknown()
	for _, key := range items.Keys() {
		if item := items.Member(key); !item.IsNull() {
			dictionary.Items[key] = textOf(item)
		}
	}
	inputs.Dictionaries[name] = dictionary
}

func addPrivateItem(inputs simulate.Inputs, name string, resource planjson.Value, note string) {
	dictionary := dictionaryIn(inputs, name, note)
	if key := resource.Member("key").Text(); key == "" {
		dictionary.Unknown = true
	} else {
		dictionary.Items[key] = simulate.Text{Unknown: true, Sensitive: true}
	}
	inputs.Dictionaries[name] = dictionary
}

func addEntries(inputs simulate.Inputs, name string, resource planjson.Value, note string) {
	acl, blocks, entries := inputs.ACLs[name], resource.Member("entry"), resource.Member("entries")
	// Neither is there for a resource that was not planned and has dynamic blocks, which the JSON of a configuration leaves out.
	acl.Unknown = acl.Unknown || blocks.IsNull() && entries.IsNull() || blocks.IsUnknown() || entries.IsUnknown()
	keys := entries.Keys()
	for _, block := range blocks.Elements() {
		if block.IsUnknown() || block.AnyUnknown("ip", "subnet", "negated") {
			acl.Unknown = true
		} else {
			keys = append(keys, catalog.ACLKey(block.Member("ip").Text(), block.Member("subnet").Text(), block.GetBool("negated", false)))
		}
	}
	for _, key := range keys {
		// The official provider plans an entry that Fastly will refuse.
		if simulate.AddEntry(&acl, key) != nil {
			acl.Unknown = true
		}
	}
	acl.Note = cmp.Or(note, acl.Note)
	inputs.ACLs[name] = acl
}

func addSnippet(inputs simulate.Inputs, name string, resource planjson.Value, note string) {
	content := textOf(resource.Member("content"))
	_, hasAnother := inputs.DynamicSnippets[name]
	content.Unknown = content.Unknown || resource.IsNull() || hasAnother
	inputs.DynamicSnippets[name], inputs.SnippetNotes[name] = content, cmp.Or(note, inputs.SnippetNotes[name])
}
