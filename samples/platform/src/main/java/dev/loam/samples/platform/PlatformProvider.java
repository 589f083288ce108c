package dev.loam.samples.platform;

import dev.loam.api.Provider;
import dev.loam.api.Registry;

/** The build generates {@link Settings} and {@link Resources} from {@code loam-openapi.yaml}. */
public final class PlatformProvider implements Provider {
  @Override
  public String name() {
    return "platform";
  }

  @Override
  public void define(Registry registry) {
    Resources resources =
        new Resources(registry.connect(Settings.class, it -> it.client().build()));
    resources.member.replaceOnDrift();
  }
}
