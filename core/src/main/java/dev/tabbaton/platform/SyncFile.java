package dev.tabbaton.platform;

/** A sync access handle. Every method but {@link #close} may throw {@link PlatformException}. */
public interface SyncFile {
  long size();

  /** Returns how many bytes it read, which is fewer than asked at the end of the file. */
  int read(byte[] into, int offset, int length, long at);

  /** Returns how many bytes it stored. Firefox stores fewer at the quota, and does not throw. */
  int write(byte[] from, int offset, int length, long at);

  /** Cuts the file, or fills it with zeros, to this size. */
  void truncate(long size);

  /** Makes what was written survive a power loss. */
  void flush();

  void close();
}
