import {
  to = fastly_service.cafe_shop
  id = "SERVICEID"
}

resource "fastly_service" "cafe_shop" {
  name    = "Café Shop"
  comment = ""

  domain {
    name = "www.example.com"
  }

  backend {
    name    = "origin"
    address = "origin.example.net"
    port    = 8080
  }

  snippet {
    name    = "Tag"
    type    = "recv"
    content = file("${path.module}/service-cafe-shop/snippet-tag.vcl")
  }

  logging_s3 {
    name          = "logs"
    bucket_name   = "b"
    domain        = ""
    s3_access_key = var.cafe_shop_logs_s3_access_key
    s3_secret_key = var.cafe_shop_logs_s3_secret_key
    s3_iam_role   = "" # left out, it would come from FASTLY_S3_IAM_ROLE
    message_type  = "blank"
    format        = "%h"
  }
}

variable "cafe_shop_logs_s3_access_key" {
  description = "s3_access_key of logging_s3 \"logs\" in fastly_service.cafe_shop."
  type        = string
  sensitive   = true
}

variable "cafe_shop_logs_s3_secret_key" {
  description = "s3_secret_key of logging_s3 \"logs\" in fastly_service.cafe_shop."
  type        = string
  sensitive   = true
}
