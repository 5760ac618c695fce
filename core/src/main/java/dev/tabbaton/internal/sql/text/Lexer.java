package dev.tabbaton.internal.sql.text;

/** Cuts SQL into tokens by SQLite's rules, as far as splitting and sorting statements needs. */
final class Lexer {
  /** A {@code QUOTED} token is a string or a quoted name. */
  enum Token {
    WORD,
    QUOTED,
    PARAMETER,
    SYMBOL,
    BREAKPOINT,
    END
  }

  /** drizzle-kit's comment between two statements, which may stand in place of a semicolon. */
  private static final String BREAKPOINT = "--> statement-breakpoint";

  private final String sql;
  private Token token = Token.END;
  private int start;
  private int end;

  Lexer(String sql) {
    this.sql = sql;
  }

  /** Moves past white space and comments to the next token. */
  Token next() {
    skipBlanks();
    start = end;
    if (end == sql.length()) {
      token = Token.END;
      return token;
    }
    char c = sql.charAt(end++);
    if (c == '-' && at(end) == '-') {
      skipLine();
      token = Token.BREAKPOINT;
    } else if (c == '\'' || c == '"' || c == '`') {
      do {
        skipPast(c);
      } while (at(end) == c && ++end <= sql.length());
      token = Token.QUOTED;
    } else if (c == '[') {
      skipPast(']');
      token = Token.QUOTED;
    } else if (c == '?') {
      while (at(end) >= '0' && at(end) <= '9') {
        end++;
      }
      token = Token.PARAMETER;
    } else if (isNamePart(c) || ((c == ':' || c == '@') && isNamePart(at(end)))) {
      while (isNamePart(at(end))) {
        end++;
      }
      token = c == ':' || c == '@' || c == '$' ? Token.PARAMETER : Token.WORD;
    } else {
      token = Token.SYMBOL;
    }
    return token;
  }

  Token token() {
    return token;
  }

  int start() {
    return start;
  }

  int end() {
    return end;
  }

  /** Whether the token is this lower-case keyword. */
  boolean is(String keyword) {
    if (token != Token.WORD || end - start != keyword.length()) {
      return false;
    }
    for (int i = 0; i < keyword.length(); i++) {
      if ((sql.charAt(start + i) | ' ') != keyword.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  boolean is(char symbol) {
    return token == Token.SYMBOL
        ? sql.charAt(start) == symbol
        : token == Token.BREAKPOINT && symbol == ';';
  }

  void skipLine() {
    skipPast('\n');
  }

  String text() {
    return sql.substring(start, end);
  }

  /** The token without its quotes, and with ASCII letters in lower case as SQLite compares them. */
  String name() {
    int quote = token == Token.QUOTED ? 1 : 0;
    StringBuilder name = new StringBuilder();
    for (int i = start + quote; i < end - quote; i++) {
      char c = sql.charAt(i);
      name.append(c >= 'A' && c <= 'Z' ? (char) (c | ' ') : c);
      if (quote == 1 && c == sql.charAt(start) && c != '[') {
        i++;
      }
    }
    return name.toString();
  }

  private void skipBlanks() {
    while (true) {
      char c = at(end);
      if (c == ' ' || (c >= '\t' && c <= '\r') || c == 0xFEFF) {
        end++;
      } else if (c == '-' && at(end + 1) == '-' && !sql.startsWith(BREAKPOINT, end)) {
        skipLine();
      } else if (c == '/' && at(end + 1) == '*') {
        int close = sql.indexOf("*/", end + 2);
        end = close < 0 ? sql.length() : close + 2;
      } else {
        return;
      }
    }
  }

  private void skipPast(char close) {
    int found = sql.indexOf(close, end);
    end = found < 0 ? sql.length() : found + 1;
  }

  private char at(int index) {
    return index < sql.length() ? sql.charAt(index) : 0;
  }

  private static boolean isNamePart(char c) {
    return ((c | ' ') >= 'a' && (c | ' ') <= 'z')
        || (c >= '0' && c <= '9')
        || c == '_'
        || c == '$'
        || c >= 0x80;
  }
}
