package domain

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/parallel"
)

// Every write to a routing config goes to its one draft, whoever sends it, and an activation publishes all of that draft.
// Whether the lists of paths and rules show the draft or the active version is not known, so nothing here depends on it.

type routingPath struct {
	ID    string        `json:"id,omitempty"`
	Path  string        `json:"path"`
	Rules []routingRule `json:"rules,omitempty"`
}

type routingRule struct {
	ID         string             `json:"id,omitempty"`
	Action     routingAction      `json:"action"`
	Conditions []routingCondition `json:"conditions"`
}

type routingAction struct {
	Type  string `json:"type"`
	Value string `json:"value"`
}

type routingCondition struct {
	Type     string `json:"type"`
	Key      string `json:"key,omitempty"`
	Operator string `json:"operator"`
	Value    string `json:"value"`
}

func sameRule(a, b routingRule) bool {
	return a.Action == b.Action && slices.Equal(a.Conditions, b.Conditions)
}

// keptRules counts the rules that stay. Rules are in the order of their creation, so all from the first difference on are made again.
func keptRules(before, after []routingRule) (n int) {
	for n < min(len(before), len(after)) && sameRule(before[n], after[n]) {
		n++
	}
	return n
}

// findPath returns the zero value if no path has the text.
func findPath(paths []routingPath, text string) routingPath {
	if i := slices.IndexFunc(paths, func(p routingPath) bool { return p.Path == text }); i >= 0 {
		return paths[i]
	}
	return routingPath{}
}

// routingDiff is how one set of paths differs from another, in the form in which Fastly describes a draft.
type routingDiff struct {
	Added    []routingPath `json:"added"`
	Modified []routingPath `json:"modified"`
	Deleted  []routingPath `json:"deleted"`
}

func diffPaths(before, after []routingPath) (diff routingDiff) {
	for _, wanted := range after {
		if old := findPath(before, wanted.Path); old.Path == "" {
			diff.Added = append(diff.Added, wanted)
		} else if !slices.EqualFunc(old.Rules, wanted.Rules, sameRule) {
			diff.Modified = append(diff.Modified, wanted)
		}
	}
	diff.Deleted = slices.DeleteFunc(slices.Clone(before), func(old routingPath) bool { return findPath(after, old.Path).Path != "" })
	return diff
}

func (d routingDiff) isEmpty() bool { return len(d.Added)+len(d.Modified)+len(d.Deleted) == 0 }

// isPartOf is for a draft's diff. Only added paths are known to come with their text and their rules, so it also counts the others.
func (d routingDiff) isPartOf(own routingDiff) bool {
	within := func(found, own []routingPath) bool {
		return len(found) <= len(own) && !slices.ContainsFunc(found, func(p routingPath) bool { return findPath(own, p.Path).Path != p.Path })
	}
	return within(d.Added, own.Added) && within(d.Modified, own.Modified) && within(d.Deleted, own.Deleted) &&
		!slices.ContainsFunc(d.Added, func(p routingPath) bool { return len(p.Rules) > len(findPath(own.Added, p.Path).Rules) })
}

// routingAPI sends the requests about one routing config.
type routingAPI struct {
	client *api.Client
	id     string
}

func (r routingAPI) request(method string, body any, segments ...string) api.Request {
	return api.Request{Method: method, Path: routingConfigs.Path + api.Path(append([]string{r.id}, segments...)...), JSON: body, LockKey: r.id}
}

func listRouting[T any](ctx context.Context, r routingAPI, segments ...string) ([]T, error) {
	request := r.request(http.MethodGet, nil, segments...)
	request.Query = url.Values{"limit": {"100"}}
	return api.List[T](ctx, r.client, request, api.CursorPaging)
}

func (r routingAPI) draftDiff(ctx context.Context) (diff routingDiff, err error) {
	err = r.client.Do(ctx, r.request(http.MethodGet, nil, "draft", "diff"), &diff)
	return diff, crud.IgnoreNotFound(err)
}

func (r routingAPI) discardDraft(ctx context.Context) error {
	return crud.IgnoreNotFound(r.client.Delete(ctx, r.request(http.MethodDelete, nil, "draft")))
}

func (r routingAPI) read(ctx context.Context) (routingConfig, error) {
	found, err := routingConfigs.Get(ctx, r.client, r.id)
	if err != nil {
		return found, err
	}
	return r.withLivePaths(ctx, found)
}

// withLivePaths adds the paths of the active version, oldest first, unless a draft may hide them.
func (r routingAPI) withLivePaths(ctx context.Context, config routingConfig) (routingConfig, error) {
	if config.State == stateDraftOnly {
		diff, err := r.draftDiff(ctx)
		config.hasDraft = !diff.isEmpty()
		return config, err
	}
	if config.hasDraft = config.State == stateActiveWithDraft; config.hasDraft {
		return config, nil
	}
	listed, err := listRouting[routingPath](ctx, r, "paths")
	if err != nil {
		return config, crud.IgnoreNotFound(err) // An empty list has been seen to be a 404.
	}
	slices.Reverse(listed)
	config.paths, err = parallel.Map(ctx, listed, func(ctx context.Context, p routingPath) (_ routingPath, err error) {
		p.Rules, err = listRouting[routingRule](ctx, r, "paths", p.ID, "rules")
		return p, err
	})
	return config, crud.MaskNotFound(err)
}

var (
	errSharedDraft = errors.New("someone else has written to the draft during this apply, so it was neither activated nor discarded, and the live routing is as it was. " +
		"The draft also has changes from this apply. " + draftAdvice)
	errNotLive = errors.New("the draft was activated, but Fastly goes on reporting other paths or rules. Run terraform plan to see them")
)

// publish takes a config that has no draft from its live paths to the wanted ones, in one activation. awaitLive reads them back.
func (r routingAPI) publish(ctx context.Context, live, wanted []routingPath) error {
	own := diffPaths(live, wanted)
	if own.isEmpty() {
		return nil
	}
	// The diff shows whether a new path's rule was written although its reply was lost. After any other such write, the draft is started again.
	return r.client.RetryRefusal(ctx, api.MayHaveTakenEffect, func() error {
		err := r.writeDraft(ctx, live, own)
		if err == nil {
			err = r.activate(ctx, live, own)
		}
		if err == nil || errors.Is(err, errSharedDraft) {
			return err
		}
		return r.abandonDraft(context.WithoutCancel(ctx), own, err)
	})
}

// awaitLive reads the config until Fastly reports the paths that were published.
func (r routingAPI) awaitLive(ctx context.Context, wanted []routingPath) (found routingConfig, err error) {
	err = r.client.RetryRefusal(ctx, func(err error) bool { return errors.Is(err, errNotLive) }, func() (err error) {
		found, err = r.read(ctx)
		if err == nil && (found.hasDraft || !diffPaths(found.paths, wanted).isEmpty()) {
			return errNotLive
		}
		return err
	})
	return found, err
}

func (r routingAPI) writeDraft(ctx context.Context, live []routingPath, own routingDiff) error {
	for _, old := range own.Deleted {
		if err := r.client.Delete(ctx, r.request(http.MethodDelete, nil, "paths", old.ID)); err != nil {
			return err
		}
	}
	for _, wanted := range slices.Concat(own.Modified, own.Added) {
		if err := r.writePath(ctx, findPath(live, wanted.Path), wanted); err != nil {
			return err
		}
	}
	return nil
}

func (r routingAPI) writePath(ctx context.Context, old, wanted routingPath) error {
	isNew := old.ID == ""
	if isNew {
		request := r.request(http.MethodPost, routingPath{Path: wanted.Path}, "paths")
		request.Verify = func() error { return api.Expect(old.ID != "", "an ID") }
		if err := r.client.Do(ctx, request, &old); err != nil {
			return err
		}
	}
	kept := keptRules(old.Rules, wanted.Rules)
	for _, rule := range old.Rules[kept:] {
		if err := r.client.Delete(ctx, r.request(http.MethodDelete, nil, "paths", old.ID, "rules", rule.ID)); err != nil {
			return err
		}
	}
	for i, rule := range wanted.Rules[kept:] {
		rule.ID = ""
		request := r.request(http.MethodPost, rule, "paths", old.ID, "rules")
		if isNew {
			request.TookEffect = func(ctx context.Context) (bool, error) {
				diff, err := r.draftDiff(ctx)
				return len(findPath(diff.Added, wanted.Path).Rules) > i, err
			}
		}
		if err := r.client.Do(ctx, request, nil); err != nil {
			return err
		}
	}
	return nil
}

func (r routingAPI) checkDraftIsOwn(ctx context.Context, own routingDiff) error {
	diff, err := r.draftDiff(ctx)
	if err == nil && !diff.isPartOf(own) {
		return errSharedDraft
	}
	return err
}

func (r routingAPI) activate(ctx context.Context, live []routingPath, own routingDiff) error {
	for _, wanted := range own.Modified {
		old := findPath(live, wanted.Path)
		listed, err := listRouting[routingRule](ctx, r, "paths", old.ID, "rules")
		if err != nil {
			return err
		}
		if !slices.EqualFunc(listed, old.Rules, sameRule) && !slices.EqualFunc(listed, wanted.Rules, sameRule) {
			return errSharedDraft
		}
	}
	if err := r.checkDraftIsOwn(ctx, own); err != nil {
		return err
	}
	request := r.request(http.MethodPost, nil, "activate")
	request.TookEffect = func(ctx context.Context) (bool, error) {
		found, err := routingConfigs.Get(ctx, r.client, r.id)
		return found.State == stateActive, err
	}
	request.CheckBeforeRetry = func(ctx context.Context) error { return r.checkDraftIsOwn(ctx, own) }
	return r.client.Do(ctx, request, nil)
}

// abandonDraft discards what a failed apply has written, which the next apply could not tell from someone else's draft.
// If the draft stays, the error loses its type, so that nothing is retried on top of it.
func (r routingAPI) abandonDraft(ctx context.Context, own routingDiff, cause error) error {
	err := r.checkDraftIsOwn(ctx, own)
	if err == nil {
		err = r.discardDraft(ctx)
	}
	if err != nil {
		return crud.MaskNotFound(fmt.Errorf("%w\n\nThe unfinished draft is still there: %w", cause, err))
	}
	return cause
}
