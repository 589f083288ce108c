# yaml-language-server: $schema=schemas/loam-openapi.schema.json
document: ${document}
name: ${name}
package: ${package}
resources:
