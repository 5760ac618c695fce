package dev.tabbaton.emulator.internal;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Lets native code or a script stop halfway, by giving it a thread. That and its caller never run
 * at once.
 */
public final class Coroutine {
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "Tab Baton coroutine");
            thread.setDaemon(true);
            return thread;
          });

  private final Runnable body;
  private final Semaphore itsTurn = new Semaphore(0);
  private final Semaphore callersTurn = new Semaphore(0);
  private boolean started;
  private boolean running;
  private boolean done;
  private @Nullable Throwable thrown;

  public Coroutine(Runnable body) {
    this.body = body;
  }

  /**
   * Runs it until it ends or calls {@link #pause}. Gives whether it has ended, or throws what it
   * threw.
   */
  public boolean resume() {
    running = true;
    if (started) {
      itsTurn.release();
    } else {
      started = true;
      THREADS.execute(this::run);
    }
    callersTurn.acquireUninterruptibly();
    running = false;
    if (thrown instanceof Error error) {
      throw error;
    } else if (thrown != null) {
      throw (RuntimeException) thrown;
    }
    return done;
  }

  public boolean isRunning() {
    return running;
  }

  public void pause() {
    callersTurn.release();
    itsTurn.acquireUninterruptibly();
  }

  private void run() {
    try {
      body.run();
    } catch (RuntimeException | Error e) {
      thrown = e;
    }
    done = true;
    callersTurn.release();
  }
}
