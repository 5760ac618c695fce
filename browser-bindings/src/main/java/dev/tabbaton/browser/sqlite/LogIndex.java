package dev.tabbaton.browser.sqlite;

import java.util.ArrayList;
import java.util.List;

/**
 * The memory and the locks that one database's connections share, where SQLite would use a {@code
 * -shm} file.
 */
final class LogIndex {
  private static final int UNLOCK = 1;
  private static final int SHARED = 4;

  /** One connection's locks, a bit each. */
  static final class User {
    int shared;
    int exclusive;
  }

  private final Wasm wasm;
  private final List<Integer> regions = new ArrayList<>();
  private final List<User> users = new ArrayList<>();

  LogIndex(Wasm wasm) {
    this.wasm = wasm;
  }

  /**
   * The region's address. It is 0 if there is none and {@code extend} is false, or there is no
   * memory.
   */
  int map(User user, int region, int size, boolean extend) {
    if (!users.contains(user)) {
      users.add(user);
    }
    while (extend && regions.size() <= region) {
      int pointer = wasm.allocate(size);
      if (pointer == 0) {
        break;
      }
      regions.add(pointer);
    }
    return region < regions.size() ? regions.get(region) : 0;
  }

  /** False if another connection is in the way. */
  boolean lock(User user, int first, int count, int flags) {
    int mask = ((1 << count) - 1) << first;
    boolean shared = (flags & SHARED) != 0;
    if ((flags & UNLOCK) != 0) {
      user.shared &= ~mask;
      user.exclusive &= ~mask;
      return true;
    }
    for (int i = 0; i < users.size(); i++) {
      User other = users.get(i);
      if (other != user && ((other.exclusive | (shared ? 0 : other.shared)) & mask) != 0) {
        return false;
      }
    }
    user.shared |= shared ? mask : 0;
    user.exclusive |= shared ? 0 : mask;
    return true;
  }

  void unmap(User user) {
    users.remove(user);
    user.shared = 0;
    user.exclusive = 0;
    while (users.isEmpty() && !regions.isEmpty()) {
      wasm.exports.free(regions.remove(regions.size() - 1));
    }
  }
}
