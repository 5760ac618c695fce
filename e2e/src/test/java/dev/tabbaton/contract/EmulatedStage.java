package dev.tabbaton.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.EmulatedTab;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.model.Profile;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.testing.Tab;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The suite on the emulator's ports. */
final class EmulatedStage implements Stage {
  private final Origin origin;
  private final Map<Platform, Puppet> puppets = new HashMap<>();

  EmulatedStage(Origin origin) {
    this.origin = origin;
  }

  @Override
  public Profile profile() {
    return origin.world().profile();
  }

  @Override
  public Tab open() {
    return new Verbs(origin.open(page -> puppets.put(page, new Puppet(page, workers(page)))));
  }

  @Override
  public Tab openInsecure() {
    origin.world().removeWebLocks();
    return open();
  }

  @Override
  public Unseen prerender(Tab other) {
    EmulatedTab tab = origin.prerender(page -> puppets.put(page, new Puppet(page, workers(page))));
    return new Unseen() {
      @Override
      public String call(String command) {
        return EmulatedStage.this.call(new Verbs(tab), command);
      }

      @Override
      public void activate() {
        tab.activate();
      }

      @Override
      public void close() {
        tab.close();
      }
    };
  }

  @Override
  public String call(Tab tab, String command, String argument) {
    Promise<String> answer = new Promise<>();
    ((Verbs) tab).tab.run(page -> puppets.get(page).call(command, argument).forwardTo(answer));
    return origin.await(answer);
  }

  @Override
  public void waitUntil(String what, BooleanSupplier condition) {
    for (int tries = 0; !condition.getAsBoolean(); tries++) {
      assertThat(tries).as(what).isLessThan(1000);
      origin.runFor(10);
    }
  }

  @Override
  public void clearStorage() {
    origin.world().clearStorage();
  }

  private static Rig.Workers workers(Platform page) {
    Consumer<Platform> throwing =
        worker -> {
          throw new IllegalStateException("broken at start");
        };
    return new Rig.Workers(
        Origin.worker(page, Roles::serve),
        Origin.missingWorker(page),
        Origin.worker(page, throwing));
  }

  private record Verbs(EmulatedTab tab) implements Tab {
    @Override
    public Object eval(String expression) {
      throw new UnsupportedOperationException("This tab runs Java.");
    }

    @Override
    public void click(String selector) {
      eval(selector);
    }

    @Override
    public void type(String selector, String text) {
      eval(selector);
    }

    @Override
    public Tab duplicate() {
      return new Verbs(tab.duplicate());
    }

    @Override
    public void close() {
      tab.close();
    }

    @Override
    public void crash() {
      tab.crash();
    }

    @Override
    public void reload() {
      tab.reload();
    }

    @Override
    public void hide() {
      tab.hide();
    }

    @Override
    public void show() {
      tab.show();
    }

    @Override
    public void freeze() {
      tab.freeze();
    }

    @Override
    public void suspend() {
      tab.suspend();
    }

    @Override
    public void resume() {
      tab.resume();
    }

    @Override
    public void navigateAway() {
      tab.navigateAway();
    }

    @Override
    public void back() {
      tab.back();
    }

    @Override
    public List<String> console() {
      throw new UnsupportedOperationException("This tab runs Java.");
    }
  }
}
