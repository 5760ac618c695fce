package dev.tabbaton.emulator.junit;

import dev.tabbaton.emulator.model.Profile;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a test once for each seed, each time with a fresh {@code Origin} as its parameter. The seeds
 * share the test's instance, so keep state in local variables.
 *
 * <p>{@code -Dsimulate.seed=S} runs that seed alone, and {@code -Dsimulate.seeds=N} runs N seeds.
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Test
@ExtendWith(SimulateExtension.class)
public @interface Simulate {
  int seeds() default 200;

  long from() default 0;

  /** Seeds take turns among these. */
  Profile[] profiles() default {Profile.CHROMIUM, Profile.FIREFOX};
}
