package dev.tabbaton.async;

/** Undoes a registration: a listener or a timer. Cancelling twice is harmless. */
@FunctionalInterface
public interface Subscription {
  Subscription NONE = () -> {};

  void cancel();
}
