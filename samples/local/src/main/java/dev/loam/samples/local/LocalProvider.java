package dev.loam.samples.local;

import dev.loam.api.Connected;
import dev.loam.api.None;
import dev.loam.api.Provider;
import dev.loam.api.Registry;
import java.time.Duration;

/** Manages the disk of the machine that it runs on. */
public final class LocalProvider implements Provider {
  @Override
  public String name() {
    return "local";
  }

  @Override
  public void define(Registry registry) {
    Connected<Disk> disk = registry.connect(None.class, none -> new Disk());
    disk.resource("file", LocalFile.class, LocalFile::new)
        .idempotentCreate()
        .visibleWithin(Duration.ZERO)
        .skipReadAfterWrite()
        .needs("directory", "filename", Disk::ancestors);
    disk.resource("directory", LocalDirectory.class, LocalDirectory::new)
        .visibleWithin(Duration.ZERO)
        .provides("directory", "path", Disk::itself)
        .needs("directory", "path", Disk::ancestors);
    registry
        .resource("line", LocalLine.class, LocalLine::new)
        .idempotentCreate()
        .visibleWithin(Duration.ZERO)
        .skipReadAfterWrite()
        .needs("directory", "filename", Disk::ancestors);
  }
}
