// Package catalog declares each kind of block once, as data. Schemas, docs, plan
// checks, the order of writes, requests, state and export all derive from it.
package catalog

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// ServiceType is the type of a service, as a configuration spells it.
type ServiceType string

// The types of service. Either selects what any of them has.
const (
	Delivery ServiceType = "delivery"
	Compute  ServiceType = "compute"
	AnyType  ServiceType = ""
)

// Shape is how a kind appears in a service resource.
type Shape int

// The shapes of a kind.
const (
	Named      Shape = iota // a set of blocks, told apart by name
	Ordered                 // a list of named blocks
	SingleSet               // a set of at most one block
	SingleList              // a list of at most one block
	TopLevel                // attributes of the resource itself
)

// Kind declares one kind of block.
type Kind struct {
	Name   string
	Doc    string
	Shape  Shape
	Only   ServiceType
	Fields Fields

	Path       string // under a version
	DetailsKey string // its key in a service's details, if it is known to be there
	// Discriminator are sent on create. They tell apart the kinds that share a Path.
	Discriminator map[string]string
	// CreatedWith is sent on create too, and never read.
	CreatedWith map[string]string
	// Versionless kinds take effect at once.
	Versionless bool
	// Check judges the values of one object together.
	Check func(Object) error

	namespace string
	onCompute func(*Kind)
}

// HasNames is false of the kinds of which a service has at most one.
func (k *Kind) HasNames() bool { return k.Shape == Named || k.Shape == Ordered }

// IsSingleBlock kinds are left alone when a configuration does not have them.
func (k *Kind) IsSingleBlock() bool { return k.Shape == SingleSet || k.Shape == SingleList }

// Namespace is shared by the kinds whose objects may not have the same name.
func (k *Kind) Namespace() string { return cmp.Or(k.namespace, k.Path) }

// Key is the same for objects that are the same object to Fastly.
func (k *Kind) Key(object Object) string {
	if !k.HasNames() {
		return ""
	}
	return k.Fields.Get(NameField).Canonical(object[NameField]).Text
}

// Label names an object in a message.
func (k *Kind) Label(object Object) string {
	switch {
	case !k.HasNames():
		return k.Name
	case object[NameField].Unknown:
		return k.Name + " (name known after apply)"
	}
	return fmt.Sprintf("%s %q", k.Name, object.Name())
}

// Defaults is the object that an empty block gives.
func (k *Kind) Defaults() Object {
	object := make(Object, len(k.Fields))
	for i := range k.Fields {
		object[k.Fields[i].Name] = k.Fields[i].Default
	}
	return object
}

// Kinds are in the order of writing: each comes after those that it refers to.
type Kinds []*Kind

// Get returns nil for a kind that is not among them.
func (kinds Kinds) Get(name string) *Kind {
	for _, kind := range kinds {
		if kind.Name == name {
			return kind
		}
	}
	return nil
}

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
	byType := map[ServiceType]Kinds{}
	for _, t := range []ServiceType{AnyType, Delivery, Compute} {
		var kinds Kinds
		for _, kind := range declaredKinds() {
			if !t.has(kind.Only) {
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

func (t ServiceType) has(only ServiceType) bool { return t == AnyType || only == AnyType || t == only }

func (fields Fields) forServiceType(t ServiceType) (kept Fields) {
	for _, field := range fields {
		if t == Compute && field.onCompute != nil {
			field = field.onCompute(field)
		}
		if t.has(field.Only) {
			field.Fields = field.Fields.forServiceType(t)
			kept = append(kept, field)
		}
	}
	return kept
}

func (kinds Kinds) inWriteOrder() (ordered Kinds) {
	var place func(*Kind)
	place = func(kind *Kind) {
		if kind == nil || slices.Contains(ordered, kind) {
			return
		}
		for i := range kind.Fields {
			place(kinds.Get(kind.Fields[i].RefersTo))
		}
		ordered = append(ordered, kind)
	}
	for _, kind := range kinds {
		place(kind)
	}
	return ordered
}

// Hash changes whenever what the catalog reads from Fastly does.
var Hash = sync.OnceValue(func() string {
	var listing strings.Builder
	for _, kind := range For(AnyType) {
		fmt.Fprintln(&listing, kind.Name, kind.Path)
		for i := range kind.Fields {
			field := &kind.Fields[i]
			fmt.Fprintln(&listing, field.Name, field.WireName(), field.Type, field.Role, field.Only, len(field.Fields))
		}
	}
	sum := sha256.Sum256([]byte(listing.String()))
	return hex.EncodeToString(sum[:8])
})
