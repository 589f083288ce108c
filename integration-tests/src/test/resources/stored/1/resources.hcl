resource "vault_box" "plain" {
  name             = "plain"
  size             = 3
  code             = "1234"
  password         = "once"
  password_version = 1
  data             = { colour = "green" }
  sensitive_data   = jsonencode({ pin = "7" })
}
