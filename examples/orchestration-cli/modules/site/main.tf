terraform {
  required_providers {
    fastly = { source = "terraform.local/unofficial/fastly" }
  }
}

variable "name" {
  description = "Name of the service, and the first label of its domain."
  type        = string
}

variable "pin" {
  description = "Number of the service version that the domain and the backend are written to."
  type        = number
}

variable "origin" {
  description = "Host name of the origin."
  type        = string
}

resource "fastly_service" "this" {
  name            = var.name
  manage_versions = false
  force_destroy   = true
}

resource "fastly_service_domain" "this" {
  service_id = fastly_service.this.id
  version    = var.pin
  name       = "${var.name}.example.com"
}

resource "fastly_service_backend" "origin" {
  service_id = fastly_service.this.id
  version    = var.pin
  name       = "origin"
  address    = var.origin
}

data "fastly_service_version" "this" {
  service_id = fastly_service.this.id
}

output "service_id" {
  value = fastly_service.this.id
}

output "versions" {
  value = data.fastly_service_version.this
}
