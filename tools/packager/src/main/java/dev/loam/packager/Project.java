package dev.loam.packager;

import java.nio.file.Path;
import java.util.List;

/**
 * What a build tool knows of a provider's project.
 *
 * @param base the directory of its sources
 * @param target the directory of what is built
 * @param version its version, as the build tool spells it
 * @param jars the provider's own jar, and then its dependencies
 * @param runtime the hosts and their dependencies
 */
public record Project(
    BuildTool tool,
    Path base,
    Path target,
    String hostname,
    String namespace,
    String version,
    List<Path> jars,
    List<Path> runtime,
    List<String> jvmOptions) {}
