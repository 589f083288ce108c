package dev.loam.packager;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a build says of its releases.
 *
 * @param jdks the JDKs whose platforms get a zip with a runtime
 * @param platforms the platforms that get a zip even with no JDK, or empty for the usual ones
 * @param jdkModules the modules to add to those that the jars are seen to use
 * @param mirrorDirectory a packed mirror to add the release to
 */
public record ReleaseSettings(
    List<Path> jdks,
    List<String> platforms,
    List<String> jdkModules,
    @Nullable String signingKey,
    @Nullable Path mirrorDirectory) {}
