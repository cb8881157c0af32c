package catalog

import "errors"

// The kinds that only a Compute service has.
const (
	Package      = "package"
	ResourceLink = "resource_link"
)

var computePackage = Kind{
	Name: Package, Shape: SingleList, Only: Compute, Path: "package",
	Doc: "The code of a Compute service. Without this block, code deployed by other tools is left alone.",
	Fields: Fields{
		text("filename", "Path of the package, a `.tar.gz` of at most 100 MB.").withRole(StateOnly),
		text("content", "The package itself, in base64, in place of `filename`.").withRole(StateOnly),
		text("source_code_hash", "Optional hash of the package, in any form; new bytes are noticed without it. "+
			"State holds the hash that `fastly_package_hash` gives.").keptWhenOmitted(),
	},
	Check: func(block Object) error {
		filename, content := block["filename"], block["content"]
		if filename.Known() && content.Known() && !filename.Empty() && !content.Empty() {
			return errors.New("has both filename and content: keep one")
		}
		return nil
	},
}

var resourceLink = Kind{
	Name: ResourceLink, Only: Compute, Path: "resource",
	Doc: "Gives the service's code a store or an ACL, under a name.",
	Fields: Fields{
		name,
		// No source shows an update taking a new one.
		text("resource_id", "ID of the store or ACL.").required().immutable().unique(),
		assignedID("link_id", "ID of the link."),
	},
}
