# yaml-language-server: $schema=../schemas/agent.schema.json
resource:
  ${providerName}_note:
    hello: {name: hello, text: Hello from Java}
