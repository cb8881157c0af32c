package catalog

// The kinds that hold code, and the data that code reads.
const (
	VCL            = "vcl"
	DynamicSnippet = "dynamicsnippet"
	ACL            = "acl"
	Dictionary     = "dictionary"
)

var vcl = Kind{
	Name: VCL, Only: Delivery, Path: "vcl", DetailsKey: "vcls",
	Doc: "A file of custom VCL.",
	Fields: Fields{
		name,
		vclContent("The VCL, of at most 1 MB.").required(),
		boolean("main", "This is the file that includes the others. Exactly one is.").unique(),
	},
}

var (
	snippetType = text("type", "Subroutine that the snippet goes into; `init` is above them all, and `none` waits to be included.").
			required().oneOf("init", "recv", "hash", "hit", "miss", "pass", "fetch", "error", "deliver", "log", "none")
	snippetPriority = number("priority", "Order among snippets; lower runs first.").defaultNumber(100)
)

var snippet = Kind{
	Name: "snippet", Only: Delivery, Path: "snippet", DetailsKey: "snippets", Discriminator: map[string]string{"dynamic": "0"},
	Doc:    "A piece of VCL that is part of the version.",
	Fields: Fields{name, snippetType, snippetPriority, vclContent("The VCL, of at most 1 MB.").required()},
}

var dynamicSnippet = Kind{
	Name: DynamicSnippet, Only: Delivery, Path: "snippet", DetailsKey: "snippets", Discriminator: map[string]string{"dynamic": "1"},
	Doc: "A piece of VCL whose content changes without a new version. It shares its names with `snippet`.",
	Fields: Fields{
		name, snippetType, snippetPriority,
		vclContent("The VCL, of at most 1 MB. It is sent, and is live at once, when the configuration changes it to something not empty.").
			defaultEmpty().withRole(Immediate).with(func(f *Field) { f.KeptWhenEmpty = true }),
		assignedID("snippet_id", "ID of the snippet."),
	},
}

var forceDestroy = boolean("force_destroy", "Allow its removal while it has entries. Apply this before removing the block.").withRole(StateOnly)

var acl = Kind{
	Name: ACL, Only: Delivery, Path: "acl", DetailsKey: "acls",
	Doc:    "A list of IP addresses for VCL to match against. Its entries are not part of the version.",
	Fields: Fields{identifier, forceDestroy, assignedID("acl_id", "ID of the ACL.")},
}

var dictionary = Kind{
	Name: Dictionary, Path: "dictionary", DetailsKey: "dictionaries",
	Doc: "A table of keys and values. Its items are not part of the version.",
	Fields: Fields{
		identifier,
		boolean("write_only", "Hide the items from the API. Changing this makes a new, empty dictionary.").immutable(),
		forceDestroy,
		assignedID("dictionary_id", "ID of the dictionary."),
	},
}
