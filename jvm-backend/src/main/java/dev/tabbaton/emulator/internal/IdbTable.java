package dev.tabbaton.emulator.internal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An object store or an index. Keys are strings that sort as the keys they stand for. An entry lies
 * at its key followed by its primary key, and in a store the two are the same.
 */
public final class IdbTable {
  /** A record's value. Its {@code toString} is what the trace shows. */
  public interface Stored {
    /** What it counts against the quota. */
    long size();
  }

  /** One record of a store, or one listing of a record in an index. */
  public record Entry(String key, String primaryKey, Stored value) {
    String position() {
      return key + primaryKey;
    }
  }

  public String name;

  /** JSON that only the globals read: the key path and flags. */
  public final String settings;

  final boolean unique;
  public final List<IdbTable> indexes = new ArrayList<>();

  /** The store that an index belongs to. */
  @Nullable IdbTable store;

  /** A store's key generator: the highest number that has been a key. */
  long lastKey;

  private final TreeMap<String, Entry> entries = new TreeMap<>();
  private final Map<String, List<Entry>> byPrimaryKey = new HashMap<>();

  public IdbTable(String name, String settings, boolean unique) {
    this.name = name;
    this.settings = settings;
    this.unique = unique;
  }

  /** From one position up to, but without, another. */
  NavigableMap<String, Entry> range(String from, String to) {
    return entries.subMap(from, true, from.compareTo(to) < 0 ? to : from, false);
  }

  List<Entry> entriesOf(String primaryKey) {
    return List.copyOf(byPrimaryKey.getOrDefault(primaryKey, List.of()));
  }

  /** Whether a record other than {@code primaryKey} has this key. */
  boolean isTaken(String key, String primaryKey) {
    return range(key, key + IdbKeys.ABOVE).values().stream()
        .anyMatch(entry -> !entry.primaryKey().equals(primaryKey));
  }

  void add(Entry entry) {
    entries.put(entry.position(), entry);
    byPrimaryKey.computeIfAbsent(entry.primaryKey(), key -> new ArrayList<>()).add(entry);
  }

  void remove(Entry entry) {
    entries.remove(entry.position());
    byPrimaryKey.computeIfPresent(
        entry.primaryKey(), (key, same) -> same.remove(entry) && same.isEmpty() ? null : same);
  }

  long size() {
    return entries.values().stream().mapToLong(entry -> entry.value().size()).sum();
  }
}
