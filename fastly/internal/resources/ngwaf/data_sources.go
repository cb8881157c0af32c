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
	Type schema.ValueType
	// IDDescription describes the attribute id, which every element has beside the Columns.
	IDDescription string
	Columns       []column[T]
	// Omits, which may be nil, is true of the objects that Fastly lists and the data source does not.
	Omits func(T) bool
}

// column is one attribute of a listing's elements.
type column[T any] struct {
	name   string
	schema *schema.Schema
	value  func(T) any
}

func textColumn[T any](name, description string, value func(T) string) column[T] {
	return column[T]{name, crud.ComputedString(description), func(object T) any { return value(object) }}
}

func flagColumn[T any](name, description string, value func(T) bool) column[T] {
	return column[T]{name, crud.Computed(schema.TypeBool, description), func(object T) any { return value(object) }}
}

func (l listing[T]) dataSource() crud.Resource {
	columns := crud.Attributes{"id": crud.ComputedString(l.IDDescription)}
	for _, c := range l.Columns {
		columns[c.name] = c.schema
	}
	objects := crud.ComputedSet("One element for each of "+l.Noun+".", columns)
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
		if l.Omits != nil && l.Omits(object) {
			continue
		}
		row := crud.Values{"id": object.ObjectID()}
		for _, c := range l.Columns {
			row[c.name] = c.value(object)
		}
		rows = append(rows, row)
	}
	return crud.Values{l.Attribute: rows}, err
}

func dataSourceWorkspaces() crud.Resource {
	return listing[workspace]{
		Noun: "the workspaces", Description: "Lists the account's Next-Gen WAF workspaces.",
		Scope: accountScope, Collection: workspaces, Attribute: "workspaces", Type: schema.TypeSet, IDDescription: "ID of the workspace.",
		Columns: []column[workspace]{textColumn("name", "Name of the workspace.", func(w workspace) string { return w.Name })},
	}.dataSource()
}

func dataSourceRules(s scope) crud.Resource {
	return listing[rule]{
		Noun: "the rules", Description: "Lists the " + s.name + "'s own Next-Gen WAF rules, of every type.",
		Scope: s, Collection: rulesIn(s), Attribute: "rules", Type: schema.TypeList, IDDescription: "ID of the rule.",
		Columns: []column[rule]{
			textColumn("type", "Type of the rule.", func(r rule) string { return r.Type }),
			textColumn("description", "Description of the rule.", func(r rule) string { return r.Description }),
			flagColumn("enabled", "Whether the rule is on.", func(r rule) bool { return r.Enabled }),
			textColumn("created_at", "When the rule was created, in RFC 3339 format.", func(r rule) string { return formatTime(r.CreatedAt) }),
			textColumn("updated_at", "When the rule was last changed, in RFC 3339 format.", func(r rule) string { return formatTime(r.UpdatedAt) }),
		},
		// It is not known whether Fastly lists the account's rules among those of a workspace.
		Omits: func(r rule) bool { return r.Scope.Type != s.name },
	}.dataSource()
}

func dataSourceLists(s scope) crud.Resource {
	return listing[list]{
		Noun: "the lists", Description: "Reads the Next-Gen WAF lists of the " + s.name + ", without their entries.",
		Scope: s, Collection: listsIn(s), Attribute: "lists", Type: schema.TypeList, IDDescription: "ID of the list.",
		Columns: []column[list]{
			textColumn("name", "Name of the list.", func(l list) string { return l.Name }),
			textColumn("description", "Description of the list.", func(l list) string { return l.Description }),
			textColumn("type", "What the entries are, such as `ip` or `string`.", func(l list) string { return string(l.Type) }),
			textColumn("reference_id", "The value by which a rule refers to the list.", func(l list) string { return l.ReferenceID }),
			textColumn("created_at", "When the list was created, in RFC 3339 format.", func(l list) string { return formatTime(l.CreatedAt) }),
			textColumn("updated_at", "When the list last changed, in RFC 3339 format.", func(l list) string { return formatTime(l.UpdatedAt) }),
		},
	}.dataSource()
}

func dataSourceSignals(s scope) crud.Resource {
	return listing[signal]{
		Noun: "the signals", Description: "Lists the custom Next-Gen WAF signals of the " + s.name + ".",
		Scope: s, Collection: signalsIn(s), Attribute: "signals", Type: schema.TypeList, IDDescription: "ID of the signal.",
		Columns: []column[signal]{
			textColumn("name", "Name of the signal.", func(found signal) string { return found.Name }),
			textColumn("description", "Description of the signal.", func(found signal) string { return found.Description }),
			textColumn("tag_name", "The value by which a rule refers to the signal. The resource calls it `reference_id`.",
				func(found signal) string { return found.ReferenceID }),
		},
	}.dataSource()
}

func dataSourceThresholds() crud.Resource {
	return listing[threshold]{
		Noun: "the thresholds", Description: "Lists the IDs of the thresholds in a Next-Gen WAF workspace.",
		Scope: workspaceScope, Collection: thresholdCollection(), Attribute: "thresholds", Type: schema.TypeSet, IDDescription: "ID of the threshold.",
	}.dataSource()
}

func dataSourceRedactions() crud.Resource {
	return listing[redaction]{
		Noun: "the redactions", Description: "Lists the redactions in a Next-Gen WAF workspace.",
		Scope: workspaceScope, Collection: redactionCollection(), Attribute: "redactions", Type: schema.TypeSet, IDDescription: "ID of the redaction.",
		Columns: []column[redaction]{
			textColumn("field", "Name of the parameter or the header, in lower case.", func(r redaction) string { return r.Field }),
			textColumn("type", "Where the field is.", func(r redaction) string { return r.Type }),
		},
	}.dataSource()
}

func dataSourceVirtualPatches() crud.Resource {
	return listing[virtualPatch]{
		Noun: "the virtual patches", Description: "Lists Fastly's virtual patches, with their settings in a Next-Gen WAF workspace.",
		Scope: workspaceScope, Collection: virtualPatchCollection(), Attribute: "virtual_patches", Type: schema.TypeSet,
		IDDescription: "ID of the patch, such as `CVE-2017-5638`.",
		Columns: []column[virtualPatch]{
			flagColumn("enabled", "Whether the patch is on.", func(p virtualPatch) bool { return p.Enabled }),
			textColumn("mode", "`log` or `block`. The resource calls it `action`.", func(p virtualPatch) string { return p.Mode }),
		},
	}.dataSource()
}

func (k alertKind) dataSource() crud.Resource {
	return listing[alert]{
		Noun: "the alert integrations", Description: "Lists the IDs of the integrations that send a Next-Gen WAF workspace's alerts to " + k.destination + ".",
		Scope: workspaceScope, Collection: alertCollection(), Attribute: k.name + "_alerts", Type: schema.TypeSet, IDDescription: "ID of the integration.",
		// Fastly has no filter by kind.
		Omits: func(a alert) bool { return a.Type != k.wireType },
	}.dataSource()
}
