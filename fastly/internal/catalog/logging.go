package catalog

import (
	"errors"
	"net/url"
)

func loggingKinds() []Kind {
	return []Kind{
		logging("bigquery", "bigquery", "Google BigQuery",
			googleProject.required(), dataset, googleAccount,
			text("table", "Table that receives the logs.").required(),
			text("template", "`strftime` suffix of the table's name.").orEmpty().sentAs("template_suffix"),
			text("email", googleUser.Doc).required().sensitive().orEnv("FASTLY_BQ_EMAIL").sentAs("user"),
			googleKey.required().orEnv("FASTLY_BQ_SECRET_KEY"),
			format.orText(defaultFormat("bigquery")),
		).without(formatVersion),
		logging("blobstorage", "azureblob", "Azure Blob Storage", files(
			text("account_name", "Name of the storage account.").required(),
			text("container", "Container that receives the files.").required(),
			text("sas_token", "Shared access signature that allows writing.").required().sensitive().orEnv("FASTLY_AZURE_SHARED_ACCESS_SIGNATURE"),
			publicKey, fileMaxBytes)...),
		logging("cloudfiles", "cloudfiles", "Rackspace Cloud Files", files(
			bucketName, user.required(), accessKey.required(), region.omitEmpty(), publicKey)...),
		logging("datadog", "datadog", "Datadog", token, region.orText("US"), format.orText(defaultFormat("datadog"))),
		logging("digitalocean", "digitalocean", "DigitalOcean Spaces", files(
			bucketName, accessKey.required(), secretKey.required(), publicKey, period.noDefault(), timestamp.noDefault(),
			text("domain", "Host name of the Spaces region.").orText("nyc3.digitaloceanspaces.com"))...),
		logging("elasticsearch", "elasticsearch", "Elasticsearch",
			endpointURL, user, password, maxBytes.orEmpty(), maxEntries.orEmpty(), tlsCA, tlsClientCert, tlsClientKey, tlsHostname,
			text("index", "Index that receives the logs.").required(),
			text("pipeline", "ID of the ingest pipeline.")),
		logging("ftp", "ftp", "an FTP server", files(
			address, port.orNumber(21), user.required(), password.required(), filePath.required(), publicKey,
			format.orText(defaultFormat("general_compact")))...),
		logging("gcs", "gcs", "Google Cloud Storage", files(
			bucketName, googleProject, googleAccount, googleUser.orEnv("FASTLY_GCS_EMAIL"), googleKey.orEnv("FASTLY_GCS_SECRET_KEY"))...),
		logging("googlepubsub", "pubsub", "Google Cloud Pub/Sub",
			googleProject.required(), topic, googleAccount,
			googleUser.required().orEnv("FASTLY_GOOGLE_PUBSUB_EMAIL"), googleKey.required().orEnv("FASTLY_GOOGLE_PUBSUB_SECRET_KEY")),
		logging("grafanacloudlogs", "grafanacloudlogs", "Grafana Cloud Logs",
			endpointURL, user.required(), token, text("index", "Labels of the stream, as a JSON object.").required()),
		logging("heroku", "heroku", "Heroku's Logplex", endpointURL, token),
		logging("honeycomb", "honeycomb", "Honeycomb", dataset, token, format.orText(defaultFormat("honeycomb"))),
		logging("https", "https", "an HTTPS endpoint",
			endpointURL.checked(isHTTPS), period.orNumber(5).atLeast(1), messageType.orText("blank"), compressionCodec, gzipLevel,
			maxBytes, maxEntries, tlsCA, tlsClientCert, tlsClientKey, tlsHostname,
			text("method", "HTTP method of the requests.").orText("POST").oneOf("POST", "PUT"),
			text("content_type", "Media type of the requests."),
			text("header_name", "Name of one more header to send."),
			text("header_value", "Value of that header.").unmarkedSecret(),
			text("json_format", "How lines are joined: 0 as they are, 1 as a JSON array, 2 as newline-delimited JSON.").orText("0").oneOf("0", "1", "2")),
		logging("kafka", "kafka", "Apache Kafka",
			topic, user, password, maxBytes, useTLS, tlsCA, tlsClientCert, tlsClientKey, tlsHostname,
			text("brokers", "Addresses of the brokers, separated by commas.").required(),
			text("auth_method", "SASL mechanism: `plain`, `scram-sha-256` or `scram-sha-512`.").omitEmpty(),
			text("compression_codec", "How to compress the logs: `gzip`, `snappy` or `lz4`.").omitEmpty(),
			text("required_acks", "Acknowledgements to wait for: `1` from the leader, `0` none, `-1` from all replicas.").serverDefault("1"),
			flag("parse_log_keyvals", "Read `key=value` pairs at the start of a line as record headers.")),
		logging("kinesis", "kinesis", "Amazon Kinesis",
			topic, region.orText("us-east-1"), accessKey, secretKey,
			text("iam_role", "ARN of the role for Fastly to assume, in place of keys."),
		).checked(roleOrKeys("iam_role", "access_key", "secret_key")),
		logging("logentries", "logentries", "Logentries",
			token.unmarkedSecret(), port.orNumber(20000), useTLS.orTrue(), format.orText(`%h %l %u %t "%r" %>s %b`)),
		logging("loggly", "loggly", "Loggly", token),
		logging("logshuttle", "logshuttle", "Log Shuttle", endpointURL, token),
		logging("newrelic", "newrelic", "New Relic", token, region.orText("US"), format.orText(defaultFormat("newrelic"))),
		logging("newrelicotlp", "newrelicotlp", "New Relic, as OpenTelemetry traces",
			token, region.orText("US").compute(Field.orEmpty).omitEmpty(), text("url", "URL of a trace observer, for Infinite Tracing."),
			format.orText(defaultFormat("general_compact")).compute(func(f Field) Field { return inert(f.noDefault()) }),
			formatVersion.compute(inert),
			placement.compute(func(f Field) Field { return inert(f.orText("none")) }),
			responseCondition.compute(inert)),
		logging("openstack", "openstack", "OpenStack Swift", files(
			bucketName, text("url", "URL to sign in at.").required(), user.required(), accessKey.required(), publicKey)...),
		logging("papertrail", "papertrail", "Papertrail", address, port.required()),
		logging("s3", "s3", "Amazon S3", files(
			bucketName, publicKey, fileMaxBytes,
			text("domain", "Host name of the S3 endpoint.").orText("s3.amazonaws.com"),
			text("s3_access_key", accessKey.Doc).sensitive().orEnv("FASTLY_S3_ACCESS_KEY").sentAs("access_key"),
			text("s3_secret_key", secretKey.Doc).sensitive().orEnv("FASTLY_S3_SECRET_KEY").sentAs("secret_key"),
			text("s3_iam_role", "ARN of the role for Fastly to assume, in place of keys.").orEnv("FASTLY_S3_IAM_ROLE").sentAs("iam_role"),
			text("acl", "Canned ACL of the files.").oneOf(
				"private", "public-read", "public-read-write", "aws-exec-read", "authenticated-read", "bucket-owner-read", "bucket-owner-full-control"),
			text("redundancy", "Storage class of the files.").oneOf(
				"standard", "intelligent_tiering", "standard_ia", "onezone_ia", "glacier", "glacier_ir", "deep_archive", "reduced_redundancy"),
			text("server_side_encryption", "How S3 encrypts the files.").oneOf("AES256", "aws:kms"),
			text("server_side_encryption_kms_key_id", "ID of the key for `aws:kms`."))...,
		).checked(roleOrKeys("s3_iam_role", "s3_access_key", "s3_secret_key")),
		logging("scalyr", "scalyr", "Scalyr",
			token, region.orText("US"), text("project_id", "Name of the log file in Scalyr.").serverDefault("logplex")),
		logging("sftp", "sftp", "an SFTP server", files(
			address, port.orNumber(22), user.required(), password, filePath.required(), publicKey,
			pem("secret_key", "SSH private key of `user`").sensitive(),
			text("ssh_known_hosts", "Host keys of the server, as in a `known_hosts` file.").required().spelled(trimmedLines))...,
		).checked(func(endpoint Object) error {
			if endpoint["password"].Empty() && endpoint["secret_key"].Empty() {
				return errors.New("has no way to sign in: set password or secret_key")
			}
			return nil
		}),
		logging("splunk", "splunk", "Splunk",
			endpointURL, token.orEnv("FASTLY_SPLUNK_TOKEN").noDefault(), useTLS, tlsHostname, format.orText(defaultFormat("splunk")),
			tlsCA.orEnv("FASTLY_SPLUNK_CA_CERT"), tlsClientCert.orEnv("FASTLY_SPLUNK_CLIENT_CERT"), tlsClientKey.orEnv("FASTLY_SPLUNK_CLIENT_KEY")),
		logging("sumologic", "sumologic", "Sumo Logic", endpointURL.unmarkedSecret(), messageType),
		logging("syslog", "syslog", "a syslog server",
			address, port.orNumber(514), messageType, useTLS, tlsHostname.orEmpty(),
			text("token", "Token to put before each line.").orEmpty().unmarkedSecret(),
			tlsCA.orEnv("FASTLY_SYSLOG_CA_CERT"), tlsClientCert.orEnv("FASTLY_SYSLOG_CLIENT_CERT"), tlsClientKey.orEnv("FASTLY_SYSLOG_CLIENT_KEY")),
	}
}

// inert keeps a delivery field on Compute, where the official schema has it to no effect.
func inert(f Field) Field {
	f.Doc = "Has no effect on a Compute service."
	return f.only(Either).as(Local).names("")
}

func isHTTPS(v Value) error {
	if parsed, err := url.Parse(v.Text); err != nil || parsed.Scheme != "https" || parsed.Host == "" {
		return errors.New("must be a URL that starts with https://")
	}
	return nil
}
