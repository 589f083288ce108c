terraform {
  required_providers {
    rest = { source = "example.com/loam/rest" }
  }
}

variable "secret_key" {
  type      = string
  sensitive = true
}

provider "rest" {
  base_url = "https://api.example.com/v1"
}

resource "rest_object" "host" {
  path = "/hosts"
  data = {
    hostname        = "foo"
    amazonec2Config = { instanceType = "t2.xlarge", zone = "b", securityGroup = ["a"] }
    labels          = {}
  }
  sensitive_data = jsonencode({ amazonec2Config = { secretKey = var.secret_key } })
  secret_keys    = ["amazonec2Config.secretKey"]
  replace_on     = ["amazonec2Config.zone"]
}
