package dev.tabbaton.browser.sqlite;

import dev.tabbaton.browser.BrowserPlatform;
import dev.tabbaton.internal.sql.wire.Packed;
import dev.tabbaton.internal.sql.wire.Packer;
import dev.tabbaton.platform.SqlEngine;
import dev.tabbaton.platform.SqlException;
import java.util.Arrays;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSByRef;
import org.teavm.jso.JSExceptions;
import org.teavm.jso.JSObject;

/** The loaded SQLite module and its memory. */
final class Wasm {
  /** Makes SQLite copy what it is given. */
  static final int TRANSIENT = -1;

  private static final int SCRATCH = 64 << 10;

  final Exports exports;

  /** Eight bytes for what C returns through a pointer. */
  final int out;

  private final JSObject encoder = newEncoder();
  private byte[] heap = new byte[0];
  private int scratch;
  private int scratchSize;
  private boolean broken;

  Wasm(Exports exports) {
    this.exports = exports;
    out = exports.malloc(8);
  }

  /** Ask again after any call into SQLite: when memory grows, the old view becomes empty. */
  byte[] heap() {
    if (heap.length == 0) {
      heap = heapOf(exports);
    }
    return heap;
  }

  /** Whether a call was torn out of SQLite, which may have been in the middle of anything. */
  boolean isBroken() {
    return broken;
  }

  void checkIntact() {
    if (broken) {
      throw new SqlEngine.StackOverflow();
    }
  }

  /** What to throw for a JavaScript error that came out of a call into SQLite. */
  RuntimeException thrownThrough(RuntimeException caught) {
    return thrownThrough(JSExceptions.getJSException(caught), caught);
  }

  RuntimeException thrownThrough(JSObject error, RuntimeException otherwise) {
    broken |= isOverflow(error);
    return broken ? new SqlEngine.StackOverflow() : otherwise;
  }

  /** Memory that is all zeros, or 0. */
  int allocate(int size) {
    int pointer = exports.malloc(size);
    if (pointer != 0) {
      Arrays.fill(heap(), pointer, pointer + size, (byte) 0);
    }
    return pointer;
  }

  /** Firefox says the second. */
  @JSBody(
      params = "error",
      script = "return !!error && (error.name === 'RangeError' || error.name === 'InternalError');")
  private static native boolean isOverflow(JSObject error);

  int peek(int pointer) {
    byte[] memory = heap();
    return (memory[pointer] & 0xFF)
        | (memory[pointer + 1] & 0xFF) << 8
        | (memory[pointer + 2] & 0xFF) << 16
        | memory[pointer + 3] << 24;
  }

  void poke(int pointer, int value) {
    Packed.view(heap()).putInt(pointer, value);
  }

  String text(int pointer) {
    byte[] memory = heap();
    int end = pointer;
    while (memory[end] != 0) {
      end++;
    }
    return BrowserPlatform.get().values().decode(memory, pointer, end - pointer);
  }

  /** Where {@link #put} left its bytes. They last until the next one. */
  int scratch() {
    return scratch;
  }

  /** Copies {@code text} in as UTF-8 with a NUL after it, and gives its length without that. */
  int put(String text) {
    reserve(text.length(), 3);
    int length = encodeInto(encoder, text, heap(), scratch, scratchSize);
    heap[scratch + length] = 0;
    return length;
  }

  void put(byte[] bytes) {
    reserve(bytes.length, 1);
    System.arraycopy(bytes, 0, heap(), scratch, bytes.length);
  }

  private void reserve(int count, int bytesEach) {
    if (count > Packer.MAX_BYTES) {
      throw new SqlException(
          "SQLITE_TOOBIG",
          "A statement or parameter is over " + (Packer.MAX_BYTES >> 20) + " MiB.",
          null);
    }
    int size = Math.max(SCRATCH, count * bytesEach + 1);
    if (size > scratchSize || size < scratchSize / 16) {
      exports.free(scratch);
      scratch = exports.malloc(size);
      scratchSize = scratch == 0 ? 0 : size;
      if (scratch == 0) {
        throw new SqlException("SQLITE_NOMEM", "out of memory", null);
      }
    }
  }

  @JSByRef
  @JSBody(params = "exports", script = "return new Int8Array(exports.memory.buffer);")
  private static native byte[] heapOf(JSObject exports);

  @JSBody(script = "return new TextEncoder();")
  private static native JSObject newEncoder();

  @JSBody(
      params = {"encoder", "text", "heap", "at", "room"},
      script = "return encoder.encodeInto(text, new Uint8Array(heap.buffer, at, room)).written;")
  private static native int encodeInto(
      JSObject encoder, String text, @JSByRef byte[] heap, int at, int room);
}
