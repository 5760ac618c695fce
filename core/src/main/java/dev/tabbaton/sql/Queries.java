package dev.tabbaton.sql;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Wait;
import dev.tabbaton.internal.sql.wire.Op;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import dev.tabbaton.platform.Values.ListValue;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs SQL, on a database or within one of its transactions. */
public interface Queries {
  /** The database's name. */
  String name();

  /**
   * @hidden It is public for the npm package.
   */
  Values values();

  /**
   * The deadline and signal of a call that has none of its own.
   *
   * @hidden It is public for the npm package.
   */
  Wait usualWait();

  /**
   * What the other methods stand on, for bindings that unpack results themselves.
   *
   * @param operation one of {@link Op}, with its fields, which must not change afterwards
   * @hidden It is public for the npm package.
   */
  Promise<Value> send(int operation, Value first, Value second, Wait wait);

  /** One statement, which may read or write. */
  default Promise<Result> run(String sql, @Nullable Object... parameters) {
    return run(Sql.of(sql, parameters), usualWait());
  }

  default Promise<Result> run(Sql sql, Wait wait) {
    Values values = values();
    return Promise.attempt(
            () -> send(Op.QUERY, values.string(sql.text()), sql.parameters(values), wait))
        .map(packed -> Result.unpack(values, packed.asBytes()).get(0));
  }

  /** One statement, and what {@code mapper} makes of each of its rows. */
  default <T extends @Nullable Object> Promise<List<T>> query(Sql sql, Function<Row, T> mapper) {
    return run(sql, usualWait()).map(result -> result.map(mapper));
  }

  /** Several statements, all or nothing. */
  default Promise<Void> exec(String script) {
    return exec(script, usualWait());
  }

  default Promise<Void> exec(String script, Wait wait) {
    return send(Op.EXEC, values().string(script), values().nothing(), wait).toVoid();
  }

  /** Several statements with parameters, all or nothing. */
  default Promise<List<Result>> batch(List<Sql> statements) {
    return batch(statements, usualWait());
  }

  default Promise<List<Result>> batch(List<Sql> statements, Wait wait) {
    Values values = values();
    return Promise.attempt(
            () -> {
              ListValue flat = values.list();
              for (Sql sql : statements) {
                flat.add(sql.text()).add(sql.parameters(values));
              }
              return send(Op.BATCH, flat, values.nothing(), wait);
            })
        .map(packed -> Result.unpack(values, packed.asBytes()));
  }
}
