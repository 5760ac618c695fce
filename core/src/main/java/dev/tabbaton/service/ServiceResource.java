package dev.tabbaton.service;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.files.OwnedFile;
import dev.tabbaton.internal.files.FileSet;
import dev.tabbaton.internal.files.Names;
import dev.tabbaton.internal.owner.Handler;
import dev.tabbaton.internal.owner.OwnerContext;
import dev.tabbaton.internal.owner.Resource;
import dev.tabbaton.internal.wire.Topic;
import dev.tabbaton.platform.FileSystem;
import dev.tabbaton.platform.Platform;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Opens a service, unless its files belong to a newer version. */
final class ServiceResource implements Resource {
  /** Holds "<format> <the highest version that has opened these files>" as text. */
  private static final String VERSION_FILE = Names.RESERVED + "version";

  private static final String FORMAT = "1 ";

  private final Platform platform;
  private final ServiceDefinition definition;

  /** What each declared file is stored as. */
  private final Map<String, String> stored = new HashMap<>();

  ServiceResource(Platform platform, ServiceDefinition definition) {
    this.platform = platform;
    this.definition = definition;
  }

  @Override
  public Topic topic(String name) {
    return Topic.service(name);
  }

  @Override
  public Promise<List<String>> files(FileSystem system, String folder) {
    return Names.findOrMake(system, folder, definition.files(), path -> FileSet.touch(system, path))
        .map(
            names -> {
              for (int i = 0; i < names.size(); i++) {
                stored.put(definition.files().get(i), names.get(i));
              }
              names.add(VERSION_FILE);
              return names;
            });
  }

  @Override
  public boolean mayRest() {
    return definition.mayRest();
  }

  @Override
  public Promise<Handler> open(OwnerContext owner) {
    claim(owner);
    Map<String, OwnedFile> files = new HashMap<>();
    stored.forEach((name, storedAs) -> files.put(name, owner.files().get(storedAs)));
    ServiceHandler handler = new ServiceHandler(platform, owner, definition.idempotent(), files);
    return Promise.attempt(() -> definition.open().apply(handler))
        .map(handler::serving)
        .recover(
            error -> {
              String message =
                  "Could not open " + owner.topic().label() + ": " + error.getMessage();
              return Promise.rejected(
                  error instanceof BatonException
                      ? error
                      : new BatonException(Code.WORKER_FAILED, message));
            });
  }

  /** Stored before the app's code sees the files, since it may start to convert them. */
  private void claim(OwnerContext owner) {
    OwnedFile file = owner.files().get(VERSION_FILE);
    byte[] bytes = new byte[32];
    String text = platform.values().decode(bytes, 0, file.read(bytes, 0, bytes.length, 0));
    int end = text.indexOf('\n');
    // By hand, since Integer.parseInt would bring Unicode's tables of digits into the bundle.
    int version = end < 0 || text.startsWith(FORMAT) ? 0 : Integer.MAX_VALUE;
    for (int i = FORMAT.length(); i < end && text.startsWith(FORMAT); i++) {
      version = version * 10 + text.charAt(i) - '0';
    }
    if (version > Math.max(0, owner.version())) {
      throw new BatonException(
          Code.OUTDATED,
          "The files of " + owner.topic().label() + " belong to a newer version. Reload this tab.");
    } else if (version < owner.version()) {
      byte[] line = platform.values().encode(FORMAT + owner.version() + "\n");
      file.write(line, 0, line.length, 0);
      file.flush();
    }
  }
}
