package dev.tabbaton.internal.sql.wire;

/** Measures UTF-8, so that many texts can be decoded together and then cut apart. */
final class Utf8 {
  private Utf8() {}

  /** How many UTF-16 code units the bytes decode to, or -1 if they are malformed. */
  static int utf16Length(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && bytes[at] >= 0) {
      at++;
    }
    int length = at - from;
    while (at < to) {
      int lead = bytes[at++] & 0xFF;
      length += lead >= 0xF0 ? 2 : 1;
      if (lead < 0x80) {
        continue;
      }
      int end = at + (lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1);
      if (lead < 0xC2 || lead > 0xF4 || end > to) {
        return -1;
      }
      // The second byte's range rules out overlong forms, surrogates and what is past U+10FFFF.
      int second = bytes[at] & 0xFF;
      if (second < (lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80)
          || second > (lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF)) {
        return -1;
      }
      for (at++; at < end; at++) {
        if ((bytes[at] & 0xC0) != 0x80) {
          return -1;
        }
      }
    }
    return length;
  }
}
