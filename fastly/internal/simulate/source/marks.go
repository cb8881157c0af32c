package source

import (
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// marksOf says which arguments of a service are sensitive. Terraform marks single values in a list, but a set only as a whole.
// With showsUnproved, a value in such a set is sensitive only if it is known to be marked.
func marksOf(outcome *planjson.Outcome, service *planjson.Resource, showsUnproved bool) func(*catalog.Kind, catalog.Object, string) bool {
	marked, inSet := map[string]bool{}, map[string]func(catalog.Object, *catalog.Field) planjson.Mark{}
	for _, name := range service.Value.Keys() {
		marked[name] = service.Value.Member(name).HasSensitive()
	}
	isOurs := service.Type == planjson.ServiceType || slices.Contains(service.Value.Keys(), catalog.OrderedHeader)
	configuration := outcome.Arguments(service, !isOurs)
	for _, kind := range catalog.For(catalog.Delivery) {
		if marked[kind.Name] {
			inSet[kind.Name] = configuration.SetMarks(kind)
		}
	}
	return func(kind *catalog.Kind, object catalog.Object, field string) bool {
		switch blocks := service.Value.Member(kind.Name); {
		case kind.Shape == catalog.TopLevel:
			return marked[field]
		case kind.Name == catalog.Domain && marked[model.DomainsArgument]:
			return true
		case !marked[kind.Name]:
			return false
		case blocks.IsSensitive():
			declared := kind.Fields.Get(field)
			if declared == nil {
				return true
			}
			// A state has no configuration, and so proves nothing. To hide its backends would leave little of a simulation.
			mark := inSet[kind.Name](object, declared)
			return mark == planjson.Marked || mark == planjson.Unproved && !showsUnproved && (outcome.HasPlan() || declared.IsFreeText())
		default:
			return slices.ContainsFunc(blocks.Elements(), func(block planjson.Value) bool {
				return block.Member(field).HasSensitive() && block.Member(catalog.NameField).Text() == object.Name()
			})
		}
	}
}
