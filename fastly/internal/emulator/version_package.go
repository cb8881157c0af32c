package emulator

import "net/http"

const packagePath = versionPath + "/package"

// wasmPackage is what remains of an upload: its bytes are not kept.
type wasmPackage struct {
	id       string
	metadata packageMetadata
	stamps
}

func packageRoutes(r *router) {
	r.classic(http.MethodGet, packagePath, getPackage)
	r.classic(http.MethodPut, packagePath, inDraft(putPackage))
}

func getPackage(c *call) (any, error) {
	p := c.version.wasmPackage
	if p == nil {
		return nil, c.version.missing("Package", map[string]string{})
	}
	return c.version.own(p.addWithDeletion(wire{"id": p.id, "metadata": p.metadata})), nil
}

func putPackage(c *call) (any, error) {
	if !c.service.isCompute() {
		return nil, badRequest("Only a Compute service can have a package")
	}
	c.version.wasmPackage = &wasmPackage{id: newID(), metadata: *c.upload, stamps: stampsAt(c.now)}
	return getPackage(c)
}
