package dev.loam.samples.local;

import dev.loam.api.model.Codec;
import dev.loam.api.model.EncodedBy;
import java.nio.file.FileSystems;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Locale;
import java.util.Set;

/** File permissions, which users write in octal. */
@EncodedBy(Mode.Octal.class)
record Mode(Set<PosixFilePermission> permissions) {
  private static final String ALL = "rwxrwxrwx";

  FileAttribute<?>[] atCreation() {
    boolean posix = FileSystems.getDefault().supportedFileAttributeViews().contains("posix");
    return posix
        ? new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(permissions)}
        : new FileAttribute<?>[0];
  }

  static final class Octal implements Codec<Mode, String> {
    @Override
    public String encode(Mode mode) {
      int bits =
          Integer.parseInt(
              PosixFilePermissions.toString(mode.permissions())
                  .replace('-', '0')
                  .replaceAll("[rwx]", "1"),
              2);
      return String.format(Locale.ROOT, "%04o", bits);
    }

    @Override
    public Mode decode(String octal) {
      if (!octal.matches("0?[0-7]{3}")) {
        throw new IllegalArgumentException(
            "must be three octal digits, with or without a leading zero, such as 0644");
      }
      int bits = Integer.parseInt(octal, 8);
      StringBuilder letters = new StringBuilder();
      for (int i = 0; i < ALL.length(); i++) {
        letters.append((bits & (0400 >> i)) != 0 ? ALL.charAt(i) : '-');
      }
      return new Mode(PosixFilePermissions.fromString(letters.toString()));
    }
  }
}
