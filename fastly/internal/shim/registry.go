package shim

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/mitchellh/copystructure"
	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"terraform-provider-fastly/fastly/internal/crud"
)

// The SDK copies a resource's schema by reflection for each CustomizeDiff, so that ResourceDiff.ForceNew can mark an argument.
// RequireReplace takes the place of that method, and the linter forbids it, so every plan can share the one schema.
func init() {
	copystructure.ShallowCopiers[reflect.TypeFor[*schema.InternalMap]()] = struct{}{}
}

// registeredType is a Type with what is worked out from it, each part when it is first needed.
// Terraform starts the provider several times in one command, and most of those processes use only a few types.
type registeredType struct {
	Type
	area, unlisted string
	// built returns the result of Build.
	built func() crud.Resource
	// forSDK is the entry in the SDK's map, which is empty until load has run. It lacks the blocks that a Call carries,
	// because the SDK copies and converts a resource's whole schema several times in each call.
	forSDK     *schema.Resource
	load       func()
	valueTypes func() valueTypes
	identity   func() identity
}

// valueTypes are the types of a resource's value: as Terraform has it, and as the SDK has it, without blocks.
type valueTypes struct{ whole, stripped cty.Type }

func newRegisteredType(t Type) *registeredType {
	r := &registeredType{Type: t, built: sync.OnceValue(t.Build), forSDK: &schema.Resource{}}
	r.load = sync.OnceFunc(func() { *r.forSDK = t.withoutBlocks(*r.declared()) })
	r.identity = sync.OnceValue(r.parseIdentity)
	r.valueTypes = sync.OnceValue(func() valueTypes {
		typeOf := func(resource *schema.Resource) cty.Type {
			return setsAsLists(resource.CoreConfigSchema().ImpliedType())
		}
		return valueTypes{whole: typeOf(r.declared()), stripped: typeOf(r.forSDK)}
	})
	return r
}

// declared returns the resource with its whole schema, as Terraform is served it.
func (r *registeredType) declared() *schema.Resource { return r.built().Resource }

// listing returns a Listing whose List is nil if the type is not listed.
func (r *registeredType) listing() crud.Listing {
	if r.unlisted != "" {
		return crud.Listing{}
	}
	return r.built().Listing
}

// isBlock reports whether an attribute is a list or a set of blocks, which is empty where an argument would be null.
func (r *registeredType) isBlock(name string) bool {
	attribute := r.forSDK.Schema[name]
	if attribute == nil {
		return false // The SDK adds id and timeouts by itself.
	}
	_, isBlock := attribute.Elem.(*schema.Resource)
	return isBlock
}

// emptyForSDK returns the value that stands for each large argument. The SDK refuses a null where an argument is required,
// and Terraform never sends one for blocks.
func (r *registeredType) emptyForSDK() encodedObject {
	empty := encodedObject{}
	for _, name := range r.LargeArguments {
		switch {
		case r.isBlock(name):
			empty[name] = noBlocks
		case r.forSDK.Schema[name].Required:
			empty[name] = msgpack.RawMessage{msgpcode.FixedMapLow}
		default:
			empty[name] = msgpack.RawMessage{msgpcode.Nil}
		}
	}
	return empty
}

// registry holds the resource types, or the data sources, by name.
type registry map[string]*registeredType

func (r registry) add(types []Type) error {
	for _, t := range types {
		if r[t.Name] != nil {
			return fmt.Errorf("the type %s is registered twice", t.Name)
		}
		r[t.Name] = newRegisteredType(t)
	}
	return nil
}

// load makes a type ready for the SDK, so each call that names a type starts with it.
// An unknown name gives an empty type, and is left for the SDK to report.
func (r registry) load(name string) *registeredType {
	t := r[name]
	if t == nil {
		t = newRegisteredType(Type{Name: name, Build: func() crud.Resource { return crud.Resource{Resource: &schema.Resource{}} }})
	}
	t.load()
	return t
}

func (r registry) forSDK() map[string]*schema.Resource {
	resources := make(map[string]*schema.Resource, len(r))
	for name, t := range r {
		resources[name] = t.forSDK
	}
	return resources
}

func (r registry) declared(isChosen func(name string) bool) map[string]*schema.Resource {
	resources := make(map[string]*schema.Resource, len(r))
	for name, t := range r {
		if isChosen(name) {
			resources[name] = t.declared()
		}
	}
	return resources
}
