package dev.tabbaton.service;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.calls.Handler;
import dev.tabbaton.calls.Resource;
import dev.tabbaton.calls.Term;
import dev.tabbaton.election.Topic;
import dev.tabbaton.files.Epoch;
import dev.tabbaton.files.OwnedFile;
import dev.tabbaton.platform.Platform;
import java.util.ArrayList;
import java.util.List;

/** Opens a service, unless its files belong to a newer version. */
record ServiceResource(Platform platform, ServiceDefinition definition) implements Resource {
  /** Holds "<format> <the highest version that has opened these files>" as text. */
  private static final String VERSION_FILE = Epoch.RESERVED + "version";

  private static final String FORMAT = "1 ";

  @Override
  public Topic topic(String name) {
    return Topic.service(name);
  }

  @Override
  public List<String> files() {
    List<String> files = new ArrayList<>(definition.files());
    files.add(VERSION_FILE);
    return files;
  }

  @Override
  public Promise<Handler> open(Term term) {
    claim(term);
    ServiceHandler handler = new ServiceHandler(platform, term, definition.idempotent());
    return Promise.attempt(() -> definition.open().apply(handler))
        .map(handler::serving)
        .recover(
            error -> {
              String message = "Could not open " + term.topic().label() + ": " + error.getMessage();
              return Promise.rejected(
                  error instanceof BatonException
                      ? error
                      : new BatonException(Code.WORKER_FAILED, message));
            });
  }

  /** Stored before the app's code sees the files, since it may start to convert them. */
  private void claim(Term term) {
    OwnedFile file = term.files().get(VERSION_FILE);
    byte[] stored = new byte[32];
    String text = platform.values().decode(stored, 0, file.read(stored, 0, stored.length, 0));
    int end = text.indexOf('\n');
    // By hand, since Integer.parseInt would bring Unicode's tables of digits into the bundle.
    int version = end < 0 || text.startsWith(FORMAT) ? 0 : Integer.MAX_VALUE;
    for (int i = FORMAT.length(); i < end && text.startsWith(FORMAT); i++) {
      version = version * 10 + text.charAt(i) - '0';
    }
    if (version > Math.max(0, term.version())) {
      throw new BatonException(
          Code.OUTDATED,
          "The files of " + term.topic().label() + " belong to a newer version. Reload this tab.");
    } else if (version < term.version()) {
      byte[] line = platform.values().encode(FORMAT + term.version() + "\n");
      file.write(line, 0, line.length, 0);
      file.flush();
    }
  }
}
