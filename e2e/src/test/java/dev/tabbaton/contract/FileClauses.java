package dev.tabbaton.contract;

import static dev.tabbaton.contract.Clause.page;
import static dev.tabbaton.contract.Clause.worker;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.SyncFile;
import java.util.List;
import java.util.TreeSet;

final class FileClauses {
  private FileClauses() {}

  static List<Clause> all() {
    return List.of(
        worker(
            "a write past the end and a longer truncation fill with zeros",
            "0, 3, __abc, __a, __a__",
            rig ->
                open(rig, "/f")
                    .map(
                        file -> {
                          rig.log(file.size());
                          rig.log(rig.write(file, "abc", 2));
                          rig.log(rig.contents(file));
                          file.truncate(3);
                          rig.log(rig.contents(file));
                          file.truncate(5);
                          return rig.log(rig.contents(file));
                        })),
        worker(
            "reads and writes use their offsets, and a read is short at the end",
            "2, _cd__, 0",
            rig ->
                open(rig, "/f")
                    .map(
                        file -> {
                          file.write(rig.values.encode("abcde"), 1, 3, 0);
                          byte[] into = new byte[5];
                          rig.log(file.read(into, 1, 4, 1));
                          rig.log(rig.text(into));
                          return rig.log(file.read(into, 0, 5, 99));
                        })),
        worker(
            "a file has one handle at a time, and keeps its bytes when that closes",
            "NoModificationAllowedError, ok, kept",
            rig ->
                open(rig, "/f")
                    .then(
                        file ->
                            rig.outcome(open(rig, "/f"))
                                .then(done -> rig.outcome(open(rig, "/other")))
                                .map(done -> save(rig, file, "kept")))
                    .then(done -> rig.openWhenFree(rig.name + "/f"))
                    .map(file -> rig.log(rig.contents(file)))),
        worker(
            "a closed handle throws, except on another close",
            "InvalidStateError, InvalidStateError, InvalidStateError, InvalidStateError, ok",
            rig ->
                open(rig, "/f")
                    .then(
                        file -> {
                          file.close();
                          rig.outcome(file::size);
                          rig.outcome(() -> rig.write(file, "x", 0));
                          rig.outcome(() -> file.truncate(0));
                          rig.outcome(file::flush);
                          return rig.outcome(file::close);
                        })),
        worker(
            "an open file can be read but not removed",
            "live, NoModificationAllowedError",
            rig ->
                open(rig, "/f")
                    .map(file -> rig.write(file, "live", 0))
                    .then(written -> rig.platform.files().read(rig.name + "/f"))
                    .then(Blob::read)
                    .map(bytes -> rig.log(rig.text(bytes)))
                    .then(done -> rig.outcome(rig.platform.files().remove(rig.name + "/f")))),
        worker(
            "a folder that holds an open file cannot be removed",
            "NoModificationAllowedError, [deep]",
            rig ->
                open(rig, "/deep/f")
                    .then(file -> rig.outcome(rig.platform.files().remove(rig.name)))
                    .then(done -> list(rig))),
        worker(
            "a folder lists its own names in any script, and is removed with all it holds",
            "[sub, файл 文], []",
            rig ->
                open(rig, "/файл 文")
                    .map(file -> save(rig, file, "1"))
                    .then(done -> open(rig, "/sub/f"))
                    .map(file -> save(rig, file, "2"))
                    .then(done -> list(rig))
                    .then(done -> rig.platform.files().remove(rig.name))
                    .then(done -> list(rig))),
        worker(
            "a folder cannot be opened as a file, nor a file as a folder",
            "TypeMismatchError, TypeMismatchError",
            rig ->
                open(rig, "/sub/f")
                    .then(file -> rig.outcome(open(rig, "/sub")))
                    .then(done -> rig.outcome(open(rig, "/sub/f/g")))),
        page(
            "what is missing is not found, lists nothing, and can be removed",
            "NotFoundError, [], ok",
            rig ->
                rig.outcome(rig.platform.files().read(rig.name + "/f"))
                    .then(done -> list(rig))
                    .then(done -> rig.outcome(rig.platform.files().remove(rig.name + "/f")))),
        page(
            "a page cannot take a handle",
            "refused",
            rig ->
                open(rig, "/f")
                    .map(file -> rig.log("opened"))
                    .recover(error -> Promise.resolved(rig.log("refused")))),
        page(
            "blobs join and slice",
            "6, cde, 0",
            rig -> {
              Blob head = rig.values.join(List.of(rig.values.bytes(rig.values.encode("abc"))));
              Blob all =
                  rig.values.join(
                      List.of(rig.values.blob(head), rig.values.bytes(rig.values.encode("def"))));
              rig.log(all.size());
              return all.slice(1, 99)
                  .slice(1, 4)
                  .read()
                  .map(bytes -> rig.log(rig.text(bytes)))
                  .map(done -> rig.log(all.slice(4, 2).size()));
            }));
  }

  private static Promise<SyncFile> open(Rig rig, String path) {
    return rig.platform.files().open(rig.name + path);
  }

  private static Void save(Rig rig, SyncFile file, String text) {
    rig.write(file, text, 0);
    file.flush();
    file.close();
    return null;
  }

  private static Promise<Void> list(Rig rig) {
    return rig.platform.files().list(rig.name).map(names -> rig.log(new TreeSet<>(names)));
  }
}
