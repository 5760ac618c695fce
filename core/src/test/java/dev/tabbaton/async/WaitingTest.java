package dev.tabbaton.async;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class WaitingTest {
  private final List<Object> heard = new ArrayList<>();
  private final Promise<String> first = new Promise<>();
  private final Promise<String> second = new Promise<>();

  @Test
  void allGivesTheValuesInThePromisesOrder() {
    Promise.all(List.of(first, second, Promise.resolved("c"))).listen(heard::add, heard::add);

    second.resolve(null);
    assertThat(heard).isEmpty();
    first.resolve("a");
    Promise.all(List.of()).listen(heard::add, heard::add);

    assertThat(heard).containsExactly(Arrays.asList("a", null, "c"), List.of());
  }

  @Test
  void allFailsWithTheFirstErrorAtOnce() {
    RuntimeException error = new RuntimeException();
    Promise.all(List.of(first, second)).listen(heard::add, heard::add);

    second.reject(error);

    assertThat(heard).containsExactly(error);
  }

  @Test
  void aDurationOfAnyLengthIsADeadline() {
    assertThat(Wait.upTo(Duration.ofNanos(1_000_500_000)).timeout()).isEqualTo(1000.5);
    assertThat(Wait.upTo(ChronoUnit.FOREVER.getDuration()).timeout()).isGreaterThan(1e21);
  }
}
