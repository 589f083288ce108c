package dev.loam.it.docs;

import dev.loam.api.ProviderFunction;

final class Qualify implements ProviderFunction<Qualify.Parts, String> {
  record Parts(String team, String name) {}

  @Override
  public String call(Parts parts) {
    return parts.team() + "." + parts.name();
  }
}
