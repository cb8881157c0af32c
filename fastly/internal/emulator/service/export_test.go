package service

import "terraform-provider-fastly/fastly/internal/emulator/rest"

// The tests drive the whole server, which imports this package, so they cannot be inside it.

const JSONLogFormat = jsonLogFormat

var CheckBraces = checkBraces

type PackageMetadata = packageMetadata

type Kind struct {
	Path   string
	Fields rest.Schema
}

func Kinds() []Kind { return rest.MapSlice(kinds, exportKind) }

func LoggingKinds() []Kind {
	return rest.MapSlice(rest.MapSlice(loggingTypes, loggingType.kind), exportKind)
}

func exportKind(k *kind) Kind { return Kind{k.path, k.fields} }
