package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// ErrDeleted is the error for a service that someone has deleted.
var ErrDeleted = errors.New("the service has been deleted")

// wireTypes are Fastly's names for the types of service.
var wireTypes = map[catalog.ServiceType]string{catalog.Delivery: "vcl", catalog.Compute: "wasm"}

// TypeOf is Either for a type that the catalog does not have.
func TypeOf(service api.Service) catalog.ServiceType {
	for serviceType, name := range wireTypes {
		if name == service.Type {
			return serviceType
		}
	}
	return catalog.Either
}

const versionComment = "version_comment"

var importIDPattern = regexp.MustCompile(`^([A-Za-z0-9]+)(?:@([1-9][0-9]{0,8}))?$`)

// ParseImportID reads ID or ID@version. The version is 0 when none is given.
func ParseImportID(text string) (id string, version int, err error) {
	match := importIDPattern.FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return "", 0, fmt.Errorf("%q is not a service's ID: give the ID, or ID@version with a version from 1", text)
	}
	version, _ = strconv.Atoi(match[2])
	return match[1], version, nil
}

// Refresh reads a service again. A state with no name is an import: Cloned is the version asked for, if any, and Type may be Either.
func (a Account) Refresh(ctx context.Context, prior State) (State, error) {
	details, err := a.details(ctx, prior)
	if err != nil {
		return prior, err
	}
	importing, foreign := prior.Name() == "", prior.Memo.Catalog == ""
	if importing {
		prior.Type, prior.Blocks = TypeOf(details.Service), Blocks{}
		if prior.Cloned == 0 {
			prior.Cloned = prior.base(details.Service)
		}
		prior.Active = details.ActiveVersion()
		prior.Activate = prior.Cloned == prior.Active
	}
	current := prior
	current.Active, current.Cloned, current.Staged = details.ActiveVersion(), prior.base(details.Service), details.StagedVersion()
	base, _ := details.Version(current.Cloned)

	in := prior.scope()
	for _, kind := range in.of {
		named := kind.HasNames() && prior.Managed && (importing || prior.Activate && current.Active != prior.Active)
		found := importing && kind.Optional() && !kind.Versionless && (kind.Name != catalog.ImageOptimizer || prior.Type == catalog.Delivery)
		if named || found {
			in.kinds[storedAs(kind)] = true
		}
	}
	var content Blocks
	var products []catalog.Object
	var adopted []string
	_, err = inParallel(ctx, []func(context.Context) error{
		func(ctx context.Context) (err error) {
			if content, err = a.observe(ctx, prior, details, current.Cloned, in, prior.Ignore); err == nil && foreign {
				err = a.readSnippets(ctx, prior.ID, in.filter(content)[catalog.DynamicSnippet])
			}
			return err
		},
		func(ctx context.Context) (err error) {
			products, adopted, err = a.readProducts(ctx, prior, importing)
			return err
		},
	}, func(ctx context.Context, read func(context.Context) error) (struct{}, error) {
		return struct{}{}, read(ctx)
	})
	if err != nil {
		return prior, err
	}

	order := prior.Blocks[catalog.OrderedHeader]
	if importing {
		order = unbrokenRun(content[catalog.Header])
	}
	current.Blocks = prior.absorb(in.filter(content), order)
	current.Blocks[catalog.Products] = products
	own := catalog.Object{catalog.NameField: {Text: details.Name}, "comment": {Text: details.Comment}, versionComment: {Text: base.Comment}}
	if !prior.Managed {
		own[versionComment] = prior.Blocks.One(catalog.Service)[versionComment]
	}
	current.Blocks[catalog.Service] = []catalog.Object{own}

	if importing {
		adopted = append(adopted, adoptable(current)...)
	}
	current.Memo.Adopted = slices.Concat(prior.Memo.Adopted, adopted)
	if base.Editable() {
		base.Number = 0
	}
	current.remember(int(base.Number), in)
	return current, nil
}

// details expands the active version and the one that state has.
func (a Account) details(ctx context.Context, s State) (api.Details, error) {
	details, err := a.Client.Details(ctx, s.ID, s.Cloned)
	switch actual := TypeOf(details.Service); {
	case err != nil:
		return details, fmt.Errorf("reading service %s: %w", s.ID, err)
	case details.Deleted():
		return details, ErrDeleted
	case actual == catalog.Either:
		return details, fmt.Errorf("service %s is of the type %q, which this provider does not know", s.ID, details.Type)
	case s.Type != catalog.Either && s.Type != actual:
		return details, fmt.Errorf("service %s is a %s service, not a %s one: use a resource of its type, such as fastly_service", s.ID, actual, s.Type)
	}
	return details, nil
}

// observe returns what a version holds of the kinds in scope, and of any other that costs no request.
func (a Account) observe(ctx context.Context, prior State, details api.Details, number int, in scope, ignore Patterns) (Blocks, error) {
	content, remembered, expansion := Blocks{}, prior.content(), details.Expansion(number)
	var unread catalog.Kinds
	for _, kind := range in.of {
		if kind.Versionless || kind.Shape == catalog.Ordered || len(in.kinds) == 0 {
			continue
		}
		// Our blocks lean on inline conditions, and others' directors on our backends.
		wanted := in.kinds[kind.Name] || kind.Name == catalog.Condition || kind.Name == catalog.Director
		if objects, whole := embedded(kind, expansion); whole {
			content[kind.Name] = objects
		} else if wanted && prior.knows(number, kind, ignore) {
			content[kind.Name] = remembered[kind.Name]
		} else if wanted {
			unread = append(unread, kind)
		}
	}
	v := &version{Account: a, VersionRef: prior.version(number)}
	lists, err := inParallel(ctx, unread, v.list)
	if err != nil {
		return nil, err
	}
	for i, kind := range unread {
		if content[kind.Name] = lists[i]; lists[i] == nil && kind.Name == catalog.ImageOptimizer {
			// Its settings cannot be read while the product is off.
			content[kind.Name] = remembered[kind.Name]
		}
	}
	noticeFilledIn(in.of, content, remembered, details.Expansion(prior.Cloned))
	return carry(in.of, content, remembered), nil
}

// noticeFilledIn makes a value that was left to Fastly count as set once it differs from the one in state's own version.
func noticeFilledIn(kinds catalog.Kinds, content, remembered Blocks, ours api.Expansion) {
	for _, kind := range kinds {
		for i := range kind.Fields {
			field := &kind.Fields[i]
			if !field.ServerFilled {
				continue
			}
			objects, _ := embedded(kind, ours)
			then, now := byKey(kind, objects), byKey(kind, content[kind.Name])
			for position, object := range remembered[kind.Name] {
				if key := kind.Key(object); then[key] != nil && !field.Equal(then[key][field.Name], now[key][field.Name]) {
					remembered[kind.Name][position] = object.With(field.Name, now[key][field.Name])
				}
			}
		}
	}
}

// carry completes what Fastly returned with what only state can know.
func carry(kinds catalog.Kinds, content, remembered Blocks) Blocks {
	complete := Blocks{}
	for _, kind := range kinds {
		earlier := byKey(kind, remembered[kind.Name])
		for _, read := range content[kind.Name] {
			object, before := kind.Defaults(), earlier[kind.Key(read)]
			maps.Copy(object, before)
			for i := range kind.Fields {
				field := &kind.Fields[i]
				value, present := read[field.Name]
				withheld := field.Secrecy == catalog.Fingerprinted && value.Empty()
				filledIn := field.ServerFilled && before != nil && before[field.Name].Empty()
				if present && inVersion(field) && !withheld && !filledIn {
					object[field.Name] = value
				}
			}
			complete[kind.Name] = append(complete[kind.Name], object)
		}
	}
	return complete
}

// absorb turns content into blocks for state, spelled as state has them wherever that means the same.
func (s State) absorb(content Blocks, order []catalog.Object) Blocks {
	blocks := fold(s.kinds(), content, order)
	for _, kind := range s.kinds() {
		earlier := byKey(kind, s.Blocks[kind.Name])
		objects := make([]catalog.Object, len(blocks[kind.Name]))
		for position, read := range blocks[kind.Name] {
			objects[position] = respell(kind, read, earlier[kind.Key(read)])
		}
		if kind.Shape == catalog.Named {
			slices.SortFunc(objects, func(a, b catalog.Object) int { return strings.Compare(a.Name(), b.Name()) })
		}
		blocks[kind.Name] = objects
	}
	return blocks
}

func respell(kind *catalog.Kind, read, before catalog.Object) catalog.Object {
	object := make(catalog.Object, len(kind.Fields))
	for i := range kind.Fields {
		field := &kind.Fields[i]
		value := read[field.Name]
		switch {
		case before != nil && field.Equal(before[field.Name], value):
			value = before[field.Name]
		case field.Secrecy == catalog.Fingerprinted:
			value = field.Canonical(value)
		}
		object[field.Name] = value
	}
	return object
}

// adoptable lists what an import stored that a configuration need not have, or may have in another form.
func adoptable(imported State) (names []string) {
	for _, kind := range imported.kinds() {
		if len(imported.Blocks[kind.Name]) > 0 && !kind.Versionless && (kind.Optional() || kind.Shape == catalog.Ordered) {
			names = append(names, kind.Name)
		}
		for i := range kind.Fields {
			for _, object := range imported.Blocks[kind.Name] {
				if field := &kind.Fields[i]; field.ServerFilled {
					names = append(names, fieldOf(kind, object, field))
				}
			}
		}
	}
	return names
}

// stillAdopted drops from the memo what a configuration names.
func stillAdopted(prior, config State) []string {
	named := map[string]bool{catalog.OrderedHeader: true}
	for _, kind := range config.kinds() {
		for _, object := range config.Blocks[kind.Name] {
			named[kind.Name] = true
			for i := range kind.Fields {
				if field := &kind.Fields[i]; kind.Name == catalog.Products {
					named[adoptedProduct(field)] = object.Has(field.Name)
				} else if field.ServerFilled {
					named[fieldOf(kind, object, field)] = !object[field.Name].Empty()
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(prior.Memo.Adopted), func(name string) bool { return named[name] })
}
