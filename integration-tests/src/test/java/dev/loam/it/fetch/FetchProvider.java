package dev.loam.it.fetch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.api.Context;
import dev.loam.api.DataSource;
import dev.loam.api.Provider;
import dev.loam.api.Registry;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import org.slf4j.LoggerFactory;

/** Reads a URL with Java's defaults, and logs as a provider and its libraries would. */
public final class FetchProvider implements Provider {
  record Spec(URI url) {}

  record Status(String body) {}

  static final class Page implements DataSource<Spec, Status> {
    @Override
    public Status read(Spec spec, Context context) throws IOException {
      LoggerFactory.getLogger(Page.class).info("fetching");
      LoggerFactory.getLogger("org.library.Client").info("chatter");
      LoggerFactory.getLogger("org.library.Client").warn("slow");
      java.util.logging.Logger.getLogger("org.other.Driver").fine("detail");
      try (InputStream body = spec.url().toURL().openStream()) {
        return new Status(new String(body.readAllBytes(), UTF_8));
      }
    }
  }

  @Override
  public String name() {
    return "fetch";
  }

  @Override
  public void define(Registry registry) {
    registry.dataSource("page", Page.class, Page::new);
  }
}
