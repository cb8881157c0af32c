terraform import fastly_domain.blog DOMAIN_ID
