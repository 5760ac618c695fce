package dev.tabbaton.internal.files;

import static dev.tabbaton.internal.files.BlockFile.BLOCK;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.FileSystem;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.RecordStores;
import dev.tabbaton.platform.SyncFile;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The files port where there is no OPFS. One owner has all the files in memory, and a flush gives
 * the blocks that have changed to a {@link RecordWriter}. So what was flushed is durable only once
 * that has committed it. A folder exists while there is a file in it.
 *
 * <p>The record {@code head} is {@code {format, sizes}}, with the size of each file by its path.
 * The record {@code <path>:<group>:<number>} is {@code [number, bytes]}, for a block that is not
 * all zeros.
 */
public final class RecordFiles implements FileSystem {
  /** The limit of each file, in bytes. */
  public static final long LARGEST = 512 << 20;

  private static final int FORMAT = 1;
  private static final String HEAD = "head";

  /** This many blocks are read in one request. A browser limits the size of an answer. */
  private static final int GROUP = 256;

  public final RecordWriter writer;

  private final Values values;
  private final RecordStores.Store store;
  private final long largest;
  private final Predicate<String> isTemporary;
  private final Map<String, BlockFile> files = new LinkedHashMap<>();

  /** As of each file's last flush. */
  private final Map<String, Double> sizes = new HashMap<>();

  /**
   * It has no files until it has {@linkplain #load loaded} them.
   *
   * @param isTemporary tells from its path that a file is to stay in memory, flushed or not
   */
  public RecordFiles(
      Platform platform, RecordStores.Store store, long largest, Predicate<String> isTemporary) {
    this.isTemporary = isTemporary;
    this.values = platform.values();
    this.store = store;
    this.largest = largest;
    writer = new RecordWriter(platform, store);
  }

  /** Takes the store from its last owner, and reads all of it. One that is not there is empty. */
  public Promise<Void> load() {
    return writer
        .claim(HEAD)
        .recover(
            error ->
                PlatformException.is(error, PlatformException.NOT_FOUND)
                    ? Promise.resolved(values.nothing())
                    : Promise.rejected(error))
        .then(head -> head.isNull() ? Promise.done() : loadAll(head));
  }

  private Promise<Void> loadAll(Value head) {
    if (head.get("format").asInt() != FORMAT) {
      throw new BatonException(
          BatonException.Code.OUTDATED,
          "A newer release of Tab Baton has stored this database. Reload this tab.");
    }
    List<Promise<Void>> groups = new ArrayList<>();
    for (String path : head.get("sizes").keys()) {
      double size = head.get("sizes").get(path).asNumber();
      sizes.put(path, size);
      BlockFile file = add(path, (long) size);
      for (int first = 0; first * BLOCK < size; first += GROUP) {
        groups.add(store.list(groupOf(path, first)).then(blocks -> restore(file, blocks)));
      }
    }
    return Promise.all(groups).toVoid();
  }

  private static Promise<Void> restore(BlockFile file, List<Value> blocks) {
    blocks.forEach(block -> file.restore(block.at(0).asInt(), block.at(1).asBytes()));
    return Promise.done();
  }

  @Override
  public Promise<SyncFile> open(String path) {
    BlockFile file = files.get(path);
    return Promise.resolved(file != null ? file : add(path, 0));
  }

  /** It asks the store whether the file is there, so that it notices when site data is cleared. */
  @Override
  public Promise<Blob> read(String path) {
    return writer
        .read(HEAD)
        .map(
            head -> {
              BlockFile file = files.get(path);
              if (file == null || head.isNull() || head.get("sizes").get(path).isNull()) {
                throw new PlatformException(PlatformException.NOT_FOUND, "There is no " + path);
              }
              byte[] bytes = new byte[(int) file.size()];
              file.read(bytes, 0, bytes.length, 0);
              return values.join(List.of(values.bytes(bytes)));
            });
  }

  @Override
  public Promise<Void> makeFolder(String path) {
    return Promise.done();
  }

  @Override
  public Promise<List<String>> list(String path) {
    List<String> names = new ArrayList<>();
    String folder = path.isEmpty() ? "" : path + "/";
    for (String each : files.keySet()) {
      int end = (each + "/").indexOf('/', folder.length());
      if (each.startsWith(folder) && !names.contains(each.substring(folder.length(), end))) {
        names.add(each.substring(folder.length(), end));
      }
    }
    return Promise.resolved(names);
  }

  @Override
  public Promise<Void> remove(String path) {
    for (String each : new ArrayList<>(files.keySet())) {
      BlockFile file = (each + "/").startsWith(path + "/") ? files.remove(each) : null;
      if (file != null) {
        file.truncate(0);
        file.flush();
        if (sizes.remove(each) != null) {
          writeHead();
        }
      }
    }
    return Promise.done();
  }

  private BlockFile add(String path, long size) {
    BlockFile.Keeper keeper =
        new BlockFile.Keeper() {
          @Override
          public void keepBlock(int index, byte @Nullable [] bytes) {
            writer.put(
                groupOf(path, index) + index,
                bytes == null
                    ? values.nothing()
                    : values.list().add(index).add(values.bytes(bytes)));
          }

          @Override
          public void keepSize(long flushed) {
            Double was = sizes.put(path, (double) flushed);
            if (was == null || was != (double) flushed) {
              writeHead();
            }
          }
        };
    BlockFile file = new BlockFile(isTemporary.test(path) ? null : keeper, size, largest);
    files.put(path, file);
    return file;
  }

  private void writeHead() {
    Values.ObjectValue all = values.object();
    sizes.forEach((path, size) -> all.put(path, (double) size));
    writer.put(HEAD, values.object().put("format", FORMAT).put("sizes", all));
  }

  private static String groupOf(String path, int index) {
    return path + ":" + index / GROUP + ":";
  }
}
