package dev.tabbaton.emulator.model;

import java.util.Arrays;

/** A growable array of bytes. */
final class Bytes {
  private byte[] data = new byte[0];
  private int size;

  int size() {
    return size;
  }

  int read(byte[] into, int offset, int length, long at) {
    int count = (int) Math.max(0, Math.min(length, size - at));
    if (count > 0) {
      System.arraycopy(data, (int) at, into, offset, count);
    }
    return count;
  }

  void write(byte[] from, int offset, int length, int at) {
    if (at + length > size) {
      resize(at + length);
    }
    System.arraycopy(from, offset, data, at, length);
  }

  void resize(int newSize) {
    if (newSize > data.length) {
      data = Arrays.copyOf(data, Math.max(newSize, Math.min(data.length, 1 << 29) * 2));
    } else if (newSize < size) {
      Arrays.fill(data, newSize, size, (byte) 0);
    }
    size = newSize;
  }

  byte[] toArray() {
    return Arrays.copyOf(data, size);
  }
}
