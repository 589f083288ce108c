terraform {
  required_providers {
    notes = { source = "example.com/acme/notes" }
  }
}

resource "notes_note" "hello" {
  name = "hello"
  text = "Hello from Kotlin"
}
