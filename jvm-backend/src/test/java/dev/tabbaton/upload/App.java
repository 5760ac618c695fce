package dev.tabbaton.upload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.EmulatedTab;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.locks.Locks;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.Records;
import dev.tabbaton.platform.Value;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;

/** Tabs that upload to one server. Half of the seeds of each profile run without Web Locks. */
final class App {
  /** One tab and its coordinator. */
  final class Page {
    final EmulatedTab tab = origin.open();
    final Platform platform = tab.platform();
    final Uploads uploads =
        new Uploads(
            new Locks(platform),
            "files",
            settings.apply(
                UploadOptions.to(endpoint, server.from(origin, platform))
                    .inChunksOf(chunkSize)
                    .keepingFilesIn(new Store())));

    final class Store implements FileStore {
      @Override
      public Records copies() {
        return platform.records();
      }

      @Override
      public Promise<Boolean> hasRoomFor(long size) {
        return Promise.resolved(keepCopies);
      }

      @Override
      public Promise<UploadFile> reopen(Value handle, boolean ask) {
        return ask || !handlesNeedPermission
            ? platform.files().read(handle.asString()).map(bytes -> new UploadFile("", bytes))
            : Promise.rejected(new PlatformException("NotAllowedError", "Ask first."));
      }
    }

    UploadFile file(String name, byte[] bytes) {
      return new UploadFile(name, platform.values().join(List.of(platform.values().bytes(bytes))));
    }

    String add(String name, byte[] bytes) {
      return origin.await(uploads.add(file(name, bytes))).id();
    }

    Upload only() {
      assertThat(uploads.list()).hasSize(1);
      return uploads.list().get(0);
    }

    /** Waits until there are uploads, and all are in {@code state}. */
    Page until(Upload.State state) {
      origin.runUntil(
          () ->
              !uploads.list().isEmpty()
                  && uploads.list().stream().allMatch(upload -> upload.state() == state));
      return this;
    }
  }

  final FakeServer server = new FakeServer();
  String endpoint = "/files";
  int chunkSize = FakeServer.CHUNK;
  boolean keepCopies = true;
  boolean handlesNeedPermission;
  UnaryOperator<UploadOptions> settings = options -> options;

  private final Origin origin;

  App(Origin origin) {
    this(origin, origin.seed() % 4 < 2);
  }

  /** Only a secure context has Web Locks and files on disk. */
  App(Origin origin, boolean secure) {
    this.origin = origin;
    if (!secure) {
      origin.world().removeWebLocks();
    }
  }

  static byte[] bytes(int size, int seed) {
    byte[] bytes = new byte[size];
    new SplittableRandom(seed).nextBytes(bytes);
    return bytes;
  }

  Page open() {
    return new Page();
  }

  void untilStored(long bytes) {
    origin.runUntil(() -> server.stored() >= bytes);
  }

  /** Sends part of a file, then kills the browser. Gives the upload's id. */
  String interrupt(String name, byte[] file) {
    String id = open().add(name, file);
    untilStored(file.length * 4L / 10);
    origin.world().killBrowser();
    return id;
  }
}
