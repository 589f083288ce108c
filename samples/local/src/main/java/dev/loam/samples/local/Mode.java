package dev.loam.samples.local;

import dev.loam.api.model.Codec;
import dev.loam.api.model.EncodedBy;
import java.nio.file.FileSystems;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;

/** File permissions, which users write in octal. */
@EncodedBy(Mode.Octal.class)
record Mode(Set<PosixFilePermission> permissions) {
  private static final Pattern OCTAL = Pattern.compile("0?[0-7]{3}");

  /** The permissions are declared from the highest bit to the lowest. */
  @SuppressWarnings("EnumOrdinal")
  private static int bit(PosixFilePermission permission) {
    return 0400 >> permission.ordinal();
  }

  FileAttribute<?>[] atCreation() {
    boolean posix = FileSystems.getDefault().supportedFileAttributeViews().contains("posix");
    return posix
        ? new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(permissions)}
        : new FileAttribute<?>[0];
  }

  static final class Octal implements Codec<Mode, String> {
    @Override
    public String encode(Mode mode) {
      int bits = mode.permissions().stream().mapToInt(Mode::bit).sum();
      return "0" + Integer.toOctalString(01000 + bits).substring(1);
    }

    @Override
    public Mode decode(String octal) {
      if (!OCTAL.matcher(octal).matches()) {
        throw new IllegalArgumentException(
            "must be three octal digits, with or without a leading zero, such as 0644");
      }
      int bits = Integer.parseInt(octal, 8);
      Set<PosixFilePermission> permissions = EnumSet.allOf(PosixFilePermission.class);
      permissions.removeIf(permission -> (bits & bit(permission)) == 0);
      return new Mode(permissions);
    }
  }
}
