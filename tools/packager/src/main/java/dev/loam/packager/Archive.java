package dev.loam.packager;

import java.nio.file.Path;

/**
 * A provider's zip for one platform.
 *
 * @param sha256 the zip's checksum, in hexadecimal
 * @param h1 Terraform's hash of the files in it
 */
record Archive(String platform, Path zip, String sha256, String h1) {
  String name() {
    return zip.getFileName().toString();
  }
}
