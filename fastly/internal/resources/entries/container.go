package entries

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

const batchSize = 1000

const (
	opCreate = "create"
	opUpdate = "update"
	opDelete = "delete"
)

// change is one operation of a batch.
type change struct {
	op, name string
	entry
}

// container is one dictionary, ACL or store at Fastly.
type container struct {
	*collection
	client              *api.Client
	path                string
	service, dictionary string // where they apply

	// held is the best knowledge of what the container has.
	held entries
	// writeOnly means that held can come only from state and from our own writes.
	writeOnly bool
}

// open fails with crud.ErrGone if the container's service is deleted, since its contents may still answer.
func (k *collection) open(ctx context.Context, client *api.Client, d *schema.ResourceData) (*container, error) {
	c := &container{collection: k, client: client, path: k.path(d), held: k.indexOf(d.GetRawState())}
	c.service, _ = d.Get("service_id").(string)
	c.dictionary, _ = d.Get("dictionary_id").(string)
	if c.service == "" {
		return c, nil
	}
	return c, requireService(ctx, client, c.service)
}

func requireService(ctx context.Context, client *api.Client, id string) error {
	deleted, err := client.ServiceDeleted(ctx, id)
	if deleted {
		return fmt.Errorf("service %s: %w", id, crud.ErrGone)
	}
	return err
}

// load reads every entry.
func (c *container) load(ctx context.Context) error {
	if c.writeOnly {
		return nil
	}
	listed, err := c.list(ctx, c.client, c.path)
	if err == nil {
		c.held = c.index(listed)
	}
	return c.unlessWriteOnly(ctx, err)
}

// probe finds out only whether the container is there.
func (c *container) probe(ctx context.Context) error {
	request := api.Request{Path: c.path}
	if c.service != "" {
		request.Query = url.Values{"per_page": {"1"}}
	}
	return c.unlessWriteOnly(ctx, c.client.Do(ctx, request, nil))
}

// unlessWriteOnly drops a refusal to list a dictionary if its being write-only explains that.
func (c *container) unlessWriteOnly(ctx context.Context, refusal error) error {
	failure, refused := errors.AsType[*api.Error](refusal)
	if !refused || c.dictionary == "" || failure.Status/100 != 4 {
		return refusal
	}
	details, err := c.client.Details(ctx, c.service, 0)
	if err != nil {
		return crud.MaskNotFound(err)
	}
	type dictionary struct {
		ID        string
		WriteOnly bool `json:"write_only"`
	}
	versions := []int{details.ActiveVersion(), details.LatestVersion()}
	// Its items outlast its place in those two. A 404 is not worth the search.
	for version := details.LatestVersion() - 1; version > 0 && !api.IsNotFound(refusal); version-- {
		versions = append(versions, version)
	}
	for _, version := range slices.DeleteFunc(versions, func(version int) bool { return version == 0 }) {
		var dictionaries []dictionary
		if err := c.client.Get(ctx, api.VersionRef{Service: c.service, Number: version}.Path("dictionary"), &dictionaries); err != nil {
			return crud.MaskNotFound(err)
		}
		if c.writeOnly = slices.Contains(dictionaries, dictionary{c.dictionary, true}); c.writeOnly {
			return nil
		}
		if slices.Contains(dictionaries, dictionary{c.dictionary, false}) {
			break
		}
	}
	return refusal
}

// changes lists deletions first, so that a container at its quota has room for the rest.
func (c *container) changes(wanted, dropped entries) (changes []change) {
	for _, name := range dropped.names() {
		if c.held.has(name) {
			changes = append(changes, change{opDelete, name, c.held[name]})
		}
	}
	for _, name := range c.differing(wanted, c.held).names() {
		next := change{opCreate, name, c.tidy(wanted[name])}
		if held, exists := c.held[name]; exists {
			next.op, next.key, next.id = opUpdate, held.key, held.id
		}
		changes = append(changes, next)
	}
	return changes
}

// converge writes wanted and deletes dropped, and touches nothing else. It needs held to be loaded.
func (c *container) converge(ctx context.Context, wanted, dropped entries) error {
	for changes := c.changes(wanted, dropped); len(changes) > 0; {
		doubted := false
		for batch := range slices.Chunk(changes, batchSize) {
			if err := c.send(ctx, batch, &doubted); err != nil {
				_ = c.load(ctx) // part of the batch may have taken effect; failing this, held is as good as it gets
				return err
			}
		}
		if err := c.load(ctx); err != nil {
			return err
		}
		left := c.changes(wanted, dropped)
		if len(left) > 0 && (!doubted || len(left) >= len(changes)) {
			shim.Warn(ctx, "Fastly does not show all that was written", fmt.Sprintf(
				"It accepted every change to %s, but %d did not show when it was read back, starting with %s. They may be delayed, or over a quota.",
				c.container, len(left), crud.Quote(left[0].name)))
			return nil
		}
		changes = left
	}
	return nil
}

// send repeats a batch only if none of it took effect. Otherwise it sets doubted, and leaves any remainder to the caller.
func (c *container) send(ctx context.Context, batch []change, doubted *bool) error {
	landed := false
	request := api.Request{
		Method: http.MethodPatch, Path: c.path, JSON: api.Record{c.batchMember: crud.Map(batch, c.operation)}, Idempotent: c.writeOnly,
		TookEffect: func(ctx context.Context) (bool, error) {
			err := c.load(ctx)
			landed = err == nil && slices.ContainsFunc(batch, c.shows)
			return landed, err
		},
	}
	err := c.client.Do(api.WithSecrets(ctx, crud.Map(batch, func(ch change) string { return ch.value })...), request, nil)
	if c.writeOnly && api.IsNotFound(err) {
		err = c.sendInHalves(ctx, batch, err)
	}
	if *doubted = *doubted || landed; err != nil || landed {
		return err
	}
	for _, done := range batch {
		if c.held[done.name] = done.entry; done.op == opDelete {
			delete(c.held, done.name)
		}
	}
	return nil
}

// sendInHalves gets past deletes of keys that a write-only dictionary turns out not to have.
func (c *container) sendInHalves(ctx context.Context, batch []change, notFound error) error {
	if !slices.ContainsFunc(batch, func(ch change) bool { return ch.op == opDelete }) {
		return notFound
	}
	if len(batch) == 1 {
		return nil
	}
	if err := c.send(ctx, batch[:len(batch)/2], new(bool)); err != nil {
		return err
	}
	return c.send(ctx, batch[len(batch)/2:], new(bool))
}

func (c *container) shows(ch change) bool {
	if ch.op == opDelete {
		return !c.held.has(ch.name)
	}
	return c.held.has(ch.name) && c.tidy(c.held[ch.name]) == c.tidy(ch.entry)
}

// heldAs returns what is held, spelled as the first of spellings that has it. Unless whole, it has only their entries.
func (c *container) heldAs(whole bool, spellings ...entries) entries {
	result := entries{}
	for name, held := range c.held {
		i := slices.IndexFunc(spellings, func(spelling entries) bool { return spelling.has(name) })
		if i >= 0 {
			spelled := spellings[i][name]
			if c.tidy(spelled).value == c.tidy(held).value {
				held.value = spelled.value
			}
			held.key, held.subnet = spelled.key, spelled.subnet
		}
		if i >= 0 || whole {
			result[name] = held
		}
	}
	return result
}
