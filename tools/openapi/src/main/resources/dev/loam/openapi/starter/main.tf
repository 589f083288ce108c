terraform {
  required_providers {
    ${name} = { source = "example.com/${namespace}/${name}" }
  }
}

# Or set ${NAME}_BASE_URL. Each other setting, such as the login, has a variable too.
provider "${name}" {
  base_url = "http://localhost:8080"
}
