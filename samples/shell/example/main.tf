terraform {
  required_providers {
    shell = { source = "example.com/loam/shell" }
  }
}

resource "shell_script" "greeting" {
  environment = { WORD = "hello" }

  lifecycle_commands {
    create = "echo \"$WORD\" >greeting.txt"
    read   = "[ ! -e greeting.txt ] || cat greeting.txt"
    update = "echo \"$OLD_WORD becomes $WORD\" && echo \"$WORD\" >greeting.txt"
    delete = "rm -f greeting.txt"
  }
}
