package dev.loam.launcher;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads certificates as Go does, passing over whatever else is among them. */
final class PemFiles {
  private static final Logger LOG = LoggerFactory.getLogger(PemFiles.class);
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----");

  private PemFiles() {}

  /** Returns the certificates in some files and directories, and warns of a path that has none. */
  static List<Certificate> read(String variable, List<String> paths) {
    List<Certificate> all = new ArrayList<>();
    for (String path : paths.stream().filter(each -> !each.isEmpty()).toList()) {
      int before = all.size();
      File named = new File(path);
      File[] inside = named.listFiles(File::isFile);
      for (File file : inside == null ? List.of(named) : List.of(inside)) {
        addFrom(file, all);
      }
      if (all.size() == before) {
        LOG.warn("{} names {}, where no certificate in PEM can be read", variable, path);
      }
    }
    return all;
  }

  private static void addFrom(File file, List<Certificate> all) {
    try {
      for (MatchResult block :
          BLOCK.matcher(Files.readString(file.toPath(), ISO_8859_1)).results().toList()) {
        try {
          all.add(
              CertificateFactory.getInstance("X.509")
                  .generateCertificate(
                      new ByteArrayInputStream(block.group().getBytes(ISO_8859_1))));
        } catch (CertificateException e) {
          LOG.warn("A certificate in {} is ignored: {}", file, e.getMessage());
        }
      }
    } catch (IOException e) {
      LOG.debug("Cannot read {}: {}", file, e.toString());
    }
  }
}
