package catalog

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// ServiceType is the type of a service, as a configuration spells it.
type ServiceType string

// These are the types of service. AnyType stands for both: For(AnyType) has every kind and field that either of them has.
const (
	Delivery ServiceType = "delivery"
	Compute  ServiceType = "compute"
	AnyType  ServiceType = ""
)

// Shape is how a kind appears in a service resource.
type Shape int

// These are the shapes that a kind can have.
const (
	Named      Shape = iota // The kind is a set of blocks, which are told apart by name.
	Ordered                 // The kind is a list of named blocks, whose order matters.
	SingleSet               // The kind is at most one block, which the schema declares as a set.
	SingleList              // The kind is at most one block, which the schema declares as a list.
	TopLevel                // The kind's fields are attributes of the service resource itself.
)

// Kind declares one type of block, such as backend, and how Fastly's API stores its objects.
type Kind struct {
	Name   string
	Doc    string // Doc is the description for users.
	Shape  Shape
	Only   ServiceType // Only limits the kind to one type of service, unless it is AnyType.
	Fields Fields

	// Path is the kind's path in the API, under /service/ID/version/NUMBER/.
	Path string
	// DetailsKey is the key under which a service's details list these objects, which saves a request when reading them.
	// It is empty if the details are not known to include them.
	DetailsKey string
	// Discriminator holds the values that tell apart kinds that share a Path. They are sent when an object is created.
	Discriminator map[string]string
	// CreatedWith holds more values that are sent when an object is created. They are never read back.
	CreatedWith map[string]string
	// Versionless is true if the kind is stored outside any version, so that a change is live at once.
	Versionless bool
	// Check validates the rules that involve several attributes of one object. It may be nil.
	Check func(Object) error
	// CheckChange validates a configured object, with no defaults filled in, against the one in state, which is nil for a new
	// object. It may be nil.
	CheckChange func(before, configured Object) error
	// CheckNewName validates the name of an object that is to be created. A service may already have an object whose name Fastly
	// would refuse today. It may be nil.
	CheckNewName func(string) error

	namespace string      // namespace overrides Path as the result of Namespace.
	onCompute func(*Kind) // onCompute adjusts the declaration for Compute services.
}

// HasNames reports whether the kind's objects have names. A service has at most one object of a kind without names.
func (k *Kind) HasNames() bool { return k.Shape == Named || k.Shape == Ordered }

// IsSingleBlock reports whether the kind is a block that appears at most once. When a configuration does not have that block,
// the provider leaves the object at Fastly as it is.
func (k *Kind) IsSingleBlock() bool { return k.Shape == SingleSet || k.Shape == SingleList }

// Namespace returns the same text for all the kinds whose objects may not share a name.
func (k *Kind) Namespace() string { return cmp.Or(k.namespace, k.Path) }

// Key identifies an object within its kind. Two spellings of a name that mean the same to Fastly have the same key.
func (k *Kind) Key(object Object) string {
	if !k.HasNames() {
		return ""
	}
	return k.Fields.Get(NameField).Canonical(object[NameField]).Text
}

// Label names an object in a message, for example: backend "origin".
func (k *Kind) Label(object Object) string {
	switch {
	case !k.HasNames():
		return k.Name
	case object[NameField].Unknown:
		return k.Name + " (name known after apply)"
	}
	return k.Name + " " + strconv.Quote(object.Name())
}

// Defaults returns an object in which every field has its declared default.
func (k *Kind) Defaults() Object {
	object := make(Object, len(k.Fields))
	for i := range k.Fields {
		object[k.Fields[i].Name] = k.Fields[i].Default
	}
	return object
}

// Kinds is a list of kinds in the order in which they are written to Fastly. Each kind comes after the kinds that it refers to,
// because an object must exist before another can name it.
type Kinds []*Kind

// Get returns the kind with the given name, or nil if there is none.
func (kinds Kinds) Get(name string) *Kind {
	for _, kind := range kinds {
		if kind.Name == name {
			return kind
		}
	}
	return nil
}

// declaredKinds lists every kind. A new kind has to be added here.
func declaredKinds() []Kind {
	return slices.Concat(
		[]Kind{service, settings, http3, domain, backend, healthcheck, director},
		[]Kind{condition, cacheSetting, header, orderedHeader(), requestSetting, responseObject, gzip, rateLimiter},
		[]Kind{vcl, snippet, dynamicSnippet, acl, dictionary},
		loggingKinds(),
		[]Kind{computePackage, resourceLink, products, imageOptimizer},
	)
}

// For returns the kinds of one type of service, with that type's fields and defaults.
func For(t ServiceType) Kinds { return kindsByServiceType()[t] }

var kindsByServiceType = sync.OnceValue(func() map[ServiceType]Kinds {
	byType, declared := map[ServiceType]Kinds{}, declaredKinds()
	for _, t := range []ServiceType{AnyType, Delivery, Compute} {
		var kinds Kinds
		for _, kind := range declared {
			if !t.includes(kind.Only) {
				continue
			}
			if t == Compute && kind.onCompute != nil {
				kind.onCompute(&kind)
			}
			kind.Fields = kind.Fields.forServiceType(t)
			kinds = append(kinds, &kind)
		}
		byType[t] = kinds.inWriteOrder()
	}
	return byType
})

// includes reports whether this type of service has a kind or a field that is declared with the given Only.
func (t ServiceType) includes(only ServiceType) bool {
	return t == AnyType || only == AnyType || t == only
}

// forServiceType also gives each inline condition its priority, so that no kind has to declare one.
func (fields Fields) forServiceType(t ServiceType) (kept Fields) {
	// A field is large, and every launch of the provider runs this, so the slice gets its size at once.
	size := len(fields)
	for i := range fields {
		if fields[i].Role == InlineCondition {
			size++
		}
	}
	kept = slices.Grow(kept, size)
	for _, field := range fields {
		if t == Compute && field.onCompute != nil {
			field = field.onCompute(field)
		}
		if t.includes(field.Only) {
			field.Fields = field.Fields.forServiceType(t)
			kept = append(kept, field)
			if field.Role == InlineCondition {
				kept = append(kept, inlinePriority(&kept[len(kept)-1]))
			}
		}
	}
	return kept
}

func (kinds Kinds) inWriteOrder() (ordered Kinds) {
	var addAfterItsReferences func(*Kind)
	addAfterItsReferences = func(kind *Kind) {
		if kind == nil || slices.Contains(ordered, kind) {
			return
		}
		for i := range kind.Fields {
			addAfterItsReferences(kinds.Get(kind.Fields[i].RefersTo))
		}
		ordered = append(ordered, kind)
	}
	for _, kind := range kinds {
		addAfterItsReferences(kind)
	}
	return ordered
}

// Hash identifies the set of kinds and fields that the provider reads from Fastly. It is stored in private state, so that a
// release that reads more fields does not trust what an earlier release read. Descriptions do not affect it.
var Hash = sync.OnceValue(func() string {
	var listing strings.Builder
	for _, kind := range For(AnyType) {
		fmt.Fprintln(&listing, kind.Name, kind.Path)
		for i := range kind.Fields {
			// An inline priority is read as the priority of a condition, which is listed anyway.
			if field := &kind.Fields[i]; field.Role != InlinePriority {
				fmt.Fprintln(&listing, field.Name, field.WireName(), field.Type, field.Role, field.Only, len(field.Fields))
			}
		}
	}
	sum := sha256.Sum256([]byte(listing.String()))
	return hex.EncodeToString(sum[:8])
})

// PinnedType returns the type of the resource that manages one object of this kind in a numbered version, or "" if there is none.
func (k *Kind) PinnedType() string {
	if k.Versionless || k.Shape == Ordered {
		return ""
	}
	// The name fastly_service_vcl is taken by the resource for a whole service.
	return "fastly_service_" + cmp.Or(map[string]string{VCL: "custom_vcl", HTTP3: Settings}[k.Name], k.Name)
}
