package dev.loam.launcher;

import dev.loam.api.Provider;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.lifecycle.ProviderSource;
import dev.loam.engine.provider.ProviderDefinition;
import dev.loam.engine.version.Versions;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.MalformedURLException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Loads the providers in a jar or a directory of jars. */
public final class ProviderJars {
  private final Path path;
  private final List<Path> jars;
  private final ProviderClassLoader loader;

  /** Opens some jars, which errors call by {@code path}. */
  public ProviderJars(Path path, List<Path> jars) {
    this.path = path;
    this.jars = jars;
    List<URL> urls = new ArrayList<>();
    for (Path jar : jars) {
      try {
        urls.add(jar.toUri().toURL());
      } catch (MalformedURLException e) {
        throw cannotLoad(path, e.toString());
      }
    }
    loader = new ProviderClassLoader(urls.toArray(URL[]::new));
  }

  /** Opens a jar, or the jars in a directory. */
  public static ProviderJars at(Path path) {
    try {
      return new ProviderJars(path, jars(path));
    } catch (NoSuchFileException e) {
      throw cannotLoad(path, "There is no such file or directory.");
    } catch (IOException e) {
      throw cannotLoad(path, e.toString());
    }
  }

  /**
   * Returns a new instance of each provider, of which there is at least one.
   *
   * @throws Failure if there is none, or it cannot be loaded
   */
  public List<ProviderSource> providers() {
    return List.copyOf(definitions(outline -> false));
  }

  /**
   * Like {@link #providers()}, but leaves types unread until they are used.
   *
   * @param checked says whether the build has checked these jars with a provider's {@link
   *     ProviderDefinition#outline}
   */
  public List<ProviderDefinition> definitions(Predicate<String> checked) {
    try {
      URL builtWith = loader.findResource(Versions.SDK_RESOURCE);
      if (builtWith != null && Versions.isOlder(Versions.ofSdk(), Versions.read(builtWith))) {
        throw cannotLoad(
            path,
            "It was built with Loam "
                + Versions.read(builtWith)
                + ", and this is Loam "
                + Versions.ofSdk()
                + ". Use a Loam that is at least as new.");
      }
      List<ProviderDefinition> found = new ArrayList<>();
      for (Provider provider : ServiceLoader.load(Provider.class, loader)) {
        ProcessLog.addProviderPackages(packagesBeside(provider.getClass()));
        found.add(new ProviderDefinition(provider, version(provider), checked));
      }
      if (found.isEmpty()) {
        throw cannotLoad(
            path,
            "No jar there names a provider class in META-INF/services/"
                + Provider.class.getName()
                + ".");
      }
      return found;
    } catch (IOException | URISyntaxException | ServiceConfigurationError | LinkageError e) {
      Throwable cause =
          e.getCause() != null && !(e instanceof NoClassDefFoundError) ? e.getCause() : e;
      throw cannotLoad(
          path,
          cause instanceof NoClassDefFoundError
              ? "The class "
                  + cause.getMessage()
                  + " is in none of its jars. Give a directory that has its dependencies too, as"
                  + " target/provider or build/provider does."
              : e + (e.getCause() == null ? "" : ", caused by " + e.getCause()));
    }
  }

  /** Returns a checksum of the jars' content. */
  public long checksum() throws IOException {
    CRC32 sum = new CRC32();
    for (Path jar : jars) {
      try (InputStream content = new CheckedInputStream(new FileInputStream(jar.toFile()), sum)) {
        content.transferTo(OutputStream.nullOutputStream());
      }
    }
    return sum.getValue();
  }

  private static List<Path> jars(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(path.toRealPath());
    }
    try (Stream<Path> files = Files.list(path)) {
      return files.filter(file -> file.toString().endsWith(".jar")).sorted().toList();
    }
  }

  /** Returns the name of the resource in which the packager states a provider's version. */
  public static String versionResource(String provider) {
    return "META-INF/loam-provider-versions/" + provider;
  }

  private String version(Provider provider) throws IOException, URISyntaxException {
    URL packaged = loader.findResource(versionResource(provider.name()));
    return packaged != null ? Versions.read(packaged) : versionOfJar(provider.getClass());
  }

  /** Returns the version that Maven or the manifest gives to a class's jar, or empty. */
  private static String versionOfJar(Class<?> provider) throws IOException, URISyntaxException {
    File code = codeOf(provider);
    if (code.isDirectory()) {
      return "";
    }
    try (ZipFile jar = new ZipFile(code)) {
      List<? extends ZipEntry> poms =
          jar.stream()
              .filter(
                  entry ->
                      entry.getName().startsWith("META-INF/maven/")
                          && entry.getName().endsWith("/pom.properties"))
              .toList();
      Properties pom = new Properties();
      // A jar that has absorbed others has theirs too, and nothing says which is its own.
      if (poms.size() == 1) {
        pom.load(jar.getInputStream(poms.get(0)));
      }
      return pom.getProperty(
          "version", Objects.toString(provider.getPackage().getImplementationVersion(), ""));
    }
  }

  /** Returns the packages in a class's jar. */
  private static Set<String> packagesBeside(Class<?> provider)
      throws IOException, URISyntaxException {
    Set<String> packages = new HashSet<>(Set.of(provider.getPackageName()));
    File code = codeOf(provider);
    if (code.isFile()) {
      try (ZipFile jar = new ZipFile(code)) {
        for (ZipEntry entry : Collections.list(jar.entries())) {
          String name = entry.getName();
          if (name.endsWith(".class")) {
            packages.add(name.substring(0, Math.max(0, name.lastIndexOf('/'))).replace('/', '.'));
          }
        }
      }
    }
    return packages;
  }

  private static File codeOf(Class<?> provider) throws URISyntaxException {
    return new File(provider.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  private static Failure cannotLoad(Path path, String detail) {
    return Failure.of("Cannot load a provider from " + path, detail);
  }
}
