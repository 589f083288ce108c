package dev.loam.it.witness;

import dev.loam.api.Context;
import dev.loam.api.DataSource;
import dev.loam.api.None;
import dev.loam.api.Provider;
import dev.loam.api.Registry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.atomic.AtomicInteger;

/** Reports on the process that it runs in. */
public final class WitnessProvider implements Provider {
  private static final AtomicInteger INSTANCES = new AtomicInteger();

  private final int instance = INSTANCES.incrementAndGet();

  record Facts(long pid, int instance, String classPath, String vm, String meetingPlace) {}

  private final class Witness implements DataSource<None, Facts> {
    @Override
    public Facts read(None none, Context context) throws IOException {
      String place = System.getProperty("loam.place");
      return new Facts(
          ProcessHandle.current().pid(),
          instance,
          System.getProperty("java.class.path"),
          System.getProperty("java.vm.info"),
          place == null
              ? ""
              : PosixFilePermissions.toString(Files.getPosixFilePermissions(Path.of(place))));
    }
  }

  @Override
  public String name() {
    return "witness";
  }

  @Override
  public void define(Registry registry) {
    registry.dataSource("process", Witness.class, () -> new Witness());
  }
}
