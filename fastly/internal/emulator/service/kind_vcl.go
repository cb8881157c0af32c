package service

import (
	"net/http"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

const maxVCLBytes = 1 << 20

var vclContentField = rest.Text("content").CheckedBy(func(name, value string) error {
	if len(value) > maxVCLBytes {
		return rest.BadRequest("'%s' is larger than %d bytes", name, maxVCLBytes)
	}
	return nil
})

var vclKind = &kind{
	path: "vcl", modelName: "VCL", namespace: "vcl", vclOnly: true,
	details:   detailsLayout{key: "vcls", neverRecorded: true},
	fields:    rest.Schema{nameField, vclContentField, rest.Boolean("main").WithDefault("0")},
	normalize: []func(*objectWrite) error{checkVCLSyntax, checkSingleMain},
	adjustReply: func(c *call, _ *version, _ *rest.Object, out rest.JSON) {
		if c.Query.Get("no_content") == "1" {
			delete(out, "content")
		}
	},
}

func isMain(o *rest.Object) bool { return o.Values["main"] == "1" }

func checkVCLSyntax(w *objectWrite) error {
	if err := checkBraces(w.next.Values["content"]); err != nil {
		return rest.BadRequest("Syntax error in VCL '%s': %v", w.next.Name(), err)
	}
	return nil
}

func checkSingleMain(w *objectWrite) error {
	if !isMain(w.next) {
		return nil
	}
	for name, other := range w.version.objects[w.kind] {
		// A second VCL with the same name passes here, so that it is refused as a duplicate instead.
		if isMain(other) && other != w.prior && name != w.next.Name() {
			return rest.BadRequest("VCL '%s' is already the main VCL", name)
		}
	}
	return nil
}

func vclRoutes(r *router) {
	const path = VersionPath + "/vcl/{key}"
	r.addRateLimited(http.MethodPut, path+"/main", requireUnlocked(vclKind.withObject(setMainVCL)))
	r.addRateLimited(http.MethodGet, path+"/download", vclKind.withObject(func(_ *call, o *rest.Object) (any, error) {
		return rest.RawReply{ContentType: "text/plain", Text: o.Values["content"]}, nil
	}))
}

func setMainVCL(c *call, chosen *rest.Object) (any, error) {
	for _, o := range c.version.sorted(vclKind) {
		if o == chosen {
			c.version.put(vclKind, o.WithValue("main", "1", c.Now))
		} else if isMain(o) {
			c.version.put(vclKind, o.WithValue("main", "0", c.Now))
		}
	}
	return vclKind.get(c, c.version.objects[vclKind][chosen.Name()])
}
