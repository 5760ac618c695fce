package dev.tabbaton.locks;

import dev.tabbaton.locks.Inspection.LockState;
import dev.tabbaton.locks.LockSource.Labelled;
import dev.tabbaton.platform.LockManager.Claim;
import dev.tabbaton.platform.LockManager.Mode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sorts the origin's claims into services and plain locks. A service's locks are named {@code
 * tab-baton:<role>:<kind>:<name>}, where the role is {@code owner}, {@code standby}, {@code files},
 * {@code term:<id>} or {@code client:<id>}, and the name may have colons of its own.
 */
final class Inspector {
  private static final class Roles {
    @Nullable String owner;
    @Nullable String standby;
    final List<String> clients = new ArrayList<>();
  }

  /** By {@code <kind>:<name>}. */
  private final Map<String, Roles> services = new HashMap<>();

  private final Map<String, LockState> locks = new HashMap<>();

  static Inspection read(String thisTab, List<Labelled> claims) {
    Inspector inspector = new Inspector();
    for (Labelled each : claims) {
      if (!inspector.fold(each.claim()) && !each.claim().name().startsWith(PriorityLock.WANTED)) {
        inspector.list(each.claim(), each.label());
      }
    }
    return new Inspection(thisTab, inspector.services(), inspector.locks());
  }

  private void list(Claim claim, @Nullable String label) {
    LockState lock =
        locks.computeIfAbsent(
            claim.name(), name -> new LockState(name, new ArrayList<>(), new ArrayList<>()));
    (claim.held() ? lock.held() : lock.waiting())
        .add(new Inspection.Claim(claim.client(), claim.mode(), label));
  }

  /** Whether the claim was a service's. */
  private boolean fold(Claim claim) {
    String name = claim.name();
    int roleEnd = name.indexOf(':', Locks.RESERVED.length());
    if (!name.startsWith(Locks.RESERVED) || roleEnd < 0) {
      return false;
    }
    String role = name.substring(Locks.RESERVED.length(), roleEnd);
    boolean client = role.equals("client");
    boolean hasId = client || role.equals("term");
    String topic = name.substring((hasId ? name.indexOf(':', roleEnd + 1) : roleEnd) + 1);
    if (!(hasId || role.equals("owner") || role.equals("standby") || role.equals("files"))
        || !(topic.startsWith("db:") || topic.startsWith("service:"))) {
      return false;
    }
    Roles roles = services.computeIfAbsent(topic, key -> new Roles());
    if (!claim.held()) {
      return true;
    }
    if (role.equals("owner")) {
      roles.owner = claim.client();
    } else if (role.equals("standby")) {
      roles.standby = claim.client();
    } else if (client
        // A shared hold is the owner's worker, learning that this client has gone.
        && claim.mode() == Mode.EXCLUSIVE
        && !roles.clients.contains(claim.client())) {
      roles.clients.add(claim.client());
    }
    return true;
  }

  private List<Inspection.Service> services() {
    List<Inspection.Service> list = new ArrayList<>();
    for (Map.Entry<String, Roles> entry : services.entrySet()) {
      Roles roles = entry.getValue();
      // A new owner holds both locks for a moment.
      String standby =
          roles.standby == null || roles.standby.equals(roles.owner) ? null : roles.standby;
      roles.clients.removeIf(tab -> tab.equals(roles.owner) || tab.equals(standby));
      roles.clients.sort(String::compareTo);
      String topic = entry.getKey();
      int colon = topic.indexOf(':');
      list.add(
          new Inspection.Service(
              topic.substring(colon + 1),
              topic.substring(0, colon),
              roles.owner,
              standby,
              roles.clients));
    }
    list.sort((a, b) -> (a.name() + "\0" + a.kind()).compareTo(b.name() + "\0" + b.kind()));
    return list;
  }

  private List<LockState> locks() {
    List<LockState> list = new ArrayList<>(locks.values());
    list.sort((a, b) -> a.name().compareTo(b.name()));
    return list;
  }
}
