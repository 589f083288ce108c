package dev.loam.it.docs;

import dev.loam.api.Context;
import dev.loam.api.DataSource;
import dev.loam.api.ProviderException;

final class Sizes implements DataSource<Sizes.Query, Sizes.Answer> {
  record Query(String topic) {}

  record Answer(int partitions) {}

  private final Admin admin;

  Sizes(Admin admin) {
    this.admin = admin;
  }

  @Override
  public Answer read(Query query, Context context) {
    return new Answer(
        admin
            .describe(query.topic())
            .orElseThrow(() -> new ProviderException("no such topic").at("topic"))
            .partitions());
  }
}
