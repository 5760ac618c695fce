package dev.tabbaton.e2e.sqlite;

import static dev.tabbaton.e2e.Backend.FIREFOX;

import dev.tabbaton.e2e.OnlyWhenNamed;

@OnlyWhenNamed(FIREFOX)
class KyselyNewestTest extends KyselyTest {
  private static final String PAGE = Orms.NEWEST.page("kysely.js");

  @Override
  String page() {
    return PAGE;
  }
}
