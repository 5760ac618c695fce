package dev.tabbaton.internal.sql.text;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.internal.sql.text.Statement.Kind;
import java.util.List;

/** Which pragmas a call may use, given that every tab shares one connection which can vanish. */
public final class Pragmas {
  private static final List<String> READ_WITH_ARGUMENT =
      List.of(
          "table_info",
          "table_xinfo",
          "table_list",
          "index_info",
          "index_xinfo",
          "index_list",
          "foreign_key_list",
          "foreign_key_check",
          "integrity_check",
          "quick_check");

  private static final List<String> STORED = List.of("user_version", "application_id");

  /** Dumps and ORM migrations set these. */
  private static final List<String> IN_SCRIPTS =
      List.of("foreign_keys", "defer_foreign_keys", "legacy_alter_table", "writable_schema");

  private Pragmas() {}

  static Kind kindOf(String name, String argument) {
    if (name.equals("wal_checkpoint")) {
      return Kind.MAINTENANCE;
    } else if (name.equals("optimize") || name.equals("incremental_vacuum")) {
      return Kind.SCHEMA;
    } else if (argument.isEmpty() || READ_WITH_ARGUMENT.contains(name)) {
      return Kind.READ;
    } else if (STORED.contains(name)) {
      return Kind.SCHEMA;
    } else if (IN_SCRIPTS.contains(name)) {
      return Kind.SETTING;
    }
    throw refusal(name);
  }

  public static BatonException refusal(String name) {
    if (name.equals("foreign_keys")) {
      return new BatonException(
          Code.MISUSE,
          "PRAGMA foreign_keys lasts only until its call ends. Put it in one exec or migration with the statements"
              + " that need it, or use the pragmas option of openDatabase to set it for good.");
    }
    return new BatonException(
        Code.MISUSE,
        "PRAGMA "
            + name
            + " would change the connection for every tab, until the next failover. Set it with"
            + " the pragmas option of openDatabase; or leave it out if it is journal_mode, locking_mode"
            + " or synchronous, which Tab Baton sets.");
  }

  static boolean isOff(String argument) {
    // SQLite takes all that it does not know for off, and a number only if it starts with a digit.
    int digit = 0;
    while (digit < argument.length() && argument.charAt(digit) == '0') {
      digit++;
    }
    boolean counts =
        digit < argument.length() && argument.charAt(digit) >= '1' && argument.charAt(digit) <= '9';
    return !counts && !List.of("on", "true", "yes").contains(argument);
  }

  /** The first name or keyword, as SQLite compares it. */
  public static String firstWord(String text) {
    Lexer lexer = new Lexer(text);
    lexer.next();
    return lexer.name();
  }

  /** The statement for one entry of the {@code pragmas} option. The value stays a string. */
  public static String assignment(String name, String value) {
    Lexer lexer = new Lexer(name);
    if (lexer.next() != Lexer.Token.WORD || !lexer.text().equals(name)) {
      throw new BatonException(Code.MISUSE, "\"" + name + "\" is not the name of a pragma.");
    }
    List<String> allowed =
        switch (lexer.name()) {
          case "journal_mode" -> List.of("wal");
          case "locking_mode" -> List.of("exclusive", "normal");
          case "synchronous" -> List.of("full", "extra", "2", "3");
          case "writable_schema", "query_only" -> List.of("off", "0");
          case "user_version", "schema_version" -> List.of();
          default -> null;
        };
    if (allowed != null && !allowed.contains(firstWord(value))) {
      throw new BatonException(
          Code.MISUSE,
          "The pragma "
              + name
              + " cannot be "
              + value
              + ": Tab Baton sets it, so that no write is lost. Leave it out.");
    }
    return "PRAGMA " + name + " = '" + value.replace("'", "''") + "'";
  }
}
