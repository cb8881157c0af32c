resource "fastly_service" "www" {
  name          = "redirects"
  force_destroy = true

  backend {
    name    = "origin"
    address = "origin.example.com"
  }

  dictionary {
    name = "redirects"
  }
}

resource "fastly_service_dictionary_items" "redirects" {
  service_id    = fastly_service.www.id
  dictionary_id = one(fastly_service.www.dictionary).dictionary_id

  items = {
    "/old"     = "/new"
    "/careers" = "https://jobs.example.com/"
  }
}
