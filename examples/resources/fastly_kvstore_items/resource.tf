resource "fastly_kvstore" "site" {
  name = "site"
}

resource "fastly_kvstore_items" "pages" {
  store_id = fastly_kvstore.site.id

  items = {
    "pages/robots.txt" = "User-agent: *\nAllow: /\n"
    "pages/404.html"   = "<h1>Not found</h1>"
  }
}
