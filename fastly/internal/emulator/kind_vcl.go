package emulator

import "net/http"

const maxVCLBytes = 1 << 20

var vclContentField = text("content").checkedBy(func(name, value string) error {
	if len(value) > maxVCLBytes {
		return badRequest("'%s' is larger than %d bytes", name, maxVCLBytes)
	}
	return nil
})

var vclKind = &kind{
	path: "vcl", modelName: "VCL", namespace: "vcl", vclOnly: true,
	details:   detailsLayout{key: "vcls", neverRecorded: true},
	fields:    schema{nameField, vclContentField, boolean("main").withDefault("0")},
	normalize: []func(*objectWrite) error{checkVCLSyntax, checkSingleMain},
	adjustReply: func(c *call, _ *version, _ *object, out jsonObject) {
		if c.query.Get("no_content") == "1" {
			delete(out, "content")
		}
	},
}

func isMain(o *object) bool { return o.values["main"] == "1" }

func checkVCLSyntax(w *objectWrite) error {
	if err := checkBraces(w.next.values["content"]); err != nil {
		return badRequest("Syntax error in VCL '%s': %v", w.next.name(), err)
	}
	return nil
}

func checkSingleMain(w *objectWrite) error {
	if !isMain(w.next) {
		return nil
	}
	for name, other := range w.version.objects[w.kind] {
		// A second VCL with the same name passes here, so that it is refused as a duplicate instead.
		if isMain(other) && other != w.prior && name != w.next.name() {
			return badRequest("VCL '%s' is already the main VCL", name)
		}
	}
	return nil
}

func vclRoutes(r *router) {
	const path = versionPath + "/vcl/{key}"
	r.addRateLimited(http.MethodPut, path+"/main", requireUnlocked(vclKind.withObject(setMainVCL)))
	r.addRateLimited(http.MethodGet, path+"/download", vclKind.withObject(func(_ *call, o *object) (any, error) {
		return rawReply{"text/plain", o.values["content"]}, nil
	}))
}

func setMainVCL(c *call, chosen *object) (any, error) {
	for _, o := range c.version.sorted(vclKind) {
		if o == chosen {
			c.version.put(vclKind, o.withValue("main", "1", c.now))
		} else if isMain(o) {
			c.version.put(vclKind, o.withValue("main", "0", c.now))
		}
	}
	return vclKind.get(c, c.version.objects[vclKind][chosen.name()])
}
