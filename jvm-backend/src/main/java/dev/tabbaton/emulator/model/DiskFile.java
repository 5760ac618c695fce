package dev.tabbaton.emulator.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file's contents, and what of them a power loss could still undo. */
public final class DiskFile {
  private static final int SECTOR = 512;

  /** A write, or with no bytes a truncation to {@code at}. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared, and owns its bytes.
  private record Change(int at, byte @Nullable [] bytes) {}

  final List<Handle> handles = new ArrayList<>();
  String path;

  /** Its largest size since it was opened. */
  int largest;

  private final World world;
  private final Bytes flushed = new Bytes();
  private final List<Change> unflushed = new ArrayList<>();
  private final Bytes current = new Bytes();
  private long version;
  private double lastModified;
  boolean removed;

  DiskFile(World world, String path) {
    this.world = world;
    this.lastModified = world.wallTime();
    this.path = path;
  }

  public String path() {
    return path;
  }

  public int size() {
    return current.size();
  }

  /** What it takes of the quota. Chromium gives nothing back until the file's handle is closed. */
  int charge() {
    return handles.isEmpty() || world.profile() != Profile.CHROMIUM ? size() : largest;
  }

  /** A copy. */
  public byte[] contents() {
    return current.toArray();
  }

  /** Grows with each change, which makes an earlier {@code File} unreadable. */
  public long version() {
    return version;
  }

  public double lastModified() {
    return lastModified;
  }

  public boolean isRemoved() {
    return removed;
  }

  public int read(byte[] into, int offset, int length, long at) {
    return current.read(into, offset, length, at);
  }

  /** Replaces it durably, whoever has it open and whatever the quota. */
  public void replace(byte[] contents) {
    truncate(0);
    write(contents, 0, contents.length, 0);
    flush();
  }

  void write(byte[] from, int offset, int length, int at) {
    change(new Change(at, Arrays.copyOfRange(from, offset, offset + length)));
  }

  void truncate(int size) {
    change(new Change(size, null));
  }

  void flush() {
    unflushed.forEach(change -> apply(change, flushed));
    unflushed.clear();
  }

  void losePower() {
    for (Change change : unflushed) {
      int fate = world.random().nextInt(3);
      if (fate == 0) {
        apply(change, flushed);
      } else if (fate == 1 || change.bytes == null) {
        world.count("a power loss drops a write");
        world
            .trace()
            .add(null, Trace.Kind.FILE, () -> "an unflushed change to \"" + path() + "\" is lost");
      } else {
        world.count("a power loss tears a write");
        world
            .trace()
            .add(null, Trace.Kind.FILE, () -> "an unflushed write to \"" + path() + "\" is torn");
        for (int from = 0; from < change.bytes.length; ) {
          int length = Math.min(change.bytes.length - from, SECTOR - (change.at + from) % SECTOR);
          if (world.chance(0.5)) {
            flushed.write(change.bytes, from, length, change.at + from);
          }
          from += length;
        }
      }
    }
    unflushed.clear();
    replace(flushed.toArray());
  }

  private void change(Change change) {
    version++;
    lastModified = world.wallTime();
    unflushed.add(change);
    apply(change, current);
    largest = Math.max(largest, size());
  }

  private static void apply(Change change, Bytes to) {
    if (change.bytes == null) {
      to.resize(change.at);
    } else {
      to.write(change.bytes, 0, change.bytes.length, change.at);
    }
  }
}
