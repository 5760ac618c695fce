package dev.tabbaton.emulator.model;

import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.SyncFile;
import org.jspecify.annotations.Nullable;

/** A sync access handle. It outlives its worker for a while, as a ghost. */
public final class Handle implements SyncFile {
  final @Nullable String sharing;
  private final World world;
  private final Context context;
  private final DiskFile file;
  String callers;
  boolean dead;
  private boolean closed;

  Handle(Context context, DiskFile file, @Nullable String sharing) {
    this.world = context.world;
    this.context = context;
    this.file = file;
    this.sharing = sharing;
    this.callers = world.trace().callers();
  }

  public Context context() {
    return context;
  }

  public DiskFile file() {
    return file;
  }

  /** The code that opened it, as lines of a stack trace. */
  public String callers() {
    return callers;
  }

  @Override
  public long size() {
    check();
    return file.size();
  }

  @Override
  public int read(byte[] into, int offset, int length, long at) {
    check();
    failIfDue("read", () -> {});
    return file.read(into, offset, length, at);
  }

  @Override
  public int write(byte[] from, int offset, int length, long at) {
    reach(Point.WRITE);
    int count = length;
    long room = file.charge() + world.disk().room();
    if (length > 0 && at + length <= room) {
      failIfDue(
          "write",
          () ->
              file.write(
                  from,
                  offset,
                  world.chance(0.5) ? length : world.random().nextInt(length),
                  (int) at));
    }
    if (at + length > room) {
      world.count("a write meets the quota");
      if (world.profile() != Profile.FIREFOX) {
        throw full(PlatformException.QUOTA_EXCEEDED);
      }
      count = 0;
    } else if (length > 0 && world.disk().takeShortWrite()) {
      world.count("a write is short");
      count = world.random().nextInt(length);
    }
    if (world.trace().isOn()) {
      String amount = count == length ? "" + count : "only " + count + " of " + length;
      log(Trace.Kind.IO, "writes " + amount + " bytes at " + at + " of");
    }
    if (count > 0) {
      file.write(from, offset, count, (int) at);
    }
    return count;
  }

  @Override
  public void truncate(long size) {
    reach(Point.WRITE);
    if (size > file.charge() + world.disk().room()) {
      boolean firefox = world.profile() == Profile.FIREFOX;
      throw full(firefox ? "NS_ERROR_FILE_NO_DEVICE_SPACE" : PlatformException.QUOTA_EXCEEDED);
    }
    failIfDue("truncation", () -> file.truncate((int) size));
    log(Trace.Kind.IO, "truncates to " + size + " bytes");
    file.truncate((int) size);
  }

  @Override
  public void flush() {
    reach(Point.FLUSH);
    if (world.disk().flushTime > 0) {
      context.spend(world.random().nextDouble(world.disk().flushTime));
    }
    failIfDue("flush", file::flush);
    file.flush();
    log(Trace.Kind.IO, "flushes");
    world.reach(Point.FLUSHED, context, file.path(), null);
  }

  @Override
  public void close() {
    if (context.isAlive() && !closed) {
      log(Trace.Kind.FILE, "closes");
      release();
    }
  }

  void release() {
    closed = true;
    file.handles.remove(this);
    world.disk().handles.remove(this);
  }

  private void reach(Point point) {
    check();
    world.reach(point, context, file.path(), null);
    check();
  }

  private void check() {
    boolean cleared = file.removed && world.profile() != Profile.CHROMIUM;
    if (!context.stopIfDead() || closed || cleared || dead) {
      throw new PlatformException(PlatformException.INVALID_STATE, "The handle is closed.");
    }
  }

  private void failIfDue(String operation, Runnable effect) {
    if (world.disk().takeIoError()) {
      world.count("a " + operation + " meets an I/O error");
      log(Trace.Kind.ERROR, "has an I/O error in a " + operation + " of");
      if (world.chance(0.5)) {
        effect.run();
      }
      String name =
          world.profile() == Profile.FIREFOX ? "NS_ERROR_FAILURE" : PlatformException.INVALID_STATE;
      throw new PlatformException(name, "The " + operation + " failed.");
    }
  }

  private PlatformException full(String name) {
    log(Trace.Kind.ERROR, "has no room left for");
    return new PlatformException(name, "No space is left for \"" + file.path() + "\".");
  }

  private void log(Trace.Kind kind, String verb) {
    world.trace().add(context, kind, () -> verb + " \"" + file.path() + "\"");
  }
}
