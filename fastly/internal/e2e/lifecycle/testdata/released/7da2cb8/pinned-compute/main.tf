
resource "fastly_service" "www" {
  name = "www"
  type = "compute"
  product_enablement {
    api_discovery         = true
    domain_inspector      = true
    fanout                = true
    log_explorer_insights = true
    websockets            = true
    bot_management {
      enabled      = true
      contentguard = "on"
    }
    ddos_protection {
      enabled = true
      mode    = "block"
    }
    ngwaf {
      enabled      = true
      workspace_id = "workspaceid0"
    }
  }

}
resource "fastly_service_domain" "n0" {
  service_id = fastly_service.www.id
  version    = 1
  name       = "sample0.example.com"
  comment    = "comment0"
  depends_on = [fastly_service.www]
}
resource "fastly_service_domain" "n1" {
  service_id = fastly_service.www.id
  version    = 1
  name       = "sample1.example.com"
  comment    = "comment1"
  depends_on = [fastly_service.www]
}
resource "fastly_service_healthcheck" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "healthcheck_0"
  host              = "host0"
  path              = "path0"
  method            = "GET"
  http_version      = "1.0"
  headers           = ["headers0: 1", ]
  expected_response = 204
  check_interval    = 1001
  timeout           = 1001
  window            = 1001
  threshold         = 1001
  initial           = 1001
  depends_on        = [fastly_service.www]
}
resource "fastly_service_healthcheck" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "healthcheck_1"
  host              = "host1"
  path              = "path1"
  method            = "POST"
  http_version      = "1.1"
  headers           = ["headers1: 1", ]
  expected_response = 301
  check_interval    = 1002
  timeout           = 1002
  window            = 1002
  threshold         = 1002
  initial           = 1002
  depends_on        = [fastly_service.www]
}
resource "fastly_service_backend" "n0" {
  service_id            = fastly_service.www.id
  version               = 1
  name                  = "backend_0"
  address               = "one.example.net"
  port                  = 1001
  use_ssl               = true
  prefer_ipv6           = true
  override_host         = "overridehost0"
  shield                = "shield0"
  healthcheck           = "healthcheck_0"
  weight                = 10
  connect_timeout       = 1001
  first_byte_timeout    = 1001
  between_bytes_timeout = 1001
  error_threshold       = 1001
  max_conn              = 1001
  keepalive_time        = 1001
  max_lifetime          = 1
  max_use               = 1
  share_key             = "sharekey0"
  min_tls_version       = "1.1"
  max_tls_version       = "1.2"
  ssl_check_cert        = true
  ssl_cert_hostname     = "sslcerthostname0"
  ssl_sni_hostname      = "sslsnihostname0"
  ssl_ciphers           = "sslciphers0"
  ssl_ca_cert           = "sslcacert0"
  ssl_client_cert       = "sslclientcert0"
  ssl_client_key        = "sslclientkey0"
  depends_on            = [fastly_service.www, fastly_service_healthcheck.n0, fastly_service_healthcheck.n1]
}
resource "fastly_service_backend" "n1" {
  service_id            = fastly_service.www.id
  version               = 1
  name                  = "backend_1"
  address               = "192.0.2.2"
  port                  = 1002
  use_ssl               = false
  prefer_ipv6           = false
  override_host         = "overridehost1"
  shield                = "shield1"
  healthcheck           = "healthcheck_1"
  weight                = 20
  connect_timeout       = 1002
  first_byte_timeout    = 1002
  between_bytes_timeout = 1002
  error_threshold       = 1002
  max_conn              = 1002
  keepalive_time        = 1002
  max_lifetime          = 2
  max_use               = 2
  share_key             = "sharekey1"
  min_tls_version       = "1.2"
  max_tls_version       = "1.3"
  ssl_check_cert        = false
  ssl_cert_hostname     = "sslcerthostname1"
  ssl_sni_hostname      = "sslsnihostname1"
  ssl_ciphers           = "sslciphers1"
  ssl_ca_cert           = "sslcacert1"
  ssl_client_cert       = "sslclientcert1"
  ssl_client_key        = "sslclientkey1"
  depends_on            = [fastly_service.www, fastly_service_healthcheck.n0, fastly_service_healthcheck.n1]
}
resource "fastly_service_dictionary" "n0" {
  service_id    = fastly_service.www.id
  version       = 1
  name          = "dictionary_0"
  write_only    = true
  force_destroy = true
  depends_on    = [fastly_service.www]
}
resource "fastly_service_dictionary" "n1" {
  service_id    = fastly_service.www.id
  version       = 1
  name          = "dictionary_1"
  write_only    = false
  force_destroy = true
  depends_on    = [fastly_service.www]
}
resource "fastly_service_logging_bigquery" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_bigquery_0"
  project_id        = "projectid0"
  dataset           = "dataset0"
  account_name      = "accountname0"
  table             = "table0"
  template          = "template0"
  email             = "email0"
  secret_key        = "secretkey0"
  processing_region = "eu"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_bigquery" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_bigquery_1"
  project_id        = "projectid1"
  dataset           = "dataset1"
  account_name      = "accountname1"
  table             = "table1"
  template          = "template1"
  email             = "email1"
  secret_key        = "secretkey1"
  processing_region = "us"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_blobstorage" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_blobstorage_0"
  account_name      = "accountname0"
  container         = "container0"
  sas_token         = "sastoken0"
  public_key        = "publickey0"
  file_max_bytes    = 1048576
  path              = "path0"
  period            = 1001
  timestamp_format  = "timestampformat0"
  message_type      = "blank"
  compression_codec = "gzip"
  processing_region = "eu"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_blobstorage" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_blobstorage_1"
  account_name      = "accountname1"
  container         = "container1"
  sas_token         = "sastoken1"
  public_key        = "publickey1"
  file_max_bytes    = 2097152
  path              = "path1"
  period            = 1002
  timestamp_format  = "timestampformat1"
  message_type      = "logplex"
  gzip_level        = 9
  processing_region = "us"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_cloudfiles" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_cloudfiles_0"
  bucket_name       = "bucketname0"
  user              = "user0"
  access_key        = "accesskey0"
  region            = "DFW"
  public_key        = "publickey0"
  path              = "path0"
  period            = 1001
  timestamp_format  = "timestampformat0"
  message_type      = "blank"
  compression_codec = "gzip"
  processing_region = "eu"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_cloudfiles" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_cloudfiles_1"
  bucket_name       = "bucketname1"
  user              = "user1"
  access_key        = "accesskey1"
  region            = "LON"
  public_key        = "publickey1"
  path              = "path1"
  period            = 1002
  timestamp_format  = "timestampformat1"
  message_type      = "logplex"
  gzip_level        = 9
  processing_region = "us"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_datadog" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_datadog_0"
  token             = "token0"
  region            = "EU"
  processing_region = "eu"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_datadog" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_datadog_1"
  token             = "token1"
  region            = "US3"
  processing_region = "us"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_digitalocean" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_digitalocean_0"
  bucket_name       = "bucketname0"
  access_key        = "accesskey0"
  secret_key        = "secretkey0"
  public_key        = "publickey0"
  period            = 1001
  timestamp_format  = "timestampformat0"
  domain            = "domain0"
  path              = "path0"
  message_type      = "blank"
  compression_codec = "gzip"
  processing_region = "eu"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_digitalocean" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_digitalocean_1"
  bucket_name       = "bucketname1"
  access_key        = "accesskey1"
  secret_key        = "secretkey1"
  public_key        = "publickey1"
  period            = 1002
  timestamp_format  = "timestampformat1"
  domain            = "domain1"
  path              = "path1"
  message_type      = "logplex"
  gzip_level        = 9
  processing_region = "us"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_elasticsearch" "n0" {
  service_id          = fastly_service.www.id
  version             = 1
  name                = "logging_elasticsearch_0"
  url                 = "https://one.example.net/"
  user                = "user0"
  password            = "password0"
  request_max_bytes   = 1001
  request_max_entries = 1001
  tls_ca_cert         = "tlscacert0"
  tls_client_cert     = "tlsclientcert0"
  tls_client_key      = "tlsclientkey0"
  tls_hostname        = "tlshostname0"
  index               = "index0"
  pipeline            = "pipeline0"
  processing_region   = "eu"
  depends_on          = [fastly_service.www]
}
resource "fastly_service_logging_elasticsearch" "n1" {
  service_id          = fastly_service.www.id
  version             = 1
  name                = "logging_elasticsearch_1"
  url                 = "https://two.example.net/"
  user                = "user1"
  password            = "password1"
  request_max_bytes   = 1002
  request_max_entries = 1002
  tls_ca_cert         = "tlscacert1"
  tls_client_cert     = "tlsclientcert1"
  tls_client_key      = "tlsclientkey1"
  tls_hostname        = "tlshostname1"
  index               = "index1"
  pipeline            = "pipeline1"
  processing_region   = "us"
  depends_on          = [fastly_service.www]
}
resource "fastly_service_logging_ftp" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_ftp_0"
  address           = "one.example.net"
  port              = 1001
  user              = "user0"
  password          = "password0"
  path              = "path0"
  public_key        = "publickey0"
  period            = 1001
  timestamp_format  = "timestampformat0"
  message_type      = "blank"
  compression_codec = "gzip"
  processing_region = "eu"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_ftp" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_ftp_1"
  address           = "192.0.2.2"
  port              = 1002
  user              = "user1"
  password          = "password1"
  path              = "path1"
  public_key        = "publickey1"
  period            = 1002
  timestamp_format  = "timestampformat1"
  message_type      = "logplex"
  gzip_level        = 9
  processing_region = "us"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_gcs" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_gcs_0"
  bucket_name       = "bucketname0"
  project_id        = "projectid0"
  account_name      = "accountname0"
  user              = "user0"
  secret_key        = "secretkey0"
  path              = "path0"
  period            = 1001
  timestamp_format  = "timestampformat0"
  message_type      = "blank"
  compression_codec = "gzip"
  processing_region = "eu"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_gcs" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_gcs_1"
  bucket_name       = "bucketname1"
  project_id        = "projectid1"
  account_name      = "accountname1"
  user              = "user1"
  secret_key        = "secretkey1"
  path              = "path1"
  period            = 1002
  timestamp_format  = "timestampformat1"
  message_type      = "logplex"
  gzip_level        = 9
  processing_region = "us"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_googlepubsub" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_googlepubsub_0"
  project_id        = "projectid0"
  topic             = "topic0"
  account_name      = "accountname0"
  user              = "user0"
  secret_key        = "secretkey0"
  processing_region = "eu"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_googlepubsub" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_googlepubsub_1"
  project_id        = "projectid1"
  topic             = "topic1"
  account_name      = "accountname1"
  user              = "user1"
  secret_key        = "secretkey1"
  processing_region = "us"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_grafanacloudlogs" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_grafanacloudlogs_0"
  url               = "https://one.example.net/"
  user              = "user0"
  token             = "token0"
  index             = "index0"
  processing_region = "eu"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_grafanacloudlogs" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_grafanacloudlogs_1"
  url               = "https://two.example.net/"
  user              = "user1"
  token             = "token1"
  index             = "index1"
  processing_region = "us"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_heroku" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_heroku_0"
  url               = "https://one.example.net/"
  token             = "token0"
  processing_region = "eu"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_heroku" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_heroku_1"
  url               = "https://two.example.net/"
  token             = "token1"
  processing_region = "us"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_honeycomb" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_honeycomb_0"
  dataset           = "dataset0"
  token             = "token0"
  processing_region = "eu"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_honeycomb" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_honeycomb_1"
  dataset           = "dataset1"
  token             = "token1"
  processing_region = "us"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_https" "n0" {
  service_id          = fastly_service.www.id
  version             = 1
  name                = "logging_https_0"
  url                 = "https://one.example.net/"
  period              = 2
  message_type        = "blank"
  compression_codec   = "gzip"
  request_max_bytes   = 1001
  request_max_entries = 1001
  tls_ca_cert         = "tlscacert0"
  tls_client_cert     = "tlsclientcert0"
  tls_client_key      = "tlsclientkey0"
  tls_hostname        = "tlshostname0"
  method              = "PUT"
  content_type        = "contenttype0"
  header_name         = "headername0"
  header_value        = "headervalue0"
  json_format         = "2"
  processing_region   = "eu"
  depends_on          = [fastly_service.www]
}
resource "fastly_service_logging_https" "n1" {
  service_id          = fastly_service.www.id
  version             = 1
  name                = "logging_https_1"
  url                 = "https://two.example.net/"
  period              = 3
  message_type        = "logplex"
  gzip_level          = 9
  request_max_bytes   = 1002
  request_max_entries = 1002
  tls_ca_cert         = "tlscacert1"
  tls_client_cert     = "tlsclientcert1"
  tls_client_key      = "tlsclientkey1"
  tls_hostname        = "tlshostname1"
  method              = "POST"
  content_type        = "contenttype1"
  header_name         = "headername1"
  header_value        = "headervalue1"
  json_format         = "1"
  processing_region   = "us"
  depends_on          = [fastly_service.www]
}
resource "fastly_service_logging_kafka" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_kafka_0"
  topic             = "topic0"
  user              = "user0"
  password          = "password0"
  request_max_bytes = 1001
  use_tls           = true
  tls_ca_cert       = "tlscacert0"
  tls_client_cert   = "tlsclientcert0"
  tls_client_key    = "tlsclientkey0"
  tls_hostname      = "tlshostname0"
  brokers           = "brokers0"
  auth_method       = "plain"
  compression_codec = "gzip"
  required_acks     = "0"
  parse_log_keyvals = true
  processing_region = "eu"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_kafka" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_kafka_1"
  topic             = "topic1"
  user              = "user1"
  password          = "password1"
  request_max_bytes = 1002
  use_tls           = false
  tls_ca_cert       = "tlscacert1"
  tls_client_cert   = "tlsclientcert1"
  tls_client_key    = "tlsclientkey1"
  tls_hostname      = "tlshostname1"
  brokers           = "brokers1"
  auth_method       = "scram-sha-256"
  required_acks     = "-1"
  parse_log_keyvals = false
  processing_region = "us"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_kinesis" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_kinesis_0"
  topic             = "topic0"
  region            = "eu-west-1"
  access_key        = "accesskey0"
  secret_key        = "secretkey0"
  processing_region = "eu"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_kinesis" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_kinesis_1"
  topic             = "topic1"
  region            = "us-west-2"
  iam_role          = "arn:aws:iam::123456789012:role/two"
  processing_region = "us"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_logentries" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_logentries_0"
  token             = "token0"
  port              = 1001
  use_tls           = true
  processing_region = "eu"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_logentries" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_logentries_1"
  token             = "token1"
  port              = 1002
  use_tls           = false
  processing_region = "us"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_loggly" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_loggly_0"
  token             = "token0"
  processing_region = "eu"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_loggly" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_loggly_1"
  token             = "token1"
  processing_region = "us"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_logshuttle" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_logshuttle_0"
  url               = "https://one.example.net/"
  token             = "token0"
  processing_region = "eu"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_logshuttle" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_logshuttle_1"
  url               = "https://two.example.net/"
  token             = "token1"
  processing_region = "us"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_newrelic" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_newrelic_0"
  token             = "token0"
  region            = "EU"
  processing_region = "eu"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_newrelic" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_newrelic_1"
  token             = "token1"
  region            = "US"
  processing_region = "us"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_newrelicotlp" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "logging_newrelicotlp_0"
  token              = "token0"
  region             = "EU"
  url                = "https://one.example.net/"
  format             = "format0"
  format_version     = 1
  placement          = "none"
  response_condition = "RESPONSE0"
  processing_region  = "eu"
  depends_on         = [fastly_service.www]
}
resource "fastly_service_logging_newrelicotlp" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_newrelicotlp_1"
  token             = "token1"
  region            = "US"
  url               = "https://two.example.net/"
  format            = "format1"
  format_version    = 2
  placement         = "none"
  processing_region = "us"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_openstack" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_openstack_0"
  bucket_name       = "bucketname0"
  url               = "https://one.example.net/"
  user              = "user0"
  access_key        = "accesskey0"
  public_key        = "publickey0"
  path              = "path0"
  period            = 1001
  timestamp_format  = "timestampformat0"
  message_type      = "blank"
  compression_codec = "gzip"
  processing_region = "eu"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_openstack" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_openstack_1"
  bucket_name       = "bucketname1"
  url               = "https://two.example.net/"
  user              = "user1"
  access_key        = "accesskey1"
  public_key        = "publickey1"
  path              = "path1"
  period            = 1002
  timestamp_format  = "timestampformat1"
  message_type      = "logplex"
  gzip_level        = 9
  processing_region = "us"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_papertrail" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_papertrail_0"
  address           = "one.example.net"
  port              = 1001
  processing_region = "eu"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_papertrail" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_papertrail_1"
  address           = "192.0.2.2"
  port              = 1002
  processing_region = "us"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_s3" "n0" {
  service_id                        = fastly_service.www.id
  version                           = 1
  name                              = "logging_s3_0"
  bucket_name                       = "bucketname0"
  public_key                        = "publickey0"
  file_max_bytes                    = 1048576
  domain                            = "domain0"
  s3_access_key                     = "s3accesskey0"
  s3_secret_key                     = "s3secretkey0"
  acl                               = "bucket-owner-full-control"
  redundancy                        = "reduced_redundancy"
  server_side_encryption            = "aws:kms"
  server_side_encryption_kms_key_id = "serversideencryptionkmskeyid0"
  path                              = "path0"
  period                            = 1001
  timestamp_format                  = "timestampformat0"
  message_type                      = "blank"
  compression_codec                 = "gzip"
  processing_region                 = "eu"
  depends_on                        = [fastly_service.www]
}
resource "fastly_service_logging_s3" "n1" {
  service_id                        = fastly_service.www.id
  version                           = 1
  name                              = "logging_s3_1"
  bucket_name                       = "bucketname1"
  public_key                        = "publickey1"
  file_max_bytes                    = 2097152
  domain                            = "domain1"
  s3_iam_role                       = "arn:aws:iam::123456789012:role/two"
  acl                               = "bucket-owner-read"
  redundancy                        = "deep_archive"
  server_side_encryption            = "AES256"
  server_side_encryption_kms_key_id = "serversideencryptionkmskeyid1"
  path                              = "path1"
  period                            = 1002
  timestamp_format                  = "timestampformat1"
  message_type                      = "logplex"
  gzip_level                        = 9
  processing_region                 = "us"
  depends_on                        = [fastly_service.www]
}
resource "fastly_service_logging_scalyr" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_scalyr_0"
  token             = "token0"
  region            = "EU"
  project_id        = "projectid0"
  processing_region = "eu"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_scalyr" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_scalyr_1"
  token             = "token1"
  region            = "US"
  project_id        = "projectid1"
  processing_region = "us"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_sftp" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_sftp_0"
  address           = "one.example.net"
  port              = 1001
  user              = "user0"
  password          = "password0"
  path              = "path0"
  public_key        = "publickey0"
  secret_key        = "secretkey0"
  ssh_known_hosts   = "sshknownhosts0"
  period            = 1001
  timestamp_format  = "timestampformat0"
  message_type      = "blank"
  compression_codec = "gzip"
  processing_region = "eu"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_sftp" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_sftp_1"
  address           = "192.0.2.2"
  port              = 1002
  user              = "user1"
  password          = "password1"
  path              = "path1"
  public_key        = "publickey1"
  secret_key        = "secretkey1"
  ssh_known_hosts   = "sshknownhosts1"
  period            = 1002
  timestamp_format  = "timestampformat1"
  message_type      = "logplex"
  gzip_level        = 9
  processing_region = "us"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_splunk" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_splunk_0"
  url               = "https://one.example.net/"
  token             = "token0"
  use_tls           = true
  tls_hostname      = "tlshostname0"
  tls_ca_cert       = "tlscacert0"
  tls_client_cert   = "tlsclientcert0"
  tls_client_key    = "tlsclientkey0"
  processing_region = "eu"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_splunk" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_splunk_1"
  url               = "https://two.example.net/"
  token             = "token1"
  use_tls           = false
  tls_hostname      = "tlshostname1"
  tls_ca_cert       = "tlscacert1"
  tls_client_cert   = "tlsclientcert1"
  tls_client_key    = "tlsclientkey1"
  processing_region = "us"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_sumologic" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_sumologic_0"
  url               = "https://one.example.net/"
  message_type      = "blank"
  processing_region = "eu"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_sumologic" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_sumologic_1"
  url               = "https://two.example.net/"
  message_type      = "logplex"
  processing_region = "us"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_syslog" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_syslog_0"
  address           = "one.example.net"
  port              = 1001
  message_type      = "blank"
  use_tls           = true
  tls_hostname      = "tlshostname0"
  token             = "token0"
  tls_ca_cert       = "tlscacert0"
  tls_client_cert   = "tlsclientcert0"
  tls_client_key    = "tlsclientkey0"
  processing_region = "eu"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_logging_syslog" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_syslog_1"
  address           = "192.0.2.2"
  port              = 1002
  message_type      = "logplex"
  use_tls           = false
  tls_hostname      = "tlshostname1"
  token             = "token1"
  tls_ca_cert       = "tlscacert1"
  tls_client_cert   = "tlsclientcert1"
  tls_client_key    = "tlsclientkey1"
  processing_region = "us"
  depends_on        = [fastly_service.www]
}
resource "fastly_service_package" "n0" {
  service_id = fastly_service.www.id
  version    = 1
  filename   = "app.tar.gz"
  depends_on = [fastly_service.www]
}
resource "fastly_service_resource_link" "n0" {
  service_id  = fastly_service.www.id
  version     = 1
  name        = "resource_link_0"
  resource_id = "JDHVHLHK2P2KAQVG3QIUOD"
  depends_on  = [fastly_service.www]
}
resource "fastly_service_resource_link" "n1" {
  service_id  = fastly_service.www.id
  version     = 1
  name        = "resource_link_1"
  resource_id = "T7TVO6P72VEDNG4MNU4CNH"
  depends_on  = [fastly_service.www]
}
