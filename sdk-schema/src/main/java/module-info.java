/** Terraform's value model and the schemas that describe resources. */
module dev.loam.schema {
  requires static org.jspecify;

  exports dev.loam.schema;
}
