terraform {
  required_providers {
    platform = { source = "example.com/loam/platform" }
  }
}

provider "platform" {
  base_url = "http://127.0.0.1:8080"
  token    = "let-me-in"
}

resource "platform_team" "web" {
  name = "web"
}

resource "platform_project" "shop" {
  team_id = platform_team.web.id
  name    = "shop"
  region  = "EU"
  quota   = { cores = 4 }
}
