terraform {
  required_providers {
    local = { source = "example.com/loam/local" }
  }
}

resource "local_file" "motd" {
  filename        = "motd.txt"
  content         = "Welcome"
  file_permission = "0644"
}
