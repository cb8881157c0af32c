package ngwaf

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// listing declares a data source that reads the whole of a collection into one attribute.
type listing[T api.Object] struct {
	Noun        string // It names the objects in errors, as in "the signals".
	Description string
	Scope       scope
	Collection  api.Collection[T]

	Attribute string
	// Type is schema.TypeList, which keeps Fastly's order, or schema.TypeSet.
	Type    schema.ValueType
	Columns crud.Attributes
	// Flatten returns the columns of one object, or nil to leave the object out.
	Flatten func(T) crud.Values
}

func (l listing[T]) dataSource() *schema.Resource {
	objects := crud.ComputedSet("One element for each of "+l.Noun+".", l.Columns)
	if l.Type == schema.TypeList {
		objects.Type, objects.Set = schema.TypeList, nil
	}
	attributes := crud.Attributes{l.Attribute: objects}
	if l.Scope == workspaceScope {
		attributes["workspace_id"] = crud.RequiredString("ID of the workspace.")
	}
	return crud.DataSource(l.Noun, l.Description, attributes, l.read)
}

func (l listing[T]) read(ctx context.Context, client *api.Client, d *schema.ResourceData) (crud.Values, error) {
	listed, err := crud.Bind(l.Collection, d).List(ctx, client, nil)
	// It is not known whether the list of a missing workspace is a 404 or empty, so the workspace itself is asked for.
	if l.Scope == workspaceScope && len(listed) == 0 && crud.IgnoreNotFound(err) == nil {
		if err := checkWorkspaceExists(ctx, client, crud.GetString(d, "workspace_id")); err != nil {
			return nil, err
		}
	}
	rows := []any{}
	for _, object := range listed {
		if row := l.Flatten(object); row != nil {
			rows = append(rows, row)
		}
	}
	return crud.Values{l.Attribute: rows}, err
}

func dataSourceWorkspaces() *schema.Resource {
	return listing[workspace]{
		Noun: "the workspaces", Description: "Lists the account's Next-Gen WAF workspaces.",
		Scope: accountScope, Collection: workspaces, Attribute: "workspaces", Type: schema.TypeSet,
		Columns: crud.Attributes{
			"id":   crud.ComputedString("ID of the workspace."),
			"name": crud.ComputedString("Name of the workspace."),
		},
		Flatten: func(w workspace) crud.Values { return crud.Values{"id": w.ID, "name": w.Name} },
	}.dataSource()
}

func dataSourceRules(s scope) *schema.Resource {
	return listing[rule]{
		Noun:        "the rules",
		Description: "Lists the " + s.name + "'s own Next-Gen WAF rules, of every type.",
		Scope:       s,
		Collection:  rulesIn(s),
		Attribute:   "rules",
		Type:        schema.TypeList,
		Columns: crud.Attributes{
			"id":          crud.ComputedString("ID of the rule."),
			"type":        crud.ComputedString("Type of the rule."),
			"description": crud.ComputedString("Description of the rule."),
			"enabled":     crud.Computed(schema.TypeBool, "Whether the rule is on."),
			"created_at":  crud.ComputedString("When the rule was created, in RFC 3339 format."),
			"updated_at":  crud.ComputedString("When the rule was last changed, in RFC 3339 format."),
		},
		Flatten: func(r rule) crud.Values {
			// It is not known whether Fastly lists the account's rules among those of a workspace.
			if r.Scope.Type != s.name {
				return nil
			}
			return crud.Values{
				"id": r.ID, "type": r.Type, "description": r.Description, "enabled": r.Enabled,
				"created_at": formatTime(r.CreatedAt), "updated_at": formatTime(r.UpdatedAt),
			}
		},
	}.dataSource()
}

func dataSourceLists(s scope) *schema.Resource {
	return listing[list]{
		Noun: "the lists", Description: "Reads the Next-Gen WAF lists of the " + s.name + ", without their entries.",
		Scope: s, Collection: listsIn(s), Attribute: "lists", Type: schema.TypeList,
		Columns: crud.Attributes{
			"id":           crud.ComputedString("ID of the list."),
			"name":         crud.ComputedString("Name of the list."),
			"description":  crud.ComputedString("Description of the list."),
			"type":         crud.ComputedString("What the entries are, such as `ip` or `string`."),
			"reference_id": crud.ComputedString("The value by which a rule refers to the list."),
			"created_at":   crud.ComputedString("When the list was created, in RFC 3339 format."),
			"updated_at":   crud.ComputedString("When the list last changed, in RFC 3339 format."),
		},
		Flatten: func(l list) crud.Values {
			return crud.Values{
				"id": l.ID, "name": l.Name, "description": l.Description, "type": string(l.Type), "reference_id": l.ReferenceID,
				"created_at": formatTime(l.CreatedAt), "updated_at": formatTime(l.UpdatedAt),
			}
		},
	}.dataSource()
}

func dataSourceSignals(s scope) *schema.Resource {
	return listing[signal]{
		Noun: "the signals", Description: "Lists the custom Next-Gen WAF signals of the " + s.name + ".",
		Scope: s, Collection: signalsIn(s), Attribute: "signals", Type: schema.TypeList,
		Columns: crud.Attributes{
			"id":          crud.ComputedString("ID of the signal."),
			"name":        crud.ComputedString("Name of the signal."),
			"description": crud.ComputedString("Description of the signal."),
			"tag_name":    crud.ComputedString("The value by which a rule refers to the signal. The resource calls it `reference_id`."),
		},
		Flatten: func(found signal) crud.Values {
			return crud.Values{"id": found.ID, "name": found.Name, "description": found.Description, "tag_name": found.ReferenceID}
		},
	}.dataSource()
}

func dataSourceThresholds() *schema.Resource {
	return listing[threshold]{
		Noun: "the thresholds", Description: "Lists the IDs of the thresholds in a Next-Gen WAF workspace.",
		Scope: workspaceScope, Collection: thresholdCollection(),
		Attribute: "thresholds", Type: schema.TypeSet,
		Columns: crud.Attributes{"id": crud.ComputedString("ID of the threshold.")},
		Flatten: func(t threshold) crud.Values { return crud.Values{"id": t.ID} },
	}.dataSource()
}

func dataSourceRedactions() *schema.Resource {
	return listing[redaction]{
		Noun: "the redactions", Description: "Lists the redactions in a Next-Gen WAF workspace.",
		Scope: workspaceScope, Collection: redactionCollection(),
		Attribute: "redactions", Type: schema.TypeSet,
		Columns: crud.Attributes{
			"id":    crud.ComputedString("ID of the redaction."),
			"field": crud.ComputedString("Name of the parameter or the header, in lower case."),
			"type":  crud.ComputedString("Where the field is."),
		},
		Flatten: func(r redaction) crud.Values { return crud.Values{"id": r.ID, "field": r.Field, "type": r.Type} },
	}.dataSource()
}

func dataSourceVirtualPatches() *schema.Resource {
	return listing[virtualPatch]{
		Noun: "the virtual patches", Description: "Lists Fastly's virtual patches, with their settings in a Next-Gen WAF workspace.",
		Scope: workspaceScope, Collection: virtualPatchCollection(),
		Attribute: "virtual_patches", Type: schema.TypeSet,
		Columns: crud.Attributes{
			"id":      crud.ComputedString("ID of the patch, such as `CVE-2017-5638`."),
			"enabled": crud.Computed(schema.TypeBool, "Whether the patch is on."),
			"mode":    crud.ComputedString("`log` or `block`. The resource calls it `action`."),
		},
		Flatten: func(p virtualPatch) crud.Values { return crud.Values{"id": p.ID, "enabled": p.Enabled, "mode": p.Mode} },
	}.dataSource()
}

func (k alertKind) dataSource() *schema.Resource {
	return listing[alert]{
		Noun: "the alert integrations", Description: "Lists the IDs of the integrations that send a Next-Gen WAF workspace's alerts to " + k.destination + ".",
		Scope: workspaceScope, Collection: alertCollection(),
		Attribute: k.name + "_alerts", Type: schema.TypeSet,
		Columns: crud.Attributes{"id": crud.ComputedString("ID of the integration.")},
		Flatten: func(a alert) crud.Values {
			// Fastly has no filter by kind.
			if a.Type != k.wireType {
				return nil
			}
			return crud.Values{"id": a.ID}
		},
	}.dataSource()
}
