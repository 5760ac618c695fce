package dev.tabbaton.emulator.sqlite;

import java.lang.reflect.Field;
import java.sql.SQLException;
import java.util.function.LongSupplier;
import org.sqlite.Function;

/** An SQL function of no arguments. The driver's own way to answer needs a JDBC connection. */
final class SqlFunction extends Function {
  private static final int INNOCUOUS = 0x200000;
  private static final Field CONTEXT = contextField();

  private final Sqlite sqlite;
  private final LongSupplier answer;

  private SqlFunction(Sqlite sqlite, LongSupplier answer) {
    this.sqlite = sqlite;
    this.answer = answer;
  }

  static void define(Sqlite sqlite, String name, LongSupplier answer) {
    sqlite.run(
        () -> sqlite.db.create_function(name, new SqlFunction(sqlite, answer), 0, INNOCUOUS));
  }

  @Override
  protected void xFunc() throws SQLException {
    try {
      sqlite.db.result_long(CONTEXT.getLong(this), answer.getAsLong());
    } catch (IllegalAccessException e) {
      throw new SQLException(e);
    }
  }

  private static Field contextField() {
    try {
      Field field = Function.class.getDeclaredField("context");
      field.setAccessible(true);
      return field;
    } catch (NoSuchFieldException e) {
      throw new IllegalStateException("This version of sqlite-jdbc is not supported.", e);
    }
  }
}
