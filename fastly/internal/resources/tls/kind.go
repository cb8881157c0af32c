package tls

import (
	"context"
	"maps"
	"net/http"
	"net/url"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// kind declares a JSON:API collection once, for its resource and its data sources.
type kind struct {
	noun           string
	path, wireType string
	include        string // the related objects that derive needs
	fields         []field
}

// field is something that Fastly reports of an object: by default, the attribute of the same name.
type field struct {
	name, doc    string
	valueType    schema.ValueType
	columns      crud.Attributes // of a set of objects
	relationship string
	derive       func(api.Object) any
	allowed      []string // in a search
	isDomain     bool
	role         role
}

// role is where a field appears.
type role int

const (
	shown  role = iota // in the resource and the data source
	filter             // the same, and the data source can search by it
	resourceOnly
	dataSourceOnly
)

func text(name, doc string) field { return field{name: name, doc: doc, valueType: schema.TypeString} }

func (f field) of(valueType schema.ValueType) field  { f.valueType = valueType; return f }
func (f field) from(relationship string) field       { f.relationship = relationship; return f }
func (f field) by(derive func(api.Object) any) field { f.derive = derive; return f }
func (f field) as(r role) field                      { f.role = r; return f }
func (f field) oneOf(allowed ...string) field        { f.allowed = allowed; return f }
func (f field) domain() field                        { f.isDomain = true; return f }

func (f field) rows(columns crud.Attributes) field { f.columns = columns; return f.of(schema.TypeSet) }

var (
	createdAt   = text("created_at", "When it was created, in RFC 3339.")
	updatedAt   = text("updated_at", "When it last changed, in RFC 3339.")
	shouldRenew = text("replace", "Whether Fastly recommends replacing the key.").of(schema.TypeBool)
	domainNames = text("domains", "The domains that it covers.").of(schema.TypeSet).from("tls_domains").domain().as(filter)
)

func (f field) schema() *schema.Schema {
	if f.columns != nil {
		return crud.ComputedSet(f.doc, f.columns)
	}
	return crud.Computed(f.valueType, f.doc)
}

// valueIn reports false for what the reply leaves out.
func (f field) valueIn(object api.Object) (value any, reported bool) {
	related, reported := object.Relationships[f.relationship]
	switch {
	case f.derive != nil:
		return f.derive(object), true
	case f.relationship == "":
		value, reported = object.Attributes[f.name]
		return value, reported
	case f.valueType == schema.TypeString:
		return object.Related(f.relationship), reported
	}
	return related.IDs, reported
}

func (k *kind) values(object api.Object, except role) crud.Values {
	values := crud.Values{}
	for _, f := range k.fields {
		if value, reported := f.valueIn(object); reported && f.role != except {
			values[f.name] = value
		}
	}
	return values
}

func (k *kind) query() url.Values {
	if k.include == "" {
		return nil
	}
	return url.Values{"include": {k.include}}
}

func (k *kind) get(ctx context.Context, client *api.Client, id string) (api.Object, error) {
	return client.Object(ctx, k.path+api.Path(id), k.query())
}

// resource completes a lifecycle: its attributes are the arguments, and every other field is read-only.
func (k *kind) resource(lifecycle crud.Lifecycle) *schema.Resource {
	attributes := crud.Attributes{}
	for _, f := range k.fields {
		if f.role != dataSourceOnly {
			attributes[f.name] = f.schema()
		}
	}
	maps.Copy(attributes, lifecycle.Attributes)
	lifecycle.Noun, lifecycle.Attributes = "the "+k.noun, attributes
	if lifecycle.Read == nil {
		lifecycle.Read = func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			_, err := k.read(ctx, client, d)
			return err
		}
	}
	if lifecycle.Delete == nil {
		lifecycle.Delete = k.delete
	}
	return lifecycle.Resource()
}

func (k *kind) read(ctx context.Context, client *api.Client, d *schema.ResourceData) (api.Object, error) {
	object, err := k.get(ctx, client, d.Id())
	if err != nil {
		return object, err
	}
	values := k.values(object, dataSourceOnly)
	for _, f := range k.fields {
		if f.isDomain {
			keepSpelling(d, values, f.name)
		}
	}
	return object, crud.SetAll(d, values)
}

// create saves the new object's ID. After a lost reply it is the new one among those that filter and alike leave.
func (k *kind) create(ctx context.Context, client *api.Client, d *schema.ResourceData, object api.Object, filter url.Values, alike func(api.Object) bool) error {
	object.Type = k.wireType
	id, err := client.CreateObject(ctx, api.ObjectWrite(http.MethodPost, k.path, object), filter, alike)
	d.SetId(id)
	return err
}

func (k *kind) patch(id string, object api.Object) api.Request {
	object.ID, object.Type = id, k.wireType
	return api.ObjectWrite(http.MethodPatch, k.path+api.Path(id), object)
}

func (k *kind) delete(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	return client.Delete(ctx, api.Request{Path: k.path + api.Path(d.Id())})
}

// chosen is an argument that Fastly chooses if the configuration does not.
func chosen(valueType schema.ValueType, doc string) *schema.Schema {
	return &schema.Schema{Type: valueType, Optional: true, Computed: true, Description: doc}
}

// named adds the resource's name to what is sent, if it has one.
func named(d *schema.ResourceData, attributes api.Record) api.Record {
	if name := crud.GetString(d, "name"); name != "" {
		attributes["name"] = name
	}
	return attributes
}

type relationships = map[string]api.Relationship
