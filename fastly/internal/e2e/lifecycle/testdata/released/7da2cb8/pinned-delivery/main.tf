
resource "fastly_service" "www" {
  name = "www"
  type = "delivery"
  product_enablement {
    api_discovery         = true
    brotli_compression    = true
    domain_inspector      = true
    image_optimizer       = true
    log_explorer_insights = true
    origin_inspector      = true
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
      traffic_ramp = 1
    }
  }

}
resource "fastly_service_settings" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  default_host       = "defaulthost0"
  default_ttl        = 1001
  stale_if_error     = true
  stale_if_error_ttl = 1001
  http3              = true
  depends_on         = [fastly_service.www]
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
resource "fastly_service_condition" "n0" {
  service_id = fastly_service.www.id
  version    = 1
  name       = "condition_0"
  type       = "PREFETCH"
  statement  = "statement0"
  priority   = 1001
  depends_on = [fastly_service.www]
}
resource "fastly_service_condition" "n1" {
  service_id = fastly_service.www.id
  version    = 1
  name       = "condition_1"
  type       = "CACHE"
  statement  = "statement1"
  priority   = 1002
  depends_on = [fastly_service.www]
}
resource "fastly_service_condition" "n2" {
  service_id = fastly_service.www.id
  version    = 1
  name       = "REQUEST0"
  type       = "REQUEST"
  statement  = "true"
  depends_on = [fastly_service.www]
}
resource "fastly_service_condition" "n3" {
  service_id = fastly_service.www.id
  version    = 1
  name       = "REQUEST1"
  type       = "REQUEST"
  statement  = "true"
  depends_on = [fastly_service.www]
}
resource "fastly_service_condition" "n4" {
  service_id = fastly_service.www.id
  version    = 1
  name       = "CACHE0"
  type       = "CACHE"
  statement  = "true"
  depends_on = [fastly_service.www]
}
resource "fastly_service_condition" "n5" {
  service_id = fastly_service.www.id
  version    = 1
  name       = "CACHE1"
  type       = "CACHE"
  statement  = "true"
  depends_on = [fastly_service.www]
}
resource "fastly_service_condition" "n6" {
  service_id = fastly_service.www.id
  version    = 1
  name       = "RESPONSE0"
  type       = "RESPONSE"
  statement  = "true"
  depends_on = [fastly_service.www]
}
resource "fastly_service_condition" "n7" {
  service_id = fastly_service.www.id
  version    = 1
  name       = "RESPONSE1"
  type       = "RESPONSE"
  statement  = "true"
  depends_on = [fastly_service.www]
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
  auto_loadbalance      = true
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
  request_condition     = "REQUEST0"
  depends_on            = [fastly_service.www, fastly_service_healthcheck.n0, fastly_service_healthcheck.n1, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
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
  auto_loadbalance      = false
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
  condition             = "condition1"
  depends_on            = [fastly_service.www, fastly_service_healthcheck.n0, fastly_service_healthcheck.n1, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_director" "n0" {
  service_id = fastly_service.www.id
  version    = 1
  name       = "director_0"
  backends   = ["backend_0", ]
  type       = 4
  quorum     = 1
  retries    = 1001
  shield     = "shield0"
  comment    = "comment0"
  depends_on = [fastly_service.www, fastly_service_backend.n0, fastly_service_backend.n1]
}
resource "fastly_service_director" "n1" {
  service_id = fastly_service.www.id
  version    = 1
  name       = "director_1"
  backends   = ["backend_1", ]
  type       = 3
  quorum     = 2
  retries    = 1002
  shield     = "shield1"
  comment    = "comment1"
  depends_on = [fastly_service.www, fastly_service_backend.n0, fastly_service_backend.n1]
}
resource "fastly_service_cache_setting" "n0" {
  service_id      = fastly_service.www.id
  version         = 1
  name            = "cache_setting_0"
  action          = "restart"
  ttl             = 1001
  stale_ttl       = 1001
  cache_condition = "CACHE0"
  depends_on      = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_cache_setting" "n1" {
  service_id = fastly_service.www.id
  version    = 1
  name       = "cache_setting_1"
  action     = "pass"
  ttl        = 1002
  stale_ttl  = 1002
  condition  = "condition1"
  depends_on = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_header" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "header_0"
  type               = "response"
  action             = "regex_repeat"
  destination        = "destination0"
  source             = "source0"
  regex              = "regex0"
  substitution       = "substitution0"
  ignore_if_set      = true
  priority           = 1001
  request_condition  = "REQUEST0"
  cache_condition    = "CACHE0"
  response_condition = "RESPONSE0"
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_header" "n1" {
  service_id    = fastly_service.www.id
  version       = 1
  name          = "header_1"
  type          = "cache"
  action        = "regex"
  destination   = "destination1"
  source        = "source1"
  regex         = "regex1"
  substitution  = "substitution1"
  ignore_if_set = false
  priority      = 1002
  condition     = "condition1"
  depends_on    = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_request_setting" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "request_setting_0"
  action            = "pass"
  xff               = "overwrite"
  default_host      = "defaulthost0"
  hash_keys         = "hashkeys0"
  max_stale_age     = 1001
  force_miss        = true
  force_ssl         = true
  bypass_busy_wait  = true
  timer_support     = true
  request_condition = "REQUEST0"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_request_setting" "n1" {
  service_id       = fastly_service.www.id
  version          = 1
  name             = "request_setting_1"
  action           = "lookup"
  xff              = "append_all"
  default_host     = "defaulthost1"
  hash_keys        = "hashkeys1"
  max_stale_age    = 1002
  force_miss       = false
  force_ssl        = false
  bypass_busy_wait = false
  timer_support    = false
  condition        = "condition1"
  depends_on       = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_response_object" "n0" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "response_object_0"
  status            = 404
  response          = "response0"
  content           = "content0"
  content_type      = "contenttype0"
  request_condition = "REQUEST0"
  cache_condition   = "CACHE0"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_response_object" "n1" {
  service_id           = fastly_service.www.id
  version              = 1
  name                 = "response_object_1"
  status               = 410
  response             = "response1"
  content              = "content1"
  content_type         = "contenttype1"
  initial_condition    = "initialcondition1"
  post_cache_condition = "postcachecondition1"
  depends_on           = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_gzip" "n0" {
  service_id      = fastly_service.www.id
  version         = 1
  name            = "gzip_0"
  content_types   = ["contenttypes0", ]
  extensions      = ["extensions0", ]
  cache_condition = "CACHE0"
  depends_on      = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_gzip" "n1" {
  service_id    = fastly_service.www.id
  version       = 1
  name          = "gzip_1"
  content_types = ["contenttypes1", ]
  extensions    = ["extensions1", ]
  condition     = "condition1"
  depends_on    = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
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
resource "fastly_service_rate_limiter" "n0" {
  service_id           = fastly_service.www.id
  version              = 1
  name                 = "rate_limiter_0"
  action               = "response_object"
  client_key           = "clientkey0"
  http_methods         = "GET"
  rps_limit            = 1001
  window_size          = 60
  penalty_box_duration = 1
  feature_revision     = 1
  logger_type          = "syslog"
  response {
    status       = 404
    content_type = "contenttype0"
    content      = "content0"
  }
  response_object_name = "response_object_0"
  uri_dictionary_name  = "dictionary_0"
  depends_on           = [fastly_service.www, fastly_service_response_object.n0, fastly_service_response_object.n1, fastly_service_dictionary.n0, fastly_service_dictionary.n1]
}
resource "fastly_service_rate_limiter" "n1" {
  service_id           = fastly_service.www.id
  version              = 1
  name                 = "rate_limiter_1"
  action               = "response"
  client_key           = "clientkey1"
  http_methods         = "POST,PUT"
  rps_limit            = 1002
  window_size          = 10
  penalty_box_duration = 2
  feature_revision     = 2
  logger_type          = "sumologic"
  response {
    status       = 410
    content_type = "contenttype1"
    content      = "content1"
  }
  response_object_name = "response_object_1"
  uri_dictionary_name  = "dictionary_1"
  depends_on           = [fastly_service.www, fastly_service_response_object.n0, fastly_service_response_object.n1, fastly_service_dictionary.n0, fastly_service_dictionary.n1]
}
resource "fastly_service_custom_vcl" "n0" {
  service_id = fastly_service.www.id
  version    = 1
  name       = "vcl_0"
  content    = "content0"
  main       = true
  depends_on = [fastly_service.www]
}
resource "fastly_service_custom_vcl" "n1" {
  service_id = fastly_service.www.id
  version    = 1
  name       = "vcl_1"
  content    = "content1"
  main       = false
  depends_on = [fastly_service.www]
}
resource "fastly_service_snippet" "n0" {
  service_id = fastly_service.www.id
  version    = 1
  name       = "snippet_0"
  type       = "none"
  priority   = 1001
  content    = "content0"
  depends_on = [fastly_service.www]
}
resource "fastly_service_snippet" "n1" {
  service_id = fastly_service.www.id
  version    = 1
  name       = "snippet_1"
  type       = "log"
  priority   = 1002
  content    = "content1"
  depends_on = [fastly_service.www]
}
resource "fastly_service_dynamicsnippet" "n0" {
  service_id = fastly_service.www.id
  version    = 1
  name       = "dynamicsnippet_0"
  type       = "none"
  priority   = 1001
  content    = "content0"
  depends_on = [fastly_service.www]
}
resource "fastly_service_dynamicsnippet" "n1" {
  service_id = fastly_service.www.id
  version    = 1
  name       = "dynamicsnippet_1"
  type       = "log"
  priority   = 1002
  content    = "content1"
  depends_on = [fastly_service.www]
}
resource "fastly_service_acl" "n0" {
  service_id    = fastly_service.www.id
  version       = 1
  name          = "acl_0"
  force_destroy = true
  depends_on    = [fastly_service.www]
}
resource "fastly_service_acl" "n1" {
  service_id    = fastly_service.www.id
  version       = 1
  name          = "acl_1"
  force_destroy = true
  depends_on    = [fastly_service.www]
}
resource "fastly_service_logging_bigquery" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "logging_bigquery_0"
  project_id         = "projectid0"
  dataset            = "dataset0"
  account_name       = "accountname0"
  table              = "table0"
  template           = "template0"
  email              = "email0"
  secret_key         = "secretkey0"
  format             = "format0"
  placement          = "none"
  processing_region  = "eu"
  response_condition = "RESPONSE0"
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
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
  format            = "format1"
  placement         = "none"
  processing_region = "us"
  condition         = "condition1"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_blobstorage" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "logging_blobstorage_0"
  account_name       = "accountname0"
  container          = "container0"
  sas_token          = "sastoken0"
  public_key         = "publickey0"
  file_max_bytes     = 1048576
  path               = "path0"
  period             = 1001
  timestamp_format   = "timestampformat0"
  message_type       = "blank"
  compression_codec  = "gzip"
  format             = "format0"
  format_version     = 1
  placement          = "none"
  processing_region  = "eu"
  response_condition = "RESPONSE0"
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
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
  format            = "format1"
  format_version    = 2
  placement         = "none"
  processing_region = "us"
  condition         = "condition1"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_cloudfiles" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "logging_cloudfiles_0"
  bucket_name        = "bucketname0"
  user               = "user0"
  access_key         = "accesskey0"
  region             = "DFW"
  public_key         = "publickey0"
  path               = "path0"
  period             = 1001
  timestamp_format   = "timestampformat0"
  message_type       = "blank"
  compression_codec  = "gzip"
  format             = "format0"
  format_version     = 1
  placement          = "none"
  processing_region  = "eu"
  response_condition = "RESPONSE0"
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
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
  format            = "format1"
  format_version    = 2
  placement         = "none"
  processing_region = "us"
  condition         = "condition1"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_datadog" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "logging_datadog_0"
  token              = "token0"
  region             = "EU"
  format             = "format0"
  format_version     = 1
  placement          = "none"
  processing_region  = "eu"
  response_condition = "RESPONSE0"
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_datadog" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_datadog_1"
  token             = "token1"
  region            = "US3"
  format            = "format1"
  format_version    = 2
  placement         = "none"
  processing_region = "us"
  condition         = "condition1"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_digitalocean" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "logging_digitalocean_0"
  bucket_name        = "bucketname0"
  access_key         = "accesskey0"
  secret_key         = "secretkey0"
  public_key         = "publickey0"
  period             = 1001
  timestamp_format   = "timestampformat0"
  domain             = "domain0"
  path               = "path0"
  message_type       = "blank"
  compression_codec  = "gzip"
  format             = "format0"
  format_version     = 1
  placement          = "none"
  processing_region  = "eu"
  response_condition = "RESPONSE0"
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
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
  format            = "format1"
  format_version    = 2
  placement         = "none"
  processing_region = "us"
  condition         = "condition1"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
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
  format              = "format0"
  format_version      = 1
  placement           = "none"
  processing_region   = "eu"
  response_condition  = "RESPONSE0"
  depends_on          = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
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
  format              = "format1"
  format_version      = 2
  placement           = "none"
  processing_region   = "us"
  condition           = "condition1"
  depends_on          = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_ftp" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "logging_ftp_0"
  address            = "one.example.net"
  port               = 1001
  user               = "user0"
  password           = "password0"
  path               = "path0"
  public_key         = "publickey0"
  format             = "format0"
  period             = 1001
  timestamp_format   = "timestampformat0"
  message_type       = "blank"
  compression_codec  = "gzip"
  format_version     = 1
  placement          = "none"
  processing_region  = "eu"
  response_condition = "RESPONSE0"
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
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
  format            = "format1"
  period            = 1002
  timestamp_format  = "timestampformat1"
  message_type      = "logplex"
  gzip_level        = 9
  format_version    = 2
  placement         = "none"
  processing_region = "us"
  condition         = "condition1"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_gcs" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "logging_gcs_0"
  bucket_name        = "bucketname0"
  project_id         = "projectid0"
  account_name       = "accountname0"
  user               = "user0"
  secret_key         = "secretkey0"
  path               = "path0"
  period             = 1001
  timestamp_format   = "timestampformat0"
  message_type       = "blank"
  compression_codec  = "gzip"
  format             = "format0"
  format_version     = 1
  placement          = "none"
  processing_region  = "eu"
  response_condition = "RESPONSE0"
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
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
  format            = "format1"
  format_version    = 2
  placement         = "none"
  processing_region = "us"
  condition         = "condition1"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_googlepubsub" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "logging_googlepubsub_0"
  project_id         = "projectid0"
  topic              = "topic0"
  account_name       = "accountname0"
  user               = "user0"
  secret_key         = "secretkey0"
  format             = "format0"
  format_version     = 1
  placement          = "none"
  processing_region  = "eu"
  response_condition = "RESPONSE0"
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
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
  format            = "format1"
  format_version    = 2
  placement         = "none"
  processing_region = "us"
  condition         = "condition1"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_grafanacloudlogs" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "logging_grafanacloudlogs_0"
  url                = "https://one.example.net/"
  user               = "user0"
  token              = "token0"
  index              = "index0"
  format             = "format0"
  format_version     = 1
  placement          = "none"
  processing_region  = "eu"
  response_condition = "RESPONSE0"
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_grafanacloudlogs" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_grafanacloudlogs_1"
  url               = "https://two.example.net/"
  user              = "user1"
  token             = "token1"
  index             = "index1"
  format            = "format1"
  format_version    = 2
  placement         = "none"
  processing_region = "us"
  condition         = "condition1"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_heroku" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "logging_heroku_0"
  url                = "https://one.example.net/"
  token              = "token0"
  format             = "format0"
  format_version     = 1
  placement          = "none"
  processing_region  = "eu"
  response_condition = "RESPONSE0"
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_heroku" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_heroku_1"
  url               = "https://two.example.net/"
  token             = "token1"
  format            = "format1"
  format_version    = 2
  placement         = "none"
  processing_region = "us"
  condition         = "condition1"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_honeycomb" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "logging_honeycomb_0"
  dataset            = "dataset0"
  token              = "token0"
  format             = "format0"
  format_version     = 1
  placement          = "none"
  processing_region  = "eu"
  response_condition = "RESPONSE0"
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_honeycomb" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_honeycomb_1"
  dataset           = "dataset1"
  token             = "token1"
  format            = "format1"
  format_version    = 2
  placement         = "none"
  processing_region = "us"
  condition         = "condition1"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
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
  format              = "format0"
  format_version      = 1
  placement           = "none"
  processing_region   = "eu"
  response_condition  = "RESPONSE0"
  depends_on          = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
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
  format              = "format1"
  format_version      = 2
  placement           = "none"
  processing_region   = "us"
  condition           = "condition1"
  depends_on          = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_kafka" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "logging_kafka_0"
  topic              = "topic0"
  user               = "user0"
  password           = "password0"
  request_max_bytes  = 1001
  use_tls            = true
  tls_ca_cert        = "tlscacert0"
  tls_client_cert    = "tlsclientcert0"
  tls_client_key     = "tlsclientkey0"
  tls_hostname       = "tlshostname0"
  brokers            = "brokers0"
  auth_method        = "plain"
  compression_codec  = "gzip"
  required_acks      = "0"
  parse_log_keyvals  = true
  format             = "format0"
  format_version     = 1
  placement          = "none"
  processing_region  = "eu"
  response_condition = "RESPONSE0"
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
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
  format            = "format1"
  format_version    = 2
  placement         = "none"
  processing_region = "us"
  condition         = "condition1"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_kinesis" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "logging_kinesis_0"
  topic              = "topic0"
  region             = "eu-west-1"
  access_key         = "accesskey0"
  secret_key         = "secretkey0"
  format             = "format0"
  format_version     = 1
  placement          = "none"
  processing_region  = "eu"
  response_condition = "RESPONSE0"
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_kinesis" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_kinesis_1"
  topic             = "topic1"
  region            = "us-west-2"
  iam_role          = "arn:aws:iam::123456789012:role/two"
  format            = "format1"
  format_version    = 2
  placement         = "none"
  processing_region = "us"
  condition         = "condition1"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_logentries" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "logging_logentries_0"
  token              = "token0"
  port               = 1001
  use_tls            = true
  format             = "format0"
  format_version     = 1
  placement          = "none"
  processing_region  = "eu"
  response_condition = "RESPONSE0"
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_logentries" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_logentries_1"
  token             = "token1"
  port              = 1002
  use_tls           = false
  format            = "format1"
  format_version    = 2
  placement         = "none"
  processing_region = "us"
  condition         = "condition1"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_loggly" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "logging_loggly_0"
  token              = "token0"
  format             = "format0"
  format_version     = 1
  placement          = "none"
  processing_region  = "eu"
  response_condition = "RESPONSE0"
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_loggly" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_loggly_1"
  token             = "token1"
  format            = "format1"
  format_version    = 2
  placement         = "none"
  processing_region = "us"
  condition         = "condition1"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_logshuttle" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "logging_logshuttle_0"
  url                = "https://one.example.net/"
  token              = "token0"
  format             = "format0"
  format_version     = 1
  placement          = "none"
  processing_region  = "eu"
  response_condition = "RESPONSE0"
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_logshuttle" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_logshuttle_1"
  url               = "https://two.example.net/"
  token             = "token1"
  format            = "format1"
  format_version    = 2
  placement         = "none"
  processing_region = "us"
  condition         = "condition1"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_newrelic" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "logging_newrelic_0"
  token              = "token0"
  region             = "EU"
  format             = "format0"
  format_version     = 1
  placement          = "none"
  processing_region  = "eu"
  response_condition = "RESPONSE0"
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_newrelic" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_newrelic_1"
  token             = "token1"
  region            = "US"
  format            = "format1"
  format_version    = 2
  placement         = "none"
  processing_region = "us"
  condition         = "condition1"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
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
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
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
  condition         = "condition1"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_openstack" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "logging_openstack_0"
  bucket_name        = "bucketname0"
  url                = "https://one.example.net/"
  user               = "user0"
  access_key         = "accesskey0"
  public_key         = "publickey0"
  path               = "path0"
  period             = 1001
  timestamp_format   = "timestampformat0"
  message_type       = "blank"
  compression_codec  = "gzip"
  format             = "format0"
  format_version     = 1
  placement          = "none"
  processing_region  = "eu"
  response_condition = "RESPONSE0"
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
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
  format            = "format1"
  format_version    = 2
  placement         = "none"
  processing_region = "us"
  condition         = "condition1"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_papertrail" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "logging_papertrail_0"
  address            = "one.example.net"
  port               = 1001
  format             = "format0"
  format_version     = 1
  placement          = "none"
  processing_region  = "eu"
  response_condition = "RESPONSE0"
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_papertrail" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_papertrail_1"
  address           = "192.0.2.2"
  port              = 1002
  format            = "format1"
  format_version    = 2
  placement         = "none"
  processing_region = "us"
  condition         = "condition1"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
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
  format                            = "format0"
  format_version                    = 1
  placement                         = "none"
  processing_region                 = "eu"
  response_condition                = "RESPONSE0"
  depends_on                        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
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
  format                            = "format1"
  format_version                    = 2
  placement                         = "none"
  processing_region                 = "us"
  condition                         = "condition1"
  depends_on                        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_scalyr" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "logging_scalyr_0"
  token              = "token0"
  region             = "EU"
  project_id         = "projectid0"
  format             = "format0"
  format_version     = 1
  placement          = "none"
  processing_region  = "eu"
  response_condition = "RESPONSE0"
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_scalyr" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_scalyr_1"
  token             = "token1"
  region            = "US"
  project_id        = "projectid1"
  format            = "format1"
  format_version    = 2
  placement         = "none"
  processing_region = "us"
  condition         = "condition1"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_sftp" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "logging_sftp_0"
  address            = "one.example.net"
  port               = 1001
  user               = "user0"
  password           = "password0"
  path               = "path0"
  public_key         = "publickey0"
  secret_key         = "secretkey0"
  ssh_known_hosts    = "sshknownhosts0"
  period             = 1001
  timestamp_format   = "timestampformat0"
  message_type       = "blank"
  compression_codec  = "gzip"
  format             = "format0"
  format_version     = 1
  placement          = "none"
  processing_region  = "eu"
  response_condition = "RESPONSE0"
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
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
  format            = "format1"
  format_version    = 2
  placement         = "none"
  processing_region = "us"
  condition         = "condition1"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_splunk" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "logging_splunk_0"
  url                = "https://one.example.net/"
  token              = "token0"
  use_tls            = true
  tls_hostname       = "tlshostname0"
  format             = "format0"
  tls_ca_cert        = "tlscacert0"
  tls_client_cert    = "tlsclientcert0"
  tls_client_key     = "tlsclientkey0"
  format_version     = 1
  placement          = "none"
  processing_region  = "eu"
  response_condition = "RESPONSE0"
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_splunk" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_splunk_1"
  url               = "https://two.example.net/"
  token             = "token1"
  use_tls           = false
  tls_hostname      = "tlshostname1"
  format            = "format1"
  tls_ca_cert       = "tlscacert1"
  tls_client_cert   = "tlsclientcert1"
  tls_client_key    = "tlsclientkey1"
  format_version    = 2
  placement         = "none"
  processing_region = "us"
  condition         = "condition1"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_sumologic" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "logging_sumologic_0"
  url                = "https://one.example.net/"
  message_type       = "blank"
  format             = "format0"
  format_version     = 1
  placement          = "none"
  processing_region  = "eu"
  response_condition = "RESPONSE0"
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_sumologic" "n1" {
  service_id        = fastly_service.www.id
  version           = 1
  name              = "logging_sumologic_1"
  url               = "https://two.example.net/"
  message_type      = "logplex"
  format            = "format1"
  format_version    = 2
  placement         = "none"
  processing_region = "us"
  condition         = "condition1"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_logging_syslog" "n0" {
  service_id         = fastly_service.www.id
  version            = 1
  name               = "logging_syslog_0"
  address            = "one.example.net"
  port               = 1001
  message_type       = "blank"
  use_tls            = true
  tls_hostname       = "tlshostname0"
  token              = "token0"
  tls_ca_cert        = "tlscacert0"
  tls_client_cert    = "tlsclientcert0"
  tls_client_key     = "tlsclientkey0"
  format             = "format0"
  format_version     = 1
  placement          = "none"
  processing_region  = "eu"
  response_condition = "RESPONSE0"
  depends_on         = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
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
  format            = "format1"
  format_version    = 2
  placement         = "none"
  processing_region = "us"
  condition         = "condition1"
  depends_on        = [fastly_service.www, fastly_service_condition.n0, fastly_service_condition.n1, fastly_service_condition.n2, fastly_service_condition.n3, fastly_service_condition.n4, fastly_service_condition.n5, fastly_service_condition.n6, fastly_service_condition.n7]
}
resource "fastly_service_image_optimizer_default_settings" "n0" {
  service_id    = fastly_service.www.id
  version       = 1
  resize_filter = "nearest"
  jpeg_type     = "progressive"
  jpeg_quality  = 2
  webp          = true
  webp_quality  = 2
  upscale       = true
  allow_video   = true
  depends_on    = [fastly_service.www]
}
