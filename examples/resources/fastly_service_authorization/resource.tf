resource "fastly_service" "www" {
  name          = "media"
  force_destroy = true

  backend {
    name    = "origin"
    address = "origin.example.com"
  }
}

resource "fastly_user" "sam" {
  login = "sam@example.com"
  name  = "Sam Example"
  role  = "engineer"
}

resource "fastly_service_authorization" "sam" {
  service_id = fastly_service.www.id
  user_id    = fastly_user.sam.id
  permission = "purge_select"
}
