package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.internal.owner.Call;
import dev.tabbaton.internal.sql.wire.Packed;
import dev.tabbaton.platform.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a call ended: with packed results, or with an error. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared, and copying it would be waste.
record Outcome(double sequence, byte[] results, @Nullable BatonException error) {
  /** The results of a call that has none. */
  static final byte[] NOTHING = new byte[0];

  static Outcome failure(Call call, BatonException error) {
    return new Outcome(call.sequence(), NOTHING, error);
  }

  /**
   * Of a run that gave {@code results}, or else {@code error}. It throws what {@link SqlErrors#of}
   * does.
   */
  static Outcome of(Call call, byte @Nullable [] results, @Nullable Throwable error) {
    return error != null
        ? failure(call, SqlErrors.of((RuntimeException) error))
        : new Outcome(call.sequence(), Objects.requireNonNull(results), null);
  }

  /** Whether it has rows or a message, and so perhaps some of the user's data. */
  boolean isTelling() {
    return error != null || Packed.hasCells(results);
  }

  void answer(Call call, Values values) {
    if (error != null) {
      call.fail(error);
    } else {
      call.reply(results.length == 0 ? values.nothing() : values.bytes(results));
    }
  }

  /** Each is a float64 sequence number, a byte that is 1 for an error, an int32 length and data. */
  static byte[] encode(List<Outcome> outcomes, Values values) {
    List<byte[]> data = new ArrayList<>();
    int size = 0;
    for (Outcome outcome : outcomes) {
      BatonException error = outcome.error;
      byte[] bytes = error == null ? outcome.results : values.encode(asText(error));
      data.add(bytes);
      size += 13 + bytes.length;
    }
    byte[] encoded = new byte[size];
    ByteBuffer view = Packed.view(encoded);
    for (int i = 0, at = 0; i < data.size(); at += 13 + data.get(i++).length) {
      view.putDouble(at, outcomes.get(i).sequence);
      encoded[at + 8] = (byte) (outcomes.get(i).error == null ? 0 : 1);
      view.putInt(at + 9, data.get(i).length);
      System.arraycopy(data.get(i), 0, encoded, at + 13, data.get(i).length);
    }
    return encoded;
  }

  static void decode(byte[] encoded, Values values, Consumer<Outcome> each) {
    ByteBuffer view = Packed.view(encoded);
    for (int at = 0; at < encoded.length; ) {
      byte[] data = new byte[view.getInt(at + 9)];
      System.arraycopy(encoded, at + 13, data, 0, data.length);
      double sequence = view.getDouble(at);
      each.accept(
          encoded[at + 8] == 0
              ? new Outcome(sequence, data, null)
              : new Outcome(sequence, NOTHING, fromText(values.decode(data, 0, data.length))));
      at += 13 + data.length;
    }
  }

  /** Our code, SQLite's code or nothing, and the message, with a space after each of the codes. */
  private static String asText(BatonException error) {
    String sqliteCode = error.sqliteCode();
    return error.code().name()
        + " "
        + (sqliteCode == null ? "" : sqliteCode)
        + " "
        + error.getMessage();
  }

  private static BatonException fromText(String text) {
    int first = text.indexOf(' ');
    int second = text.indexOf(' ', first + 1);
    return new BatonException(
        Code.valueOf(text.substring(0, first)),
        text.substring(second + 1),
        Applied.NO,
        second == first + 1 ? null : text.substring(first + 1, second));
  }
}
