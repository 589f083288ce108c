terraform {
  required_providers {
    module = { source = "example.com/loam/module" }
  }
}

resource "module_workspace" "greeting" {
  vars   = { name = "world" }
  module = <<-HCL
    variable "name" {}
    resource "terraform_data" "it" { input = "hello $${var.name}" }
    output "text" { value = terraform_data.it.output }
  HCL
}

output "text" {
  value = module_workspace.greeting.outputs.text
}
