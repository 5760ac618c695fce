package dev.tabbaton.contract;

import static dev.tabbaton.contract.Clause.page;
import static dev.tabbaton.contract.Clause.worker;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.Records;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.List;
import java.util.function.Consumer;

final class RecordClauses {
  private RecordClauses() {}

  static List<Clause> all() {
    return List.of(
        page(
            "a record is missing, stored as it was when put, and deleted",
            "null, [1], null",
            rig ->
                show(rig)
                    .then(
                        done ->
                            change(
                                rig,
                                tx -> {
                                  Values.ListValue list = rig.values.list().add(1);
                                  tx.put(rig.name, list);
                                  list.add(2);
                                }))
                    .then(done -> show(rig))
                    .then(done -> change(rig, tx -> tx.delete(rig.name)))
                    .then(done -> show(rig))),
        worker(
            "updates made together run one after another, and a read follows them",
            "20",
            rig -> {
              for (int i = 0; i < 20; i++) {
                change(
                    rig,
                    tx -> {
                      Value old = tx.get(rig.name);
                      tx.put(rig.name, rig.values.number(old.isNull() ? 1 : old.asInt() + 1));
                    });
              }
              return show(rig);
            }),
        page(
            "a transaction reads its keys as they were when it began",
            "null, new",
            rig ->
                change(
                        rig,
                        tx -> {
                          tx.put(rig.name, rig.values.string("new"));
                          rig.log(rig.show(tx.get(rig.name)));
                        })
                    .then(done -> show(rig))),
        page(
            "an update that throws changes nothing",
            "changed my mind, null",
            rig ->
                rig.outcome(
                        change(
                            rig,
                            tx -> {
                              tx.put(rig.name, rig.values.string("half"));
                              throw new IllegalStateException("changed my mind");
                            }))
                    .then(done -> show(rig))),
        page(
            "a list has every key with its prefix, in order of code units",
            ":, :B, :a, :😀, :\uffffz",
            rig ->
                change(
                        rig,
                        tx -> {
                          for (String key : List.of(":a", ":\uffffz", ";", ":😀", ":", ":B", "")) {
                            tx.put(rig.name + key, rig.values.string(key));
                          }
                        })
                    .then(done -> rig.platform.records().list(rig.name + ":"))
                    .map(
                        found -> {
                          found.forEach(value -> rig.log(value.asString()));
                          return null;
                        })),
        page(
            "a record can hold a blob",
            "stored",
            rig -> {
              Blob blob = rig.values.join(List.of(rig.values.bytes(rig.values.encode("stored"))));
              return change(rig, tx -> tx.put(rig.name, rig.values.blob(blob)))
                  .then(done -> rig.platform.records().get(rig.name))
                  .then(value -> value.asBlob().read())
                  .map(bytes -> rig.log(rig.text(bytes)));
            }));
  }

  private static Promise<Void> change(Rig rig, Consumer<Records.Transaction> change) {
    return rig.platform
        .records()
        .update(
            List.of(rig.name),
            tx -> {
              change.accept(tx);
              return null;
            });
  }

  private static Promise<Void> show(Rig rig) {
    return rig.platform.records().get(rig.name).map(value -> rig.log(rig.show(value)));
  }
}
