package dev.tabbaton.emulator.internal;

import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.emulator.model.World;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One origin's IndexedDB, under both the Java records port and the JavaScript globals. */
public final class IndexedDb {
  private final World world;
  private final Map<String, IdbDatabase> databases = new TreeMap<>();

  public IndexedDb(World world) {
    this.world = world;
    world.onStorageCleared(() -> databases.values().forEach(IdbDatabase::clear));
    world.onPowerLoss(() -> databases.values().forEach(IdbDatabase::losePower));
  }

  /** It has version zero until it is first opened. */
  public IdbDatabase named(String name) {
    return databases.computeIfAbsent(name, key -> new IdbDatabase(world, key));
  }

  public List<IdbDatabase> existing() {
    return databases.values().stream().filter(each -> each.version > 0).toList();
  }

  /** When {@code context} dies, its transactions abort and its connections close. */
  public void watch(Context context) {
    context.onDeath(() -> databases.values().forEach(database -> database.drop(context)));
  }
}
