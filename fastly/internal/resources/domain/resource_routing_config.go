package domain

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/ledger"
	"terraform-provider-fastly/fastly/internal/service"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/shim"
)

const stateDraftOnly, stateActive, stateActiveWithDraft = "draft-only", "active", "active-with-draft"

type routingConfig struct {
	ID          string `json:"id,omitempty"`
	Name        string `json:"name"`
	State       string `json:"state,omitempty"`
	ActivatedAt string `json:"activated_at,omitempty"`

	// withLivePaths fills these in.
	paths    []routingPath
	hasDraft bool
}

func (o routingConfig) ObjectID() string { return o.ID }

var routingConfigs = api.Collection[routingConfig]{
	Path:      "/domain-management/v1/routing-configs",
	Paging:    api.CursorPaging,
	ListQuery: url.Values{"limit": {"100"}},
	LockKey:   api.AccountLock,
	Matches:   func(sent, listed routingConfig) bool { return sent.Name == listed.Name },
	Verify: func(found routingConfig) error {
		return api.Expect(slices.Contains([]string{stateDraftOnly, stateActive, stateActiveWithDraft}, found.State), "a state that this provider knows")
	},
}

const (
	discardDraft = "discard_draft"
	draftAdvice  = "Activate or discard the draft at Fastly, or set " + discardDraft + " = true and apply"
)

var errOthersDraft = errors.New("the routing config has a draft with changes that are not live, which this would publish or lose. " + draftAdvice)

func routingConfigSchema() crud.Attributes {
	blocks := func(description string, attributes crud.Attributes) *schema.Schema {
		return &schema.Schema{Type: schema.TypeList, Optional: true, Description: description, Elem: &schema.Resource{Schema: attributes}}
	}
	rules := blocks("The path's rules, in order. The first that matches a request decides where it goes.", crud.Attributes{
		"action_type":  crud.OneOf(crud.RequiredString("What to do with the request."), "service"),
		"action_value": crud.RequiredString("ID of the service that gets the request."),
		"rule_id":      crud.ComputedString("ID of the rule. Editing or moving a rule gives a new ID to it and to the path's later rules."),
		"is_default":   crud.Computed(schema.TypeBool, "Whether the rule has no condition."),
		"condition": blocks("What a request has to match. A rule with no condition is the path's default. A path has at most one, which should come last.", crud.Attributes{
			"type":     crud.OneOf(crud.RequiredString("What to compare."), "header"),
			"key":      crud.OptionalString("The name of the header, which a `header` condition needs."),
			"operator": crud.OneOf(crud.RequiredString("How to compare."), "equals", "starts_with", "ends_with", "contains"),
			"value":    crud.RequiredString("The text to compare with."),
		}),
	})
	rules.Optional, rules.Required, rules.MinItems = false, true, 1
	return crud.Attributes{
		"name": crud.Validated(crud.RequiredForceNew("The name of the routing config."), func(name string) error {
			if name == "" || utf8.RuneCountInString(name) > 255 {
				return errors.New("a name has from 1 to 255 characters")
			}
			return nil
		}),
		"path": blocks("A path and its rules. Paths that are added elsewhere are planned for removal.", crud.Attributes{
			"path": crud.Validated(crud.RequiredString("The path of the URL, which starts with `/`."), func(path string) error {
				if !strings.HasPrefix(path, "/") || utf8.RuneCountInString(path) > 2048 {
					return errors.New("a path starts with / and has at most 2,048 characters")
				}
				return nil
			}),
			"path_id": crud.ComputedString("ID of the path."),
			"rule":    rules,
		}),
		discardDraft: crud.OptionalFlag("Whether an apply discards a draft that it finds at Fastly. Without it, a plan that changes or destroys a config with a draft fails."),
		model.AllowDomainGap: crud.OptionalFlag("Allows a change that leaves requests unserved: moving a path off a service in the apply that destroys that service, " +
			"moving a path to a service with no active version, or removing every path while the config has domains."),
		"routing_config_id": crud.ComputedString("ID of the routing config."),
		"state":             crud.ComputedString("`draft-only` until the config is first activated, and then `active` or `active-with-draft`."),
		"activated_at":      crud.ComputedString("When the config was last activated, if Fastly reports that."),
	}
}

func resourceRoutingConfig() crud.Resource {
	return crud.Lifecycle[routingConfig]{
		Noun: "the routing config",
		Description: "Sends the requests for a versionless domain to different services, by path and by header. " +
			"An apply makes all its changes live together, or none of them.",
		Schema:        routingConfigSchema(),
		CustomizeDiff: planRoutingConfig,
		Collection:    routingConfigs,
		AfterGet:      completeRoutingConfig,
		Flatten:       flattenRoutingConfig,
		Create:        createRoutingConfig,
		Update:        updateRoutingConfig,
		Delete:        deleteRoutingConfig,
	}.Resource()
}

// pathsOf reads a configuration, a plan or a state. Text that is not known is empty.
func pathsOf(resource shim.Attributes) []routingPath {
	return crud.Map(resource.KnownBlocks("path"), func(path shim.Attributes) routingPath {
		return routingPath{path.GetString("path_id", ""), path.GetString("path", ""), crud.Map(path.KnownBlocks("rule"), ruleOf)}
	})
}

func ruleOf(rule shim.Attributes) routingRule {
	conditions := crud.Map(rule.KnownBlocks("condition"), func(c shim.Attributes) routingCondition {
		return routingCondition{c.GetString("type", ""), c.GetString("key", ""), c.GetString("operator", ""), c.GetString("value", "")}
	})
	return routingRule{rule.GetString("rule_id", ""), routingAction{rule.GetString("action_type", ""), rule.GetString("action_value", "")}, conditions}
}

func servicesOf(paths ...routingPath) (ids []string) {
	for _, path := range paths {
		ids = append(ids, crud.Map(path.Rules, func(rule routingRule) string { return rule.Action.Value })...)
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

func completeRoutingConfig(ctx context.Context, client *api.Client, found routingConfig) (routingConfig, error) {
	call, remote := shim.CallFrom(ctx), routingAPI{client, found.ID}
	// This is the read-back of an apply that has published paths.
	if prior, wanted := pathsOf(call.Prior), pathsOf(call.Planned); call.Planned.Exists() && !diffPaths(prior, wanted).isEmpty() {
		live, err := remote.awaitLive(ctx, wanted)
		if err == nil {
			shim.Ledger(ctx).Record(ledger.Write, service.LinkedServices, servicesOf(prior...)...)
		}
		return live, err
	}
	found, err := remote.withLivePaths(ctx, found)
	switch {
	case err != nil || !found.hasDraft:
	case found.State == stateActiveWithDraft && call.Prior.GetString("name", "") == "" && !call.Planned.Exists():
		err = errors.New("it has a draft, which may hide the paths that are live. Activate or discard the draft at Fastly, and then import it")
	default:
		shim.Warn(ctx, "A routing config has a draft", "Routing config "+found.ID+" has changes that are not live. Until they are gone, Terraform neither refreshes nor changes its paths. "+draftAdvice+".")
	}
	return found, err
}

func flattenRoutingConfig(d *schema.ResourceData, o routingConfig) crud.Values {
	values := crud.Values{"name": o.Name, "routing_config_id": o.ID, "state": o.State, "activated_at": o.ActivatedAt}
	if o.State == stateActiveWithDraft {
		return values
	}
	// Paths have no order at Fastly, so they keep the one that they have here, and new ones come last.
	rank, known := map[string]int{}, d.Get("path.#").(int)
	for i := range known {
		rank[crud.GetString(d, fmt.Sprintf("path.%d.path", i))] = i - known
	}
	slices.SortStableFunc(o.paths, func(a, b routingPath) int { return rank[a.Path] - rank[b.Path] })
	values["path"] = crud.Map(o.paths, func(path routingPath) any {
		return crud.Values{"path": path.Path, "path_id": path.ID, "rule": crud.Map(path.Rules, flattenRule)}
	})
	return values
}

func flattenRule(rule routingRule) any {
	return crud.Values{
		"rule_id": rule.ID, "action_type": rule.Action.Type, "action_value": rule.Action.Value, "is_default": len(rule.Conditions) == 0,
		"condition": crud.Map(rule.Conditions, func(c routingCondition) any {
			return crud.Values{"type": c.Type, "key": c.Key, "operator": c.Operator, "value": c.Value}
		}),
	}
}

func createRoutingConfig(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if err := crud.Create(ctx, client, d, routingConfigs, routingConfig{Name: crud.GetString(d, "name")}); err != nil {
		return err
	}
	return routingAPI{client, d.Id()}.publish(ctx, nil, pathsOf(shim.CallFrom(ctx).Planned))
}

func updateRoutingConfig(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	call, remote := shim.CallFrom(ctx), routingAPI{client, d.Id()}
	prior, wanted := pathsOf(call.Prior), pathsOf(call.Planned)
	live, err := remote.read(ctx)
	if err == nil && live.hasDraft && call.Planned.GetBool(discardDraft, false) {
		if err = remote.discardDraft(ctx); err == nil {
			shim.Warn(ctx, "A draft was discarded", "Routing config "+d.Id()+" had changes that were not live, and "+discardDraft+" is true.")
			live, err = remote.read(ctx)
		}
	}
	switch {
	case err != nil || live.hasDraft && diffPaths(prior, wanted).isEmpty():
		return err
	case live.hasDraft:
		return errOthersDraft
	case !diffPaths(live.paths, prior).isEmpty() && !diffPaths(live.paths, wanted).isEmpty():
		return errors.New("its live paths or rules are not those that the plan saw, so they were left as they are. Plan again, with a refresh")
	}
	for _, path := range diffPaths(live.paths, wanted).Modified {
		had := servicesOf(findPath(live.paths, path.Path))
		for _, id := range servicesOf(path) {
			if len(had) == 0 || slices.Contains(had, id) {
				continue
			}
			if err := checkTargetIsActive(ctx, client, had[0], id); err != nil {
				return fmt.Errorf("routing was left as it is, because of the service in an action_value: %w", err)
			}
		}
	}
	return remote.publish(ctx, live.paths, wanted)
}

// deleteRoutingConfig sends one write, so a config that Fastly will not delete goes on routing as it did.
func deleteRoutingConfig(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if err := checkNoDraft(ctx, client, d.Id(), d.Get(discardDraft).(bool)); err != nil {
		return err
	}
	forced := routingConfigs
	forced.WriteQuery = url.Values{"force": {"true"}} // An active config needs it.
	err := forced.Delete(ctx, client, d.Id())
	if api.IsConflict(err) {
		return fmt.Errorf("%w\n\nFastly keeps a routing config that has domains. %s", err, moveDomainsAdvice)
	}
	return err
}
