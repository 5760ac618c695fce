package dev.tabbaton.internal.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.internal.files.Epoch;
import dev.tabbaton.internal.files.Names;
import dev.tabbaton.internal.util.Opfs;
import dev.tabbaton.internal.wire.Topic;
import dev.tabbaton.internal.wire.WorkerMessage.Take;
import dev.tabbaton.platform.FileSystem;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.PlatformException;
import java.util.List;

/** Finds a resource's folder in OPFS, or makes it. */
public final class OpfsFolder {
  private OpfsFolder() {}

  /** As {@link Resource#locate}. {@code advice} ends the message where there is no OPFS. */
  public static Promise<Epoch> locate(Platform platform, Topic topic, Take take, String advice) {
    FileSystem system = platform.files();
    String known = take.epoch();
    if (system == null) {
      return Promise.rejected(absent(topic, "", advice));
    } else if (known != null) {
      return Promise.resolved(new Epoch(system, known));
    }
    return Names.findOrMake(system, topic.home(), List.of(topic.name()), system::makeFolder)
        .then(stored -> Epoch.of(system, topic.home() + "/" + stored.get(0), take.term()))
        .recover(
            error ->
                Opfs.isReachable(platform)
                    .then(
                        reachable ->
                            Promise.rejected(
                                reachable && !lacksHandles(error)
                                    ? error
                                    : absent(
                                        topic,
                                        " (" + PlatformException.describe(error) + ")",
                                        advice))));
  }

  /** Whether this error of opening a file says that the browser has no sync access handles. */
  private static boolean lacksHandles(Throwable error) {
    return PlatformException.is(error, "TypeError");
  }

  private static BatonException absent(Topic topic, String cause, String advice) {
    return new BatonException(
        BatonException.Code.STORAGE_UNAVAILABLE,
        "Cannot open "
            + topic.label()
            + ": there is no OPFS here, as in a private window"
            + cause
            + "."
            + advice);
  }
}
