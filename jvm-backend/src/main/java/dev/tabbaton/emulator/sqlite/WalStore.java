package dev.tabbaton.emulator.sqlite;

import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.SyncFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.SplittableRandom;

/** Keeps a database image in a database file and a write-ahead log, in SQLite's formats. */
final class WalStore {
  private static final int HEADER = 32;
  private static final int FRAME_HEADER = 24;
  private static final int MAGIC = 0x377f0682;
  private static final int FORMAT = 3_007_000;
  private static final int AUTO_CHECKPOINT = 1000;

  /** How many readers are held to a commit. The log cannot start over while there are any. */
  int readers;

  private final SyncFile database;
  private final SyncFile wal;
  private final SplittableRandom random;

  /** Pages, counted from 0, that are newer in the log than in the database file. */
  private final BitSet logged = new BitSet();

  /** As of the last commit, with the header of a database that has no log. */
  private byte[] image = new byte[0];

  private boolean bigEndian;
  private boolean mayHaveOldHeader;
  private int end;
  private long salt;
  private long checksum;

  WalStore(SyncFile database, SyncFile wal, SplittableRandom random) {
    this.database = database;
    this.wal = wal;
    this.random = random;
  }

  byte[] image() {
    return image;
  }

  int frames() {
    return end / (FRAME_HEADER + pageSize(image));
  }

  /** Reads the database file, and replays every whole commit in the log. */
  void recover() {
    byte[] base = readAll(database);
    ByteBuffer log = ByteBuffer.wrap(readAll(wal));
    if (log.limit() >= HEADER
        && (log.getInt(0) & ~1) == MAGIC
        && log.getLong(24) == sum(0, log, 0, 24, (log.getInt(0) & 1) == 1)) {
      base = replay(base, log);
    }
    // As SQLite does, it goes by the page count in the header, for the file may be longer.
    long size = base.length < 100 ? 0 : (long) ByteBuffer.wrap(base).getInt(28) * pageSize(base);
    image =
        withVersion(size > 0 && size < base.length ? Arrays.copyOf(base, (int) size) : base, 2, 1);
  }

  /** Logs the pages in which {@code next} differs. If it throws, the last commit still stands. */
  void commit(byte[] next, boolean flush) {
    int size = pageSize(next);
    BitSet changed = new BitSet();
    for (int at = 0; at < next.length; at += size) {
      if (at >= image.length || !Arrays.equals(next, at, at + size, image, at, at + size)) {
        changed.set(at / size);
      }
    }
    if (changed.isEmpty()) {
      return;
    }
    if (end == 0) {
      startLog(size);
    }
    int at = Math.max(end, HEADER);
    long running = checksum;
    for (int page = changed.nextSetBit(0); page >= 0; page = changed.nextSetBit(page + 1)) {
      ByteBuffer frame = ByteBuffer.allocate(FRAME_HEADER + size);
      frame.putInt(page + 1).putInt(page == changed.length() - 1 ? next.length / size : 0);
      frame.putLong(salt).put(FRAME_HEADER, page(next, page, size));
      running = sum(sum(running, frame, 0, 8, bigEndian), frame, FRAME_HEADER, size, bigEndian);
      write(wal, frame.putLong(running).array(), at);
      at += frame.limit();
    }
    if (flush) {
      wal.flush();
    }
    boolean first = image.length == 0;
    image = next;
    end = at;
    checksum = running;
    logged.or(changed);
    if (first || frames() >= AUTO_CHECKPOINT) {
      tryCheckpoint();
    }
  }

  /** Moves the log into the database file, and empties it. */
  void checkpoint() {
    if (readers > 0) {
      return;
    }
    if (!logged.isEmpty()) {
      int size = pageSize(image);
      wal.flush();
      for (int page : logged.get(0, image.length / size).stream().toArray()) {
        write(database, page(image, page, size), (long) page * size);
      }
      if (database.size() > image.length) {
        database.truncate(image.length);
      }
      database.flush();
    }
    logged.clear();
    end = 0;
    if (wal.size() > 0) {
      mayHaveOldHeader = true;
      wal.truncate(0);
      wal.flush();
      mayHaveOldHeader = false;
    }
  }

  void tryCheckpoint() {
    try {
      checkpoint();
    } catch (RuntimeException ignored) {
      // As in SQLite: the log still has every commit, and a later checkpoint tries again.
    }
  }

  private byte[] replay(byte[] base, ByteBuffer log) {
    int size = log.getInt(8);
    bigEndian = (log.getInt(0) & 1) == 1;
    salt = log.getLong(16);
    long running = log.getLong(24);
    int from = HEADER;
    for (int at = HEADER; at + FRAME_HEADER + size <= log.limit(); at += FRAME_HEADER + size) {
      running = sum(sum(running, log, at, 8, bigEndian), log, at + FRAME_HEADER, size, bigEndian);
      if (log.getLong(at + 8) != salt || log.getLong(at + 16) != running) {
        break;
      }
      int pages = log.getInt(at + 4);
      if (pages > 0) {
        base = base.length == pages * size ? base : Arrays.copyOf(base, pages * size);
        for (; from <= at; from += FRAME_HEADER + size) {
          int page = log.getInt(from) - 1;
          if (page < pages) {
            log.get(from + FRAME_HEADER, base, page * size, size);
            logged.set(page);
          }
        }
        end = from;
        checksum = running;
      }
    }
    return base;
  }

  private void startLog(int pageSize) {
    bigEndian = false;
    salt = random.nextLong();
    ByteBuffer header = ByteBuffer.allocate(HEADER);
    header.putInt(MAGIC).putInt(FORMAT).putInt(pageSize).putInt(0).putLong(salt);
    checksum = sum(0, header, 0, 24, false);
    write(wal, header.putLong(checksum).array(), 0);
    if (mayHaveOldHeader) {
      wal.flush(); // Or a power loss could leave the start of the old log, without its end.
    }
  }

  /** The log's running checksum, its two halves in one long. */
  private static long sum(long start, ByteBuffer bytes, int from, int length, boolean bigEndian) {
    ByteBuffer words =
        bytes.duplicate().order(bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    int first = (int) (start >>> 32);
    int second = (int) start;
    for (int at = from; at < from + length; at += 8) {
      first += words.getInt(at) + second;
      second += words.getInt(at + 4) + first;
    }
    return (long) first << 32 | (second & 0xffffffffL);
  }

  private static byte[] page(byte[] image, int page, int size) {
    byte[] bytes = Arrays.copyOfRange(image, page * size, (page + 1) * size);
    return page == 0 ? withVersion(bytes, 1, 2) : bytes;
  }

  /** Bytes 18 and 19 are 2 in a database with a log, which SQLite cannot open in memory. */
  private static byte[] withVersion(byte[] bytes, int from, int to) {
    if (bytes.length >= 20 && bytes[18] == from && bytes[19] == from) {
      Arrays.fill(bytes, 18, 20, (byte) to);
    }
    return bytes;
  }

  private static int pageSize(byte[] image) {
    int size = image.length == 0 ? 1 : Short.toUnsignedInt(ByteBuffer.wrap(image).getShort(16));
    return size == 1 ? 65_536 : size;
  }

  private static byte[] readAll(SyncFile file) {
    byte[] bytes = new byte[Math.toIntExact(file.size())];
    file.read(bytes, 0, bytes.length, 0);
    return bytes;
  }

  private static void write(SyncFile file, byte[] bytes, long at) {
    if (file.write(bytes, 0, bytes.length, at) < bytes.length) {
      throw new PlatformException(PlatformException.QUOTA_EXCEEDED, "A write was cut short.");
    }
  }
}
