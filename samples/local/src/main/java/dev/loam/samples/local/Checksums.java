package dev.loam.samples.local;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;

/** The results of a file. Its id is its SHA-1. */
record Checksums(
    String id,
    String contentMd5,
    String contentSha1,
    String contentSha256,
    String contentSha512,
    String contentBase64sha256,
    String contentBase64sha512) {
  static Checksums of(byte[] content) throws NoSuchAlgorithmException {
    HexFormat hex = HexFormat.of();
    Base64.Encoder base64 = Base64.getEncoder();
    byte[] md5 = MessageDigest.getInstance("MD5").digest(content);
    byte[] sha256 = MessageDigest.getInstance("SHA-256").digest(content);
    byte[] sha512 = MessageDigest.getInstance("SHA-512").digest(content);
    String id = idOf(content);
    return new Checksums(
        id,
        hex.formatHex(md5),
        id,
        hex.formatHex(sha256),
        hex.formatHex(sha512),
        base64.encodeToString(sha256),
        base64.encodeToString(sha512));
  }

  static String idOf(byte[] content) throws NoSuchAlgorithmException {
    return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(content));
  }
}
