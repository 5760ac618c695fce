package dev.tabbaton.upload;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An upload as one tab sees it.
 *
 * @param sent bytes, including those on their way
 * @param url what the transport's {@code create} gave
 * @param error why it failed, or why this tab is about to try again
 */
public record Upload(
    String id,
    String name,
    long size,
    long sent,
    Map<String, String> metadata,
    State state,
    @Nullable String url,
    @Nullable Throwable error) {
  /** {@code ELSEWHERE}: another tab is sending it. {@code NEEDS_FILE}: no tab has the bytes. */
  public enum State {
    QUEUED,
    UPLOADING,
    ELSEWHERE,
    PAUSED,
    NEEDS_FILE,
    DONE,
    FAILED
  }
}
