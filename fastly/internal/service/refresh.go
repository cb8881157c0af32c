package service

import (
	"context"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/parallel"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
)

// Refresh reads a service again. A prior state with no name is an import: its Cloned is the version that the import ID
// asked for, if any, and its Type may be AnyType.
func (e Engine) Refresh(ctx context.Context, prior model.State) (model.State, error) {
	details, err := version.ReadDetails(ctx, e.Client, prior)
	if err != nil {
		return prior, err
	}
	importing := prior.Name() == ""
	if importing {
		prior = startImport(prior, details.Service)
	}
	current := prior
	current.Active, current.Cloned, current.Staged = details.ActiveVersion(), prior.BaseVersion(details.Service), details.StagedVersion()
	base, _ := details.Version(current.Cloned)
	owned := scopeToRefresh(prior, current.Active, importing)
	if e.ProductUsers.isOff(catalog.ImageOptimizerProduct, prior.ID) {
		delete(owned.OwnedKinds, catalog.ImageOptimizer)
	}

	var content, wholeDraft model.Blocks
	var products []catalog.Object
	var imported []string
	err = parallel.Run(ctx, func(ctx context.Context) (err error) {
		unfinished := prior.Private.Unfinished
		if readsUnfinished := unfinished.IsUnread() && unfinished.Version == current.Cloned; base.Editable() && prior.ManagesVersions || readsUnfinished {
			// All of a draft goes live with it, so an apply has to notice an edit to any part after this refresh.
			wholeDraft, err = version.ReadWhole(ctx, e.Client, prior.Version(current.Cloned), details.VersionDetails(current.Cloned), owned)
			if content = version.CompleteFromState(prior, wholeDraft, details); readsUnfinished {
				unfinished.AddSentValues(owned.AllKinds, content, wholeDraft)
			}
		} else {
			content, err = version.ReadVersion(ctx, e.Client, prior, details, current.Cloned, owned, prior.Ignore)
		}
		if firstRead := prior.Private.Catalog == "" || unfinished.IsUnread(); err == nil && firstRead {
			err = version.ReadSnippets(ctx, e.Client, prior.ID, owned.Filter(content)[catalog.DynamicSnippet])
		}
		return err
	}, func(ctx context.Context) (err error) {
		products, imported, err = e.readProducts(ctx, prior, importing)
		return err
	})
	if err != nil {
		return prior, err
	}

	order := prior.Blocks[catalog.OrderedHeader]
	if importing {
		order = model.ImportedOrder(content[catalog.Header])
	}
	current.Blocks = prior.ToStateBlocks(owned.Filter(content), order)
	if prior.ListsDomains && importing {
		current = current.ListingDomains()
	} else if prior.ListsDomains {
		current.Blocks[catalog.Domain] = prior.KeepDomainForms(current.Blocks[catalog.Domain])
	}
	current.Blocks[catalog.Products] = products
	own := catalog.Object{catalog.NameField: {Text: details.Name}, "comment": {Text: details.Comment}, model.VersionCommentField: {Text: base.Comment}}
	// A resource that sets no comment has no drift when someone else's version has one.
	if inState := prior.Blocks.One(catalog.Service)[model.VersionCommentField]; !prior.ManagesVersions || inState.Empty() && !importing {
		own[model.VersionCommentField] = inState
	}
	current.Blocks[catalog.Service] = []catalog.Object{own}

	if importing {
		imported = append(imported, model.OptionalAfterImport(current)...)
	} else if kind := model.DynamicSnippetKind(); prior.Private.Catalog == "" {
		for _, snippet := range current.Blocks[kind.Name] {
			imported = append(imported, model.ContentKey(kind, snippet), model.StoredEmptyKey(kind, snippet))
		}
	}
	current.Private.Imported = model.SortedSet(prior.Private.Imported, imported)
	if current.Private.Draft = 0; base.Editable() && prior.ManagesVersions {
		current.Private.Draft = current.Cloned
	}
	current.ClearCached()
	if !base.Editable() {
		current.MarkCached(current.Cloned, owned)
	} else if wholeDraft != nil {
		current.Private.DraftDigest = model.DigestOf(owned.AllKinds, wholeDraft)
	}
	current.Private.LeftBehind = leftBehind(prior, current)
	if current.Cloned == current.Active {
		current.Private.Discarded = nil
	}
	current.Private.Priorities = model.MovedPriorities(owned.AllKinds, content, order)
	if !importing {
		current.Private.Activating = 0
		current.Private.Outside = recordOutside(prior, current, details.Service, owned)
	}
	current.Private.Unfinished.UnreadKinds = nil
	// The first version of a service is finished once someone has released it, or another in its place.
	if current.Private.Unfinished.IsFirstVersion() && current.Active > 0 {
		current.Private.Unfinished = model.UnfinishedDraft{}
	}
	return current, nil
}

// startImport returns the state from which an import is refreshed. Importing a version that is not active sets activate = false.
func startImport(prior model.State, service api.Service) model.State {
	prior.Type, prior.Blocks = model.TypeOf(service), model.Blocks{}
	if prior.Cloned == 0 {
		prior.Cloned = prior.BaseVersion(service)
	}
	prior.Active = service.ActiveVersion()
	prior.Activate = prior.Cloned == prior.Active
	return prior
}

// scopeToRefresh returns what a refresh stores. An import stores every kind. So does a refresh that finds a version
// that someone else activated, as the official provider does, so that the plan shows all that they added. After a create that
// stopped, it stores the kinds that the create was writing, of which state has no block yet.
func scopeToRefresh(prior model.State, active int, importing bool) model.Scope {
	owned := prior.Scope()
	activatedElsewhere := prior.Activate && active != prior.Active
	for _, kind := range owned.AllKinds {
		named := kind.HasNames() && prior.ManagesVersions && (importing || activatedElsewhere || slices.Contains(prior.Private.Unfinished.UnreadKinds, kind.Name))
		if named || importing && isImportedSingleBlock(kind, prior.Type) {
			owned.OwnedKinds[model.StoredAs(kind)] = true
		}
	}
	return owned
}

// isImportedSingleBlock leaves out Image Optimizer's settings on a Compute service.
func isImportedSingleBlock(kind *catalog.Kind, serviceType catalog.ServiceType) bool {
	return kind.IsSingleBlock() && !kind.Versionless && (kind.Name != catalog.ImageOptimizer || serviceType == catalog.Delivery)
}
