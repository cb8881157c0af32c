package export

import (
	"fmt"
	"path"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-fastly/fastly/internal/catalog"
)

const resourceType = "fastly_service"

// resource writes one service: its import block, its resource, its variables and its code.
type resource struct {
	*Module
	Service
	name      string
	root      *hclwrite.Body
	codeFiles names
}

func (m *Module) add(s Service) {
	file := hclwrite.NewEmptyFile()
	r := resource{Module: m, Service: s, name: m.resources.claim(resourceName(s.Name())), root: file.Body(), codeFiles: names{}}

	imports := r.root.AppendNewBlock("import", nil).Body()
	imports.SetAttributeRaw("to", reference(resourceType, r.name))
	imports.SetAttributeValue("id", cty.StringVal(s.ImportID))

	body, configured := appendBlock(r.root, "resource", resourceType, r.name), Configured(s.State)
	kinds := catalog.For(s.Type)
	for _, kind := range kinds {
		if kind.Shape == catalog.TopLevel {
			r.fill(body, kind, kind.Fields, configured.One(kind.Name))
		}
	}
	if s.Type != catalog.Delivery {
		body.SetAttributeValue("type", cty.StringVal(string(s.Type)))
	}
	if !s.Activate {
		body.SetAttributeValue("activate", cty.False)
		r.note("version %d is not active, so the resource has activate = false. Remove that to go live.", s.Cloned)
	}
	for _, kind := range kinds {
		for _, object := range configured[kind.Name] {
			if kind.Shape != catalog.TopLevel {
				r.fill(appendBlock(body, kind.Name), kind, kind.Fields, object)
			}
		}
	}

	if s.Blocks.One(catalog.Package) != nil {
		r.note("a Compute package cannot be downloaded, so there is no package block. The deployed code stays as it is until you add one.")
	}
	if err := refusals(s.State, configured); err != nil {
		r.note("the plan will refuse what Fastly holds until you correct it:\n%v", err)
	}
	m.files[r.folder()+".tf"] = file.Bytes()
}

func (r resource) folder() string { return "service-" + fileName(r.name) }

func (r resource) note(format string, arguments ...any) {
	r.Notes = append(r.Notes, resourceType+"."+r.name+": "+fmt.Sprintf(format, arguments...))
}

// fill writes the attributes that an object has, and then its blocks.
func (r resource) fill(body *hclwrite.Body, kind *catalog.Kind, fields catalog.Fields, object catalog.Object) {
	for i := range fields {
		if field := &fields[i]; object.Has(field.Name) && field.Type != catalog.Block {
			body.SetAttributeRaw(field.Name, r.expression(kind, field, object))
		}
	}
	for i := range fields {
		if field := &fields[i]; object[field.Name].Block != nil {
			r.fill(appendBlock(body, field.Name), kind, field.Fields, object[field.Name].Block)
		}
	}
}

func (r resource) expression(kind *catalog.Kind, field *catalog.Field, object catalog.Object) hclwrite.Tokens {
	switch value := object[field.Name]; {
	case value.Empty() && field.Env != "":
		return commented(literal(field, value), "left out, it would come from "+field.Env)
	case value.Empty():
		return literal(field, value)
	case field.IsSecret():
		return r.secret(kind, field, object)
	case field.IsVCL:
		name := path.Join(r.folder(), fileName(r.codeFiles.claim(kind.Name+"_"+slug(object.Name())))+".vcl")
		r.files[name] = []byte(value.Text)
		return hclwrite.TokensForFunctionCall("file", inModule(name))
	default:
		return literal(field, value)
	}
}

// secret declares a variable, and returns its use.
func (r resource) secret(kind *catalog.Kind, field *catalog.Field, object catalog.Object) hclwrite.Tokens {
	name := r.variables.claim(r.name + "_" + slug(object.Name()) + "_" + field.Name)
	r.Variables = append(r.Variables, name)
	variable := appendBlock(r.root, "variable", name)
	variable.SetAttributeRaw("description", quoted(fmt.Sprintf("%s of %s in %s.%s.", field.Name, kind.Label(object), resourceType, r.name)))
	variable.SetAttributeRaw("type", hclwrite.TokensForIdentifier("string"))
	variable.SetAttributeValue("sensitive", cty.True)

	use := reference("var", name)
	if field.Secrecy != catalog.Fingerprinted {
		return use
	}
	// A plan shows only the fingerprint, and a sensitive value would plan an update and hide every block of the kind.
	return hclwrite.TokensForFunctionCall("nonsensitive", use)
}
