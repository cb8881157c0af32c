package catalog

import "errors"

// These are the names of the kinds that only a Compute service has.
const (
	Package      = "package"
	ResourceLink = "resource_link"
)

var computePackage = Kind{
	Name: Package, Shape: SingleList, Only: Compute, Path: "package",
	Doc: "The package that holds a Compute service's code. If you leave this block out, the provider does not change code that other tools have deployed.",
	Fields: Fields{
		text("filename", "The path of the package, which is a `.tar.gz` file of at most 100 MB.").withRole(StateOnly),
		text("content", "The content of the package, encoded in base64. Use it instead of `filename`.").withRole(StateOnly),
		text("source_code_hash", "A hash of the package, in any format. You do not need to set it, because the provider detects a changed package by itself. "+
			"The state holds the same hash that the `fastly_package_hash` data source returns.").keptWhenOmitted(),
	},
	Check: checkOnePackageSource,
}

func checkOnePackageSource(block Object) error {
	if isKnownAndSet(block["filename"]) && isKnownAndSet(block["content"]) {
		return errors.New("filename and content are both set, but a service has only one package: remove one of them")
	}
	return nil
}

func isKnownAndSet(v Value) bool { return v.Known() && !v.Empty() }

var resourceLink = Kind{
	Name: ResourceLink, Only: Compute, Path: "resource",
	Doc: "A link that makes a store or an ACL available to the service's code, under the link's name.",
	Fields: Fields{
		uniqueName,
		// The API is not known to accept another resource_id in an update, so a change deletes the link and creates it again.
		text("resource_id", "The ID of the store or ACL.").required().immutable().unique(),
		assignedID("link_id", "The ID of the link."),
	},
}
