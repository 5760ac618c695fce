package dev.tabbaton.graal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * An object store or an index. Keys are strings that sort as the keys they stand for. An entry lies
 * at its key followed by its primary key, and in a store the two are the same.
 */
final class IdbTable {
  record Entry(String key, String primaryKey, Clone value) {
    String position() {
      return key + primaryKey;
    }
  }

  /** Follows a key to make a bound above every entry with that key. */
  static final String ABOVE = "\uffff";

  String name;

  /** JSON that only the globals read: the key path and flags. */
  final String settings;

  final boolean unique;
  final List<IdbTable> indexes = new ArrayList<>();

  /** A store's key generator: the highest number that has been a key. */
  long lastKey;

  private final TreeMap<String, Entry> entries = new TreeMap<>();
  private final Map<String, List<Entry>> byPrimaryKey = new HashMap<>();

  IdbTable(String name, String settings, boolean unique) {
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
    return range(key, key + ABOVE).values().stream()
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
