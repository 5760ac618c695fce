package dev.tabbaton.emulator;

import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.PlatformException;
import java.util.Arrays;
import java.util.function.BooleanSupplier;

/** Bytes, and a way to tell that the file behind them has changed since. */
final class EmulatedBlob implements Blob {
  private final Context context;
  private final byte[] bytes;
  private final int from;
  private final int to;
  private final BooleanSupplier readable;

  EmulatedBlob(Context context, byte[] bytes, BooleanSupplier readable) {
    this(context, bytes, 0, bytes.length, readable);
  }

  private EmulatedBlob(Context context, byte[] bytes, int from, int to, BooleanSupplier readable) {
    this.context = context;
    this.bytes = bytes;
    this.from = from;
    this.to = to;
    this.readable = readable;
  }

  /** The same blob, as another context receives it. */
  EmulatedBlob in(Context receiver) {
    return new EmulatedBlob(receiver, bytes, from, to, readable);
  }

  byte[] copy() {
    return Arrays.copyOfRange(bytes, from, to);
  }

  boolean isReadable() {
    return readable.getAsBoolean();
  }

  @Override
  public long size() {
    return (long) to - from;
  }

  @Override
  public Blob slice(long start, long end) {
    int first = clamp(start);
    return new EmulatedBlob(context, bytes, first, Math.max(first, clamp(end)), readable);
  }

  @Override
  public Promise<byte[]> read() {
    Promise<byte[]> read = new Promise<>();
    context.world().storageCall(context, this::readNow, read::resolve, read::reject);
    return read;
  }

  private byte[] readNow() {
    if (!isReadable()) {
      throw new PlatformException("NotReadableError", "The file has changed or gone.");
    }
    return copy();
  }

  private int clamp(long position) {
    return from + (int) Math.max(0, Math.min(size(), position < 0 ? size() + position : position));
  }
}
