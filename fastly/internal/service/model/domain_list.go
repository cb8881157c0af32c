package model

import (
	"maps"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// The argument domains is a list of names, which Terraform handles much faster than a set of domain blocks. The engine
// holds both forms as objects of the domain kind, so that checks, diffs and applies need not tell them apart. The objects
// of the list have a mark, and are in the list's order.

// DomainsArgument is the name of the list.
const DomainsArgument = "domains"

// ListsDomainsSuffix ends the ID of an import that stores the domains in the list. An import cannot see which form the
// configuration has. A plan cannot keep the other form either, because references to the configured one would be empty.
const ListsDomainsSuffix = "/" + DomainsArgument

// ManyDomains is the number of domain blocks from which a plan suggests the list, and export writes it.
const ManyDomains = 200

// listedMark is the key of the mark in an object. No attribute can have this name.
const listedMark = "in domains"

// DomainComment is the field that holds a domain's comment.
const DomainComment = "comment"

// DomainKind returns the kind domain.
func DomainKind() *catalog.Kind { return catalog.For(catalog.AnyType).Get(catalog.Domain) }

// IsListed is true for a domain that is a name in the list, and not a block.
func IsListed(object catalog.Object) bool { return object[listedMark].Bool }

// AsListed returns the domain as a name in the list.
func AsListed(domain catalog.Object) catalog.Object {
	return domain.With(listedMark, catalog.Value{Bool: true})
}

// DomainsByForm returns the domains that are blocks, and those that are in the list.
func (b Blocks) DomainsByForm() (blocks, listed []catalog.Object) {
	for _, domain := range b[catalog.Domain] {
		if IsListed(domain) {
			listed = append(listed, domain)
		} else {
			blocks = append(blocks, domain)
		}
	}
	return blocks, listed
}

// DomainList is the value of the argument.
type DomainList struct {
	// IsSet is false for null.
	IsSet bool
	Names []string
	// HasUnknown is true if the list, or an element of it, is not known until apply. Names has the known elements.
	HasUnknown bool
}

// AddDomainList adds the domains of the list to the blocks. The list has no comments, and leaves alone those at Fastly,
// so each domain gets the one that comments has for its canonical name. Blank names and the space around a name are
// dropped, because a list is often the lines of a file.
func (s *State) AddDomainList(list DomainList, comments map[string]string) {
	s.ListsDomains = list.IsSet
	kind := DomainKind()
	for _, name := range list.Names {
		if name = catalog.TrimSpace(name); name != "" {
			domain := catalog.Object{catalog.NameField: {Text: name}, listedMark: {Bool: true}}
			domain[DomainComment] = catalog.Value{Text: comments[kind.Key(domain)]}
			s.Blocks[kind.Name] = append(s.Blocks[kind.Name], domain)
		}
	}
	if list.HasUnknown {
		s.Blocks[kind.Name] = append(s.Blocks[kind.Name], AsListed(catalog.UnknownObject()))
	}
}

// WithListedComments returns the state that AddDomainList would have given with other comments.
func (s State) WithListedComments(comments map[string]string) State {
	if len(comments) > 0 && s.ListsDomains {
		rest, list := s.SplitDomainList()
		s.Blocks = maps.Clone(rest)
		s.AddDomainList(list, comments)
	}
	return s
}

// SplitDomainList undoes AddDomainList. It returns the blocks without the domains of the list.
func (s State) SplitDomainList() (rest Blocks, list DomainList) {
	blocks, listed := s.Blocks.DomainsByForm()
	list.IsSet = s.ListsDomains || listed != nil
	if listed == nil {
		return s.Blocks, list
	}
	for _, domain := range listed {
		if domain[catalog.NameField].Unknown {
			list.HasUnknown = true
		} else {
			list.Names = append(list.Names, domain.Name())
		}
	}
	rest = maps.Clone(s.Blocks)
	rest[catalog.Domain] = blocks
	return rest, list
}

// DomainComments returns the comments of the domains in either form, by canonical name.
func (b Blocks) DomainComments() map[string]string { return commentsOf(b[catalog.Domain]) }

// ListedComments returns the value of PrivateState.DomainComments.
func (b Blocks) ListedComments() map[string]string {
	_, listed := b.DomainsByForm()
	return commentsOf(listed)
}

func commentsOf(domains []catalog.Object) map[string]string {
	kind, comments := DomainKind(), map[string]string{}
	for _, domain := range domains {
		if comment := domain[DomainComment].Text; comment != "" {
			comments[kind.Key(domain)] = comment
		}
	}
	return comments
}

func canBeListed(domain catalog.Object) bool {
	return !IsListed(domain) && domain[DomainComment].Empty()
}

// DomainsToList counts the domain blocks that the list could replace, which are those without a comment.
func (b Blocks) DomainsToList() int { return len(Where(b[catalog.Domain], canBeListed)) }

// ListingDomains returns an imported service with the domains that have no comment in the list.
func (s State) ListingDomains() State {
	s.ListsDomains, s.Blocks = true, s.Blocks.Clone()
	for i, domain := range s.Blocks[catalog.Domain] {
		if canBeListed(domain) {
			s.Blocks[catalog.Domain][i] = AsListed(domain)
		}
	}
	return s
}

// KeepDomainForms gives each domain that a refresh has read the form that it has in state, and keeps the order of the
// list. A domain that someone else added joins the end of the list. It is for a state that has the list.
func (s State) KeepDomainForms(read []catalog.Object) (domains []catalog.Object) {
	kind := DomainKind()
	found, inState := ByKey(kind, read), ByKey(kind, s.Blocks[kind.Name])
	for _, before := range s.Blocks[kind.Name] {
		if domain := found[kind.Key(before)]; domain != nil {
			domains = append(domains, domain.With(listedMark, before[listedMark]))
		}
	}
	for _, domain := range read {
		if inState[kind.Key(domain)] == nil {
			domains = append(domains, AsListed(domain))
		}
	}
	return domains
}
