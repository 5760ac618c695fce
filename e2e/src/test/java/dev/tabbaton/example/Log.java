package dev.tabbaton.example;

import dev.tabbaton.async.Promise;
import dev.tabbaton.files.OwnedFile;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import dev.tabbaton.service.ServiceDefinition;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * An append-only log of text that every tab shares. It uses only the ports, so it runs on the
 * emulator and, through TeaVM, in a browser.
 *
 * <p>Each entry is an int32 length, an int32 checksum and UTF-8. The format's version is the
 * service's, so older code never opens a newer file.
 */
public final class Log {
  private static final int HEADER = 8;

  private final Values values;
  private final ServiceDefinition.Context context;
  private final OwnedFile file;

  /** Where each entry starts, and then where the next one will. */
  private final List<Long> offsets = new ArrayList<>(List.of(0L));

  public static void serve(Platform worker) {
    new ServiceDefinition(
            List.of("entries"),
            List.of("read"),
            context -> Promise.resolved(new Log(worker.values(), context).api()))
        .serve(worker);
  }

  /** The last owner may have died in mid-write, so what follows the last whole entry goes. */
  private Log(Values values, ServiceDefinition.Context context) {
    this.values = values;
    this.context = context;
    file = context.file("entries");
    for (byte[] entry; (entry = entryAt(end())) != null; ) {
      offsets.add(end() + HEADER + entry.length);
    }
    file.truncate(end());
    file.flush();
  }

  private ServiceDefinition.Api api() {
    return Map.<String, ServiceDefinition.Method>of("append", this::append, "read", this::read)
        ::get;
  }

  /** {@code append(text)} gives the entry's index, once it is on disk. */
  private Promise<Integer> append(Value arguments) {
    if (arguments.at(0).kind() != Value.Kind.STRING) {
      throw new IllegalArgumentException("An entry must be a string.");
    }
    byte[] text = values.encode(arguments.at(0).asString());
    ByteBuffer entry = ByteBuffer.allocate(HEADER + text.length);
    entry.putInt(text.length).putInt(checksum(text)).put(text);
    file.write(entry.array(), 0, entry.limit(), end());
    file.flush();
    offsets.add(end() + entry.limit());
    int index = offsets.size() - 2;
    context.emit("appended", index);
    return Promise.resolved(index);
  }

  /** {@code read(from)} gives the entries from that index on. */
  private Promise<List<String>> read(Value arguments) {
    int from = arguments.at(0).kind() == Value.Kind.NUMBER ? arguments.at(0).asInt() : 0;
    List<String> entries = new ArrayList<>();
    for (int i = Math.max(0, from); i < offsets.size() - 1; i++) {
      byte[] text = entryAt(offsets.get(i));
      entries.add(values.decode(text, 0, text.length));
    }
    return Promise.resolved(entries);
  }

  /** Null unless a whole entry starts there. */
  private byte[] entryAt(long at) {
    byte[] header = new byte[HEADER];
    file.read(header, 0, HEADER, at);
    int length = ByteBuffer.wrap(header).getInt(0);
    if (length < 0 || at + HEADER + length > file.size()) {
      return null;
    }
    byte[] text = new byte[length];
    file.read(text, 0, length, at + HEADER);
    return checksum(text) == ByteBuffer.wrap(header).getInt(4) ? text : null;
  }

  private long end() {
    return offsets.get(offsets.size() - 1);
  }

  /** Inverted, so that a run of zeros does not pass for empty entries. */
  private static int checksum(byte[] text) {
    CRC32 sum = new CRC32();
    sum.update(text, 0, text.length);
    return ~(int) sum.getValue();
  }
}
