package dev.tabbaton.emulator.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tabbaton.platform.PlatformException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The origin private file system and the quota. A path is names joined by {@code /}, and the root
 * is the empty path. Everything here is immediate: {@link World#storageCall} adds the wait.
 */
public final class Disk {
  /** Files live in arrays, so the quota cannot be larger. */
  public static final long LARGEST_QUOTA = 1L << 30;

  final List<Handle> handles = new ArrayList<>();
  double flushTime;
  private final World world;
  private final List<Context> withStores = new ArrayList<>();
  private final TreeMap<String, DiskFile> files;
  private final TreeSet<String> folders;
  private final Comparator<String> names;
  private long quota = LARGEST_QUOTA;
  private long charged;
  private int shortWrites;
  private int soundOperations;
  private int failingOperations;
  private @Nullable ToDoubleFunction<String> ghostTime;

  Disk(World world) {
    this.world = world;
    names =
        world.profile() == Profile.WEBKIT
            ? String.CASE_INSENSITIVE_ORDER
            : Comparator.naturalOrder();
    files = new TreeMap<>(names);
    folders = new TreeSet<>(names);
  }

  public @Nullable DiskFile file(String path) {
    return files.get(path);
  }

  public boolean isFolder(String path) {
    return path.isEmpty() || folders.contains(path);
  }

  /** Finds or makes a folder and those above it. Throws {@code TypeMismatchError}. */
  public void createFolder(String path) {
    if (files.containsKey(path)) {
      throw new PlatformException("TypeMismatchError", "\"" + path + "\" is a file.");
    }
    if (!isFolder(path)) {
      createFolder(parent(path));
      checkLength(path);
      folders.add(path);
    }
  }

  /** Finds or makes a file and its folders. Throws {@code TypeMismatchError}. */
  public DiskFile createFile(String path) {
    if (isFolder(path)) {
      throw new PlatformException("TypeMismatchError", "\"" + path + "\" is a folder.");
    }
    createFolder(parent(path));
    checkLength(path);
    return files.computeIfAbsent(path, key -> new DiskFile(world, key));
  }

  /** The names in a folder, sorted. */
  public List<String> list(String folder) {
    return Stream.concat(folders.stream(), files.keySet().stream())
        .filter(path -> names.compare(parent(path), folder) == 0)
        .map(path -> path.substring(path.lastIndexOf('/') + 1))
        .sorted()
        .toList();
  }

  /** Removes a file or a whole folder, if there is one. Throws if any of it is open. */
  public void remove(String path) {
    Predicate<String> inside =
        p ->
            path.isEmpty()
                || names.compare(p, path) == 0
                || (p.startsWith("/", path.length())
                    && names.compare(p.substring(0, path.length()), path) == 0);
    List<DiskFile> doomed = files.values().stream().filter(f -> inside.test(f.path())).toList();
    for (DiskFile file : doomed) {
      if (!file.handles.isEmpty()) {
        throw busy(file);
      }
    }
    doomed.forEach(file -> file.removed = true);
    files.keySet().removeIf(inside);
    folders.removeIf(inside);
  }

  /** Renames a file, in place of any at {@code to}. Throws if either is open. */
  public void move(DiskFile file, String to) {
    if (!file.handles.isEmpty()) {
      throw busy(file);
    }
    if (!file.path().equals(to)) {
      createFile(to);
      remove(to);
      files.remove(file.path());
      file.path = to;
      files.put(to, file);
    }
  }

  /**
   * Takes a handle, or throws {@code NoModificationAllowedError}, and in WebKit {@code
   * InvalidStateError}.
   *
   * @param sharing null for an exclusive handle; otherwise it shares with those of the same word
   */
  public Handle open(Context context, DiskFile file, @Nullable String sharing) {
    if (!world.reach(Point.OPEN, context, file.path(), null) || file.removed) {
      throw new PlatformException(PlatformException.NOT_FOUND, "\"" + file.path() + "\" is gone.");
    }
    for (Handle other : file.handles) {
      if (sharing == null || !sharing.equals(other.sharing)) {
        Context holder = other.context();
        String why = holder.isAlive() ? holder + " has it open" : holder + " left a ghost handle";
        world.count(holder.isAlive() ? "an open meets a live handle" : "an open meets a ghost");
        world.trace().add(context, Trace.Kind.ERROR, "cannot open \"" + file.path() + "\": " + why);
        if (world.profile() == Profile.CHROMIUM && !holder.isTerminated()) {
          holder.tab().evict();
        }
        throw busy(file);
      }
    }
    Handle handle = new Handle(context, file, sharing);
    file.largest = file.charge();
    file.handles.add(handle);
    handles.add(handle);
    world.trace().add(context, Trace.Kind.FILE, () -> "opens \"" + file.path() + "\"");
    return handle;
  }

  /** Creates and opens a file exclusively, and answers in a later task of {@code context}. */
  public void openLater(
      Context context, String path, Consumer<Handle> onOpen, Consumer<PlatformException> onError) {
    String callers = world.trace().callers();
    world.storageCall(
        context,
        () -> {
          Handle handle = open(context, createFile(path), null);
          handle.callers = callers;
          return handle;
        },
        onOpen,
        onError);
  }

  /** Notes that a context has a store of IndexedDB open, which makes it a target for faults. */
  public void setStoreOpen(Context context, boolean open) {
    if (open) {
      withStores.add(context);
    } else {
      withStores.remove(context);
    }
  }

  public boolean hasStoreOpen(BrowserTab tab) {
    return withStores.stream().anyMatch(context -> context.tab() == tab && context.isAlive());
  }

  /** Every open handle, ghosts included. */
  public List<Handle> handles() {
    return List.copyOf(handles);
  }

  public long quota() {
    return quota;
  }

  public void setQuota(long bytes) {
    quota = Math.min(bytes, LARGEST_QUOTA);
    world.trace().add(null, Trace.Kind.FAULT, "the quota becomes " + quota + " bytes");
  }

  public long usage() {
    long sum = charged;
    for (DiskFile file : files.values()) {
      sum += file.charge();
    }
    return sum;
  }

  /** Counts bytes kept elsewhere against the quota. Throws {@code QuotaExceededError}. */
  public void charge(long bytes) {
    if (bytes > room()) {
      throw new PlatformException(PlatformException.QUOTA_EXCEEDED, "The quota is used up.");
    }
    charged += bytes;
  }

  /** Undoes a {@link #charge}, whatever the quota. */
  public void refund(long bytes) {
    charged -= bytes;
  }

  /** Makes the next {@code count} writes store only some of their bytes. */
  public void shortenWrites(int count) {
    if (count > 0) {
      world.trace().add(null, Trace.Kind.FAULT, "the next " + count + " writes will be short");
    }
    shortWrites = count;
  }

  /**
   * Lets {@code after} reads, writes, flushes and truncations pass, and fails the next {@code
   * count} with an I/O error. One that fails may have taken effect, or a part of it.
   */
  public void failOperations(int after, int count) {
    if (count > 0) {
      world
          .trace()
          .add(
              null,
              Trace.Kind.FAULT,
              count + " file operations will fail, after " + after + " more");
    }
    soundOperations = after;
    failingOperations = count;
  }

  /** Every use of the handles that this tab has now fails from here on. New handles work. */
  public void killHandles(Trap.Located tab) {
    world.trace().add(null, Trace.Kind.FAULT, "the handles of " + tab.browserTab() + " die");
    world.count("handles die of an I/O error");
    handles.stream()
        .filter(handle -> handle.context().tab() == tab.browserTab())
        .forEach(handle -> handle.dead = true);
  }

  /** How long a dead worker's handle lingers, by path. With null, the seed picks up to 60 ms. */
  public void setGhostTime(@Nullable ToDoubleFunction<String> milliseconds) {
    ghostTime = milliseconds;
  }

  /** Lets each flush take up to this long, while other contexts go on. At first it takes none. */
  public void setFlushTime(double milliseconds) {
    flushTime = milliseconds;
  }

  long room() {
    return Math.max(0, quota - usage());
  }

  /** Whether the next operation is one that {@link #failOperations} has doomed. */
  public boolean takeIoError() {
    return failingOperations > 0 && soundOperations-- <= 0 && failingOperations-- > 0;
  }

  boolean takeShortWrite() {
    return shortWrites > 0 && shortWrites-- > 0;
  }

  void drop(Context context) {
    for (Handle handle : handles) {
      if (handle.context() == context) {
        String path = handle.file().path();
        double longest = world.profile() == Profile.CHROMIUM ? 49 : 60;
        double seeded = world.chance(0.3) ? 0 : world.random().nextDouble(longest);
        double time = ghostTime == null ? seeded : ghostTime.applyAsDouble(path);
        world
            .trace()
            .add(
                context,
                Trace.Kind.FILE,
                () -> "keeps \"" + path + "\" for " + Math.round(time) + " ms more (ghost handle)");
        world.scheduler().after(time, handle::release);
      }
    }
  }

  void releaseGhosts() {
    handles().forEach(Handle::release);
  }

  void losePower() {
    files.values().forEach(DiskFile::losePower);
  }

  void clear() {
    files.values().forEach(file -> file.removed = true);
    files.clear();
    folders.clear();
    charged = 0;
  }

  private static String parent(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }

  private void checkLength(String path) {
    if (world.profile() == Profile.WEBKIT
        && path.substring(path.lastIndexOf('/') + 1).getBytes(UTF_8).length > 255) {
      throw new PlatformException("UnknownError", "The name is longer than 255 bytes.");
    }
  }

  private PlatformException busy(DiskFile file) {
    return new PlatformException(
        world.profile() == Profile.WEBKIT
            ? PlatformException.INVALID_STATE
            : PlatformException.NO_MODIFICATION_ALLOWED,
        "Another access handle is open on \"" + file.path() + "\".");
  }
}
