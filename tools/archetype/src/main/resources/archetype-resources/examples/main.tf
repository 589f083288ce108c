terraform {
  required_providers {
    ${providerName} = { source = "example.com/${namespace}/${providerName}" }
  }
}

resource "${providerName}_note" "hello" {
  name = "hello"
  text = "Hello from Java"
}
