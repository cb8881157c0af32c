package emulator

import (
	"maps"
	"net/http"
)

const maxVCLBytes = 1 << 20

var vclContentField = text("content").checked(func(name, value string) error {
	if len(value) > maxVCLBytes {
		return badRequest("'%s' is larger than %d bytes", name, maxVCLBytes)
	}
	return nil
})

var vclKind = &kind{
	path: "vcl", model: "VCL", namespace: "vcl", vclOnly: true,
	embedding: embedding{key: "vcls", neverSeen: true},
	fields:    schema{nameField, vclContentField, boolean("main").or("0")},
	settle:    []func(*write) error{checkVCLSyntax, checkSingleMain},
	decorate: func(c *call, _ *version, _ *object, out wire) {
		if c.query.Get("no_content") == "1" {
			delete(out, "content")
		}
	},
}

func isMain(o *object) bool { return o.values["main"] == "1" }

func checkVCLSyntax(w *write) error {
	if err := checkBraces(w.next.values["content"]); err != nil {
		return badRequest("Syntax error in VCL '%s': %v", w.next.name(), err)
	}
	return nil
}

func checkSingleMain(w *write) error {
	if !isMain(w.next) {
		return nil
	}
	for name, other := range w.version.objects[w.kind] {
		// A repeat of the same name is left to fail as a duplicate.
		if isMain(other) && other != w.prior && name != w.next.name() {
			return badRequest("VCL '%s' is already the main VCL", name)
		}
	}
	return nil
}

func vclRoutes(r *router) {
	const path = versionPath + "/vcl/{key}"
	r.classic(http.MethodPut, path+"/main", inDraft(vclKind.withObject(moveMain)))
	r.classic(http.MethodGet, path+"/download", vclKind.withObject(func(_ *call, o *object) (any, error) {
		return document{"text/plain", o.values["content"]}, nil
	}))
}

func moveMain(c *call, chosen *object) (any, error) {
	for _, o := range c.version.sorted(vclKind) {
		if o != chosen && !isMain(o) {
			continue
		}
		values := maps.Clone(o.values)
		values["main"] = "0"
		if o == chosen {
			values["main"] = "1"
		}
		c.version.put(vclKind, &object{id: o.id, values: values, stamps: stamps{o.created, c.now}})
	}
	return vclKind.get(c, c.version.objects[vclKind][chosen.name()])
}
