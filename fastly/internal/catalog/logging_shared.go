package catalog

import (
	"embed"
	"errors"
	"slices"
	"strings"
)

// The default formats are the official provider's, byte for byte: any other would plan a change.
//
//go:embed formats
var formats embed.FS

func defaultFormat(name string) string {
	format, err := formats.ReadFile("formats/" + name + ".txt")
	if err != nil {
		panic(err)
	}
	return string(format)
}

// logging declares an endpoint as the shared fields plus its own; an own field replaces a shared one of its name.
func logging(kindName, path, destination string, own ...Field) Kind {
	fields := slices.Concat(Fields{name}, own)
	for _, shared := range sharedLoggingFields {
		if fields.Get(shared.Name) == nil {
			fields = append(fields, shared)
		}
	}
	return Kind{
		Name: "logging_" + kindName, Path: "logging/" + path, Doc: "Sends logs to " + destination + ".", Fields: fields,
		// Whether endpoints of different types may share a name is unknown, so writes assume not and the plan allows it.
		namespace: "logging",
		onCompute: func(kind *Kind) { kind.CreatedWith = map[string]string{placement.Name: "none"} },
		Check:     oneCompression,
	}
}

var (
	format        = text("format", "Format of a log line.").defaultText(defaultFormat("general")).maxLength(12288).onlyOn(Delivery)
	formatVersion = number("format_version", "Version of the syntax of `format`.").defaultNumber(2).between(1, 2).onlyOn(Delivery)
	placement     = text("placement", "`none` leaves the call to log to your own VCL.").oneOf("none").clearedBy(SendNull).onlyOn(Delivery)

	sharedLoggingFields = Fields{
		format,
		formatVersion,
		placement,
		text("processing_region", "Where Fastly processes the logs before sending them.").
			defaultText("none").oneOf("none", "us", "eu").sentAs("log_processing_region"),
		responseCondition.onlyOn(Delivery),
		inline("condition", responseCondition).onlyOn(Delivery),
	}
)

// Fields that several endpoints have.
var (
	address      = text("address", "Host name or IP address of the server.").required()
	port         = number("port", "Port of the server.")
	endpointURL  = text("url", "URL to send logs to.").required()
	user         = text("user", "User to sign in as.")
	password     = text("password", "Password of `user`.").sensitive()
	token        = text("token", "Token that authorizes sending logs.").required().sensitive()
	accessKey    = text("access_key", "Access key of the account.").sensitive()
	secretKey    = text("secret_key", "Secret of the access key.").sensitive()
	bucketName   = text("bucket_name", "Bucket that receives the files.").required()
	region       = text("region", "Region that receives the logs.")
	topic        = text("topic", "Topic that receives the logs.").required()
	dataset      = text("dataset", "Dataset that receives the logs.").required()
	useTLS       = boolean("use_tls", "Connect with TLS.")
	maxBytes     = number("request_max_bytes", "Largest request, in bytes; 0 for Fastly's limit.")
	maxEntries   = number("request_max_entries", "Most log lines in one request; 0 for Fastly's limit.")
	messageType  = text("message_type", "Prefix of each line.").defaultText("classic").oneOf("classic", "loggly", "logplex", "blank")
	filePath     = text("path", "Path under which the files go.")
	period       = number("period", "Time between uploads, in seconds.").defaultNumber(3600)
	timestamp    = text("timestamp_format", "`strftime` format of the time in a file's name.").defaultText("%Y-%m-%dT%H:%M:%S.000")
	publicKey    = text("public_key", "PGP public key with which Fastly encrypts the files.").comparedAs(trimmedLines)
	fileMaxBytes = number("file_max_bytes", "Largest file, in bytes; 0 for no limit.").omitEmpty()

	googleProject = text("project_id", "ID of the Google Cloud project.")
	googleAccount = text("account_name", "Service account for Fastly to impersonate, in place of a key.").defaultFromEnv("FASTLY_GCS_ACCOUNT_NAME").omitEmpty()
	googleUser    = text("user", "E-mail address of the service account.")
	// A key pasted from its JSON file has escaped line ends, which Fastly turns into real ones.
	googleKey = pem("secret_key", "Private key of the service account").sensitive().comparedAs(func(key string) string {
		return trimmedLines(strings.ReplaceAll(key, `\n`, "\n"))
	})

	tlsCA         = pem("tls_ca_cert", "Authority that signed the server's certificate")
	tlsClientCert = pem("tls_client_cert", "Certificate to show the server")
	tlsClientKey  = pem("tls_client_key", "Private key of `tls_client_cert`").sensitive()
	tlsHostname   = text("tls_hostname", "Name that the server's certificate must have.")

	compressionCodec = text("compression_codec", "How to compress the logs, in place of `gzip_level`.").
				oneOf("zstd", "snappy", "gzip").clearedBy(Recreate).with(func(f *Field) { f.Excludes = "gzip_level" })
	gzipLevel = number("gzip_level", "Level of gzip compression, from 1 to 9; 0 and -1 mean none.").defaultNumber(-1).omitEmpty().with(func(f *Field) {
		f.Excludes = "compression_codec"
		f.canonical = func(v Value) Value { return Value{Number: max(v.Number, 0)} }
		f.toWire = func(v Value) any { return max(v.Number, 0) }
	})
)

// withFileFields are the fields of an endpoint that uploads files, less those that own replaces.
func withFileFields(own ...Field) Fields {
	shared := Fields{filePath, period, timestamp, messageType, compressionCodec, gzipLevel}
	return append(own, slices.DeleteFunc(shared, func(f Field) bool { return Fields(own).Get(f.Name) != nil })...)
}

func oneCompression(endpoint Object) error {
	if endpoint[gzipLevel.Name].Number > 0 && endpoint[compressionCodec.Name].Text != "" {
		return errors.New("has both compression_codec and gzip_level, which Fastly refuses: keep one")
	}
	return nil
}

func (k Kind) validatedBy(check func(Object) error) Kind {
	shared := k.Check
	k.Check = func(object Object) error { return errors.Join(shared(object), check(object)) }
	return k
}

func (k Kind) without(field Field) Kind {
	k.Fields = slices.DeleteFunc(k.Fields, func(f Field) bool { return f.Name == field.Name })
	return k
}

func roleOrKeys(role string, keys ...string) func(Object) error {
	return func(endpoint Object) error {
		if endpoint[role].Text != "" && slices.ContainsFunc(keys, func(key string) bool { return endpoint[key].Text != "" }) {
			return errors.New("has both " + role + " and access keys, which Fastly refuses: keep one (the environment may be giving a default)")
		}
		return nil
	}
}
