package dev.loam.it.docs;

import dev.loam.api.Connected;
import dev.loam.api.Provider;
import dev.loam.api.Registry;
import dev.loam.api.Secret;
import dev.loam.api.model.IdentifiesTarget;
import dev.loam.http.HttpApi;
import java.net.URI;

/** The provider in docs/http.md. */
public final class GiteaProvider implements Provider {
  record Settings(@IdentifiesTarget URI url, Secret<String> token) {}

  @Override
  public String name() {
    return "gitea";
  }

  @Override
  public void define(Registry registry) {
    Connected<HttpApi> gitea =
        registry.connect(
            Settings.class, it -> HttpApi.at(it.url()).bearer(it.token().reveal()).build());
    gitea.resource("label", Labels.class, Labels::new);
    gitea.resource("label_by_hand", LabelsByHand.class, LabelsByHand::new);
  }
}
