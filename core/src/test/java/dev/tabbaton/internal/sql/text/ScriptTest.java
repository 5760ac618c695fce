package dev.tabbaton.internal.sql.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.internal.sql.text.Statement.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ScriptTest {
  /** What may stand between two words, with all that could be taken for syntax. */
  private static final List<String> GAPS =
      List.of(" ", "\n", "\t\r\n", " /* ; ' END */ ", "/**/", " -- ; \" ?\n", " \uFEFF ");

  private static final List<String> LITERALS =
      List.of(
          "1",
          "';'",
          "'it''s; --'",
          "\"a;\"\"b\"",
          "`;``/*`",
          "[;'?]",
          "x'3b'",
          "'\n:a'",
          "é😀",
          "''");

  /** A space is any gap, and # any literal. */
  private static final List<Map.Entry<String, Kind>> SHAPES =
      List.of(
          Map.entry("select # , #", Kind.READ),
          Map.entry("values ( # )", Kind.READ),
          Map.entry("with a ( b ) as ( select # ) , c as ( values ( # ) ) select #", Kind.READ),
          Map.entry("with replace as ( select # ) select #", Kind.READ),
          Map.entry("with recursive a as ( select # ) delete from t", Kind.WRITE),
          Map.entry("explain query plan update t set v = #", Kind.READ),
          Map.entry("insert into t values ( # ) returning #", Kind.WRITE),
          Map.entry("replace into t select #", Kind.WRITE),
          Map.entry("create table temp ( # )", Kind.SCHEMA),
          Map.entry(
              "create trigger g after insert on t begin select case when # then # end ;"
                  + " delete from t ; end",
              Kind.SCHEMA),
          Map.entry("pragma main . table_info ( t )", Kind.READ),
          Map.entry("pragma user_version = 3", Kind.SCHEMA),
          Map.entry("pragma foreign_keys = off", Kind.SETTING),
          Map.entry("vacuum", Kind.MAINTENANCE),
          Map.entry("begin immediate", Kind.BEGIN),
          Map.entry("end transaction", Kind.COMMIT),
          Map.entry("rollback", Kind.ROLLBACK),
          Map.entry("rollback transaction to s", Kind.SAVEPOINT));

  private static <T> T any(SplittableRandom random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static String spell(SplittableRandom random, String shape) {
    StringBuilder sql = new StringBuilder();
    for (int i = 0; i < shape.length(); i++) {
      char c = shape.charAt(i);
      switch (c) {
        case ' ' -> sql.append(any(random, GAPS));
        case '#' -> sql.append(any(random, LITERALS));
        default -> sql.append(random.nextBoolean() ? Character.toUpperCase(c) : c);
      }
    }
    return sql.toString();
  }

  @Test
  void aScriptSplitsIntoTheStatementsThatItWasMadeOfAndEachKeepsItsKind() {
    for (int seed = 0; seed < 2_000; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      List<Map.Entry<String, Kind>> made = new ArrayList<>();
      StringBuilder script = new StringBuilder();
      for (int n = random.nextInt(6); n > 0; n--) {
        Map.Entry<String, Kind> shape = any(random, SHAPES);
        String sql = spell(random, shape.getKey());
        made.add(Map.entry(sql, shape.getValue()));
        script.append(spell(random, any(random, List.of("", " ", "; ")))).append(sql);
        script.append(spell(random, n == 1 && random.nextBoolean() ? " " : " ;"));
      }

      List<Statement> found = Script.parse(script.toString());

      assertThat(found.stream().map(each -> Map.entry(each.sql(), each.kind())))
          .as("seed %d", seed)
          .containsExactlyElementsOf(made);
      assertThat(found).allMatch(each -> each.parameters().isEmpty());
    }
  }

  @Test
  void whatWouldLeakBetweenTabsIsRefusedHoweverItIsSpelled() {
    SplittableRandom random = new SplittableRandom(1);
    for (String shape :
        List.of(
            "attach # as a",
            "explain pragma query_only = 1",
            "pragma 'schema_version' ( 5 )",
            "pragma main . key = #",
            ". read dump",
            "vacuum main into #")) {
      for (int i = 0; i < 50; i++) {
        String sql = spell(random, "select # ; " + shape);
        assertThatThrownBy(() -> Script.parse(sql), "%s", sql).isInstanceOf(BatonException.class);
      }
    }
  }

  @Test
  void aTemporaryObjectIsKnownHoweverItIsSpelled() {
    SplittableRandom random = new SplittableRandom(1);
    Map.of(
            "create temporary view v as select #", true,
            "create table if not exists \"temp\" . t ( a )", true,
            "create unique index [temp] . i on t ( a )", true,
            "create virtual table temp . t using fts5 ( a )", true,
            "create table temp ( a )", false,
            "create table main . temp ( a )", false)
        .forEach(
            (shape, temporary) -> {
              for (int i = 0; i < 50; i++) {
                String sql = spell(random, shape);
                assertThat(Script.parseOne(sql).createsTemporary()).as(sql).isEqualTo(temporary);
              }
            });
  }

  @Test
  void aPragmaThatIsPassedOverIsOnlyAskedForAndItsNameStaysAName() {
    assertThat(Script.parseOne("PRAGMA main.Synchronous = OFF").sql())
        .isEqualTo("PRAGMA \"synchronous\"");
    assertThat(Script.parseOne("PRAGMA 'synchronous\" = \"0' = 1").sql())
        .isEqualTo("PRAGMA \"synchronous\"\" = \"\"0\"");
  }

  @Test
  void parametersAreNumberedAsSqliteNumbersThem() {
    assertThat(Script.parseOne("SELECT :a, ?, :a, @b, ?6, $名, ?, ?2, ':no'").parameters())
        .containsExactly("a", null, "b", null, null, null, "名", null);
  }

  @Test
  void anyTextIsSplitIntoItsOwnPartsOrRefused() {
    List<String> pieces =
        List.of(
            "'",
            "\"",
            "`",
            "[",
            "]",
            "(",
            ")",
            ";",
            "--",
            "/*",
            "*/",
            "\n",
            " ",
            "?",
            ":",
            "$",
            ".",
            "=",
            "\0",
            "9999999999",
            "with ",
            "create ",
            "trigger ",
            "end",
            "pragma ",
            "explain ",
            "temp");
    for (int seed = 0; seed < 20_000; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      StringBuilder text = new StringBuilder();
      random.ints(random.nextInt(10), 0, pieces.size()).forEach(i -> text.append(pieces.get(i)));
      try {
        int at = 0;
        for (Statement statement : Script.parse(text.toString())) {
          if (statement.isPassedOver()) {
            continue;
          }
          at = text.indexOf(statement.sql(), at);
          assertThat(at).as("seed %d", seed).isNotNegative();
          assertThat(statement.sql()).isNotEmpty();
          at += statement.sql().length();
        }
      } catch (BatonException refused) {
        assertThat(refused.code()).isEqualTo(Code.MISUSE);
      }
    }
  }
}
