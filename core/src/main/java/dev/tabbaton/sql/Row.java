package dev.tabbaton.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of a {@link Result}, read by its columns' names. A getter throws {@link
 * IllegalArgumentException} if there is no such column, or if its value is of another type or null.
 * Ask {@link #isNull} first where it may be.
 */
public final class Row {
  private final List<String> columns;
  private final List<@Nullable Object> values;

  Row(List<String> columns, List<@Nullable Object> values) {
    this.columns = columns;
    this.values = values;
  }

  /** Null, or a Long, Double, String or byte[]. */
  public @Nullable Object get(String column) {
    int found = -1;
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).equals(column)) {
        if (found >= 0) {
          throw new IllegalArgumentException(
              "Two columns are named \"" + column + "\". Give one another name with AS.");
        }
        found = i;
      }
    }
    if (found < 0) {
      throw new IllegalArgumentException(
          "There is no column \""
              + column
              + "\". The row has: "
              + String.join(", ", columns)
              + ".");
    }
    return values.get(found);
  }

  public boolean isNull(String column) {
    return get(column) == null;
  }

  public String getString(String column) {
    if (get(column) instanceof String text) {
      return text;
    }
    throw mismatch(column, "text");
  }

  public long getLong(String column) {
    if (get(column) instanceof Long whole) {
      return whole;
    }
    throw mismatch(column, "an integer");
  }

  public int getInt(String column) {
    long whole = getLong(column);
    if (whole != (int) whole) {
      throw new IllegalArgumentException(
          "The column \""
              + column
              + "\" holds "
              + whole
              + ", which is too large for an int. Use getLong.");
    }
    return (int) whole;
  }

  /** It takes an integer too, if a double can hold that exactly. */
  public double getDouble(String column) {
    Object value = get(column);
    if (value instanceof Double real) {
      return real;
    } else if (value instanceof Long whole
        && whole != Long.MAX_VALUE
        && (long) (double) (long) whole == whole) {
      return (double) (long) whole;
    }
    throw mismatch(column, value instanceof Long ? "a number that a double can hold" : "a number");
  }

  /** As in SQL, any number but zero is true. */
  public boolean getBoolean(String column) {
    return getDouble(column) != 0;
  }

  public byte[] getBytes(String column) {
    if (get(column) instanceof byte[] bytes) {
      return bytes;
    }
    throw mismatch(column, "a blob");
  }

  private IllegalArgumentException mismatch(String column, String wanted) {
    return new IllegalArgumentException(
        "The column \"" + column + "\" holds " + kindOf(get(column)) + ", not " + wanted + ".");
  }

  private static String kindOf(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    } else if (value instanceof String) {
      return "text";
    } else if (value instanceof Long) {
      return "an integer";
    }
    return value instanceof Double ? "a real number" : "a blob";
  }
}
