/** Terraform's value model and the schemas that describe resources. */
@SuppressWarnings("module") // The API is built after this.
module dev.loam.schema {
  requires static org.jspecify;

  exports dev.loam.schema;
  exports dev.loam.schema.json to
      dev.loam.api;
}
