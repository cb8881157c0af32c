package emulator

import "net/http"

const packagePath = versionPath + "/package"

// wasmPackage is an uploaded Compute package. Only its metadata is kept, not its bytes.
type wasmPackage struct {
	id       string
	metadata packageMetadata
	timestamps
}

func packageRoutes(r *router) {
	r.addRateLimited(http.MethodGet, packagePath, getPackage)
	r.addRateLimited(http.MethodPut, packagePath, requireUnlocked(putPackage))
}

func getPackage(c *call) (any, error) {
	p := c.version.wasmPackage
	if p == nil {
		return nil, c.version.missingRecord("Package", map[string]string{})
	}
	return c.version.addServiceAndVersion(p.addTimestampsAndDeletedAt(jsonObject{"id": p.id, "metadata": p.metadata})), nil
}

func putPackage(c *call) (any, error) {
	if !c.service.isCompute() {
		return nil, badRequest("Only a Compute service can have a package")
	}
	c.version.wasmPackage = &wasmPackage{id: newID(), metadata: *c.upload, timestamps: timestampsAt(c.now)}
	return getPackage(c)
}
