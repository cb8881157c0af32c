resource "fastly_kvstore" "site" {
  name = "site"

  # Without this, a plan that destroys the store fails while the store has any key, even one that is declared below.
  force_destroy = true
}

resource "fastly_kvstore_items" "pages" {
  store_id = fastly_kvstore.site.id

  items = {
    "pages/robots.txt" = "User-agent: *\nAllow: /\n"
    "pages/404.html"   = "<h1>Not found</h1>"
  }
}
