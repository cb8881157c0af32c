package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
)

// recordDraftTimeout bounds the reads that record an unfinished draft, which go on after a timeout or an interrupt.
const recordDraftTimeout = 30 * time.Second

// stoppedEarly returns true for a failure that says nothing against the draft: the write limit, a timeout or an interrupt.
func stoppedEarly(ctx context.Context, err error) bool {
	return ctx.Err() != nil || api.IsLimitOrTimeout(err)
}

// recordUnfinished runs after a failure. It records the draft in the result if the next apply can continue in it, and adds to
// the error what the user has to know of that.
func (u *update) recordUnfinished(ctx context.Context, failure error) error {
	stopped := stoppedEarly(ctx, failure)
	if u.writing != nil {
		u.result.Private.Unfinished = u.unfinished(ctx, failure)
	}
	switch draft := u.result.Private.Unfinished.Version; {
	case stopped && u.prior.ID == "" && u.result.ID != "":
		return fmt.Errorf("%w\n\nTerraform now marks this service as tainted, so the next apply would delete it and start again. %s", failure, untaintAdvice)
	case u.writing != nil && draft > 0:
		return fmt.Errorf("%w\n\nVersion %d keeps what has been written, and the next apply continues in it", failure, draft)
	}
	return failure
}

// The command is indented, because Terraform does not wrap such a line.
const untaintAdvice = "To keep what has been written and continue from there, run this before you apply again:\n\n  terraform untaint 'ADDRESS'\n\n" +
	"For ADDRESS, put the address that follows \"with\" in this message, such as fastly_service.www or module.cdn.fastly_service_vcl.site[\"eu\"]"

// writing is the draft that an apply is writing, with where it came from.
type writing struct {
	*version.Draft
	base      baseVersion
	changes   []model.Change
	continued bool
}

// unfinished returns the record of the draft that is being written, or an empty one if that draft is abandoned.
func (u *update) unfinished(ctx context.Context, failure error) model.UnfinishedDraft {
	w, before := u.writing, u.prior.Private.Unfinished
	record := model.UnfinishedDraft{Version: w.Number, Sent: w.Sent, Rewrite: w.rewrites(before)}
	isInState := w.Number == u.result.Cloned
	switch {
	case isInState && (w.continued || stoppedEarly(ctx, failure)):
		record.UnreadKinds, record.Activates = slices.Sorted(maps.Keys(u.owned.OwnedKinds)), u.release.Activates
		return record
	// A draft that has taken several applies is worth keeping after a refusal too, but not if it read back wrong.
	case !stoppedEarly(ctx, failure) && (!w.continued || errors.Is(failure, errNotAsPlanned)):
		return model.UnfinishedDraft{}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordDraftTimeout)
	defer cancel()
	var err error
	record.Base = w.base.number
	record.Digest, err = w.DigestBeyondCatalog(ctx, w.Kinds, w.emptyKinds(u.owned))
	if err == nil && !w.base.locked {
		record.BaseDigest, err = (&version.Version{Client: u.Client, VersionRef: u.result.Version(w.base.number)}).DigestBeyondCatalog(ctx, w.Kinds, nil)
	}
	switch {
	case err != nil && w.continued:
		// The earlier digests still match if this apply only added domains, and otherwise the next one starts afresh.
		record.Digest, record.BaseDigest = before.Digest, before.BaseDigest
	case err != nil:
		return model.UnfinishedDraft{}
	}
	return record
}

// emptyKinds has an empty list for each owned kind of which the draft has no object, so that it need not be read.
func (w *writing) emptyKinds(owned model.Scope) model.Blocks {
	empty := model.Blocks{}
	for name := range owned.OwnedKinds {
		// Objects that ignore_objects matches may not have been read.
		if len(w.Objects[name])+len(w.base.content[name]) == 0 && len(owned.Ignored[w.Kinds.Get(name).Path]) == 0 {
			empty[name] = nil
		}
	}
	return empty
}

// rewrites returns UnfinishedDraft.Rewrite. It has the objects that were yet to be saved again because they copy another.
func (w *writing) rewrites(before model.UnfinishedDraft) (keys []string) {
	if w.continued {
		keys = slices.Clone(before.Rewrite)
	}
	for _, change := range w.changes {
		if change.Action == model.Update && slices.ContainsFunc(change.Kind.Fields, func(field catalog.Field) bool { return field.CopiesReferenced }) {
			keys = append(keys, model.ObjectKey(change.Kind, change.After))
		}
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return w.Stored[key] })
	return model.SortedSet(keys)
}
