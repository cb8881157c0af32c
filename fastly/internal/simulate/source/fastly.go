package source

import (
	"context"
	"fmt"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/parallel"
	"terraform-provider-fastly/fastly/internal/service/lookup"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
	"terraform-provider-fastly/fastly/internal/simulate"
)

// AtFastly reads a version of a service, and what its dictionaries, ACLs and dynamic snippets hold now.
func AtFastly(ctx context.Context, client *api.Client, selector lookup.Selector) (Found, error) {
	snapshot, err := lookup.ReadSnapshot(ctx, client, selector)
	if err != nil {
		return Found{}, err
	}
	if snapshot.Type == catalog.Compute {
		return Found{}, fmt.Errorf("%s is a Compute service, and only VCL is simulated", snapshot.ServiceID)
	}
	state := snapshot.State()
	found := Found{Name: fmt.Sprintf("%s@%d", state.ID, snapshot.Number), Source: simulate.Source{State: state}, Inputs: simulate.NewInputs()}
	if !snapshot.Active {
		found.Notes = []string{fmt.Sprintf(notActive, snapshot.Number)}
	}
	return found, parallel.Run(ctx,
		func(ctx context.Context) error { return readContents(ctx, client, state, found.Inputs) },
		func(ctx context.Context) error {
			snippets := state.Blocks[catalog.DynamicSnippet]
			err := version.ReadSnippets(ctx, client, state.ID, snippets)
			for _, snippet := range snippets {
				found.Inputs.DynamicSnippets[snippet.Name()] = simulate.Text{Value: snippet[model.SnippetContent].Text}
			}
			return err
		},
	)
}

func readContents(ctx context.Context, client *api.Client, state model.State, into simulate.Inputs) error {
	contents, err := version.ReadContents(ctx, client, state)
	if err != nil {
		return err
	}
	for name, items := range contents.Items {
		into.Dictionaries[name] = simulate.Dictionary{Items: map[string]simulate.Text{}}
		for _, item := range items {
			into.Dictionaries[name].Items[item.Key] = simulate.Text{Value: item.Value}
		}
	}
	for name, entries := range contents.Entries {
		var acl simulate.ACL
		for _, entry := range entries {
			subnet := ""
			if entry.Subnet != nil {
				subnet = fmt.Sprint(int(*entry.Subnet))
			}
			if err := simulate.AddEntry(&acl, catalog.ACLKey(entry.IP, subnet, entry.Negated != 0)); err != nil {
				return fmt.Errorf("reading the entries of acl %q: %w", name, err)
			}
		}
		into.ACLs[name] = acl
	}
	return nil
}
