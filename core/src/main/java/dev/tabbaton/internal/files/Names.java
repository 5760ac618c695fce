package dev.tabbaton.internal.files;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.FileSystem;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Finds what an app's name for a file or folder is stored as. That is the name itself where the
 * disk can keep it apart from every other. WebKit refuses one of over 255 bytes, and a disk may
 * ignore case or accents' encodings. Such a name gets a stand-in, made from its hash.
 */
public final class Names {
  /** Names that start with this are the library's own. */
  public static final String RESERVED = ".tab-baton-";

  private Names() {}

  /** The name under which it is stored, if it is there at all. */
  public static Promise<String> find(FileSystem system, String parent, String name) {
    return system.list(parent).map(listed -> choose(listed, name));
  }

  /**
   * The same for several names. {@code make} tries the path of each that is new, and the disk shows
   * what came of it.
   */
  public static Promise<List<String>> findOrMake(
      FileSystem system, String parent, List<String> names, Function<String, Promise<Void>> make) {
    // A name gets a second try, as an I/O error or a clearing of site data may have undone the
    // first.
    return system
        .list(parent)
        .then(listed -> makeMissing(system, parent, names, make, listed))
        .then(listed -> makeMissing(system, parent, names, make, listed))
        .map(
            listed -> {
              List<String> stored = new ArrayList<>();
              names.forEach(name -> stored.add(choose(listed, name)));
              return stored;
            });
  }

  /** Gives what is listed afterwards. */
  private static Promise<List<String>> makeMissing(
      FileSystem system,
      String parent,
      List<String> names,
      Function<String, Promise<Void>> make,
      List<String> listed) {
    Promise<Void> made = null;
    for (String name : names) {
      if (!listed.contains(choose(listed, name))) {
        made =
            (made == null ? Promise.done() : made)
                .then(previous -> make.apply(parent + "/" + name))
                .recover(refused -> Promise.done());
      }
    }
    return made == null ? Promise.resolved(listed) : made.then(tried -> system.list(parent));
  }

  private static String choose(List<String> listed, String name) {
    String standIn = standIn(name);
    return listed.contains(name) && !listed.contains(standIn) ? name : standIn;
  }

  /**
   * It is stored, so it never changes: FNV-1a over the UTF-16 code units, from two starting values.
   */
  private static String standIn(String name) {
    StringBuilder text = new StringBuilder(RESERVED + "named-");
    for (long hash : new long[] {0xcbf29ce484222325L, 0x6c62272e07bb0142L}) {
      for (int i = 0; i < name.length(); i++) {
        hash = (hash ^ name.charAt(i)) * 0x100000001b3L;
      }
      for (int shift = 60; shift >= 0; shift -= 4) {
        text.append("0123456789abcdef".charAt((int) (hash >>> shift) & 15));
      }
    }
    return text.toString();
  }
}
