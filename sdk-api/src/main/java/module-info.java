/** What a provider's author implements and annotates. */
module dev.loam.api {
  requires transitive dev.loam.schema;
  requires static org.jspecify;

  exports dev.loam.api;
  exports dev.loam.api.model;
}
