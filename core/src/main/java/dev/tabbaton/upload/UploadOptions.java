package dev.tabbaton.upload;

import org.jspecify.annotations.Nullable;

/**
 * Where and how to upload. Start from {@link #to}.
 *
 * @param endpoint part of every upload's identity
 * @param concurrency how many uploads this tab starts at a time
 * @param files null to keep copies among the platform's records
 */
public record UploadOptions(
    String endpoint,
    Transport transport,
    long chunkSize,
    int concurrency,
    @Nullable FileStore files) {
  /** Five at a time leave the application one of a browser's six HTTP/1.1 connections. */
  public static UploadOptions to(String endpoint, Transport transport) {
    return new UploadOptions(endpoint, transport, 8 << 20, 5, null);
  }

  public UploadOptions inChunksOf(long bytes) {
    return new UploadOptions(endpoint, transport, bytes, concurrency, files);
  }

  public UploadOptions atATime(int uploads) {
    return new UploadOptions(endpoint, transport, chunkSize, uploads, files);
  }

  public UploadOptions keepingFilesIn(FileStore store) {
    return new UploadOptions(endpoint, transport, chunkSize, concurrency, store);
  }
}
