package dev.tabbaton.e2e.sqlite;

class KyselyNewestTest extends KyselyTest {
  private static final String PAGE = Orms.NEWEST.page("kysely.js");

  @Override
  String page() {
    return PAGE;
  }
}
