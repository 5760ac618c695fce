package dev.tabbaton.simulation;

import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.sqlite.SQLiteConnection;

/** Makes files to import and reads exported ones, with no help from the library. */
final class PlainSqlite {
  private PlainSqlite() {}

  /** A database at version 1, of several pages, whose log has this one entry. */
  static byte[] fileWith(String schema, int entry) {
    try (SQLiteConnection db = open();
        Statement sql = db.createStatement()) {
      sql.executeUpdate(schema);
      sql.executeUpdate("INSERT INTO log VALUES (1, " + entry + ", zeroblob(9000))");
      sql.executeUpdate("PRAGMA user_version = 1");
      return db.serialize("main");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  static List<Integer> logIn(byte[] file) {
    // SQLite cannot open in memory a file that says it has a log.
    Arrays.fill(file, 18, 20, (byte) 1);
    try (SQLiteConnection db = open();
        Statement sql = db.createStatement()) {
      db.deserialize("main", file);
      List<Integer> log = new ArrayList<>();
      ResultSet rows = sql.executeQuery("SELECT call FROM log ORDER BY n");
      while (rows.next()) {
        log.add(rows.getInt(1));
      }
      return log;
    } catch (SQLException e) {
      throw new AssertionError("An export is not a sound SQLite file.", e);
    }
  }

  private static SQLiteConnection open() throws SQLException {
    return DriverManager.getConnection("jdbc:sqlite::memory:").unwrap(SQLiteConnection.class);
  }
}
