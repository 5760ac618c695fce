package dev.tabbaton.simulation;

import static dev.tabbaton.simulation.Referee.require;

import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.Fault;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.locks.Locks;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import dev.tabbaton.upload.Upload;
import dev.tabbaton.upload.UploadFile;
import dev.tabbaton.upload.UploadOptions;
import dev.tabbaton.upload.Uploads;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Files added, paused, resumed and cancelled from any tab. In the end all that remain are done. */
final class UploadWorkload extends Workload<UploadWorkload.Tab> {
  private static final int CHUNK = 16;

  private final UploadServer server;
  private final Map<String, Upload> added = new LinkedHashMap<>();
  private final Set<String> cancelled = new HashSet<>();

  UploadWorkload(Referee referee) {
    super(referee);
    this.server = new UploadServer(referee);
  }

  @Override
  Tab actorFor(Platform page) {
    return new Tab(page);
  }

  @Override
  void check() {
    List<Tab> live = live();
    for (Tab tab : live) {
      referee.eventually(
          tab::finishAll,
          "An upload never finished.",
          () -> Origin.contextOf(tab.page) + " lists " + tab.unfinished());
    }
    // With no room for its record, an upload is known only to its tab and ends with it.
    if (!referee.struck(Fault.CLEARED_STORAGE, Fault.QUOTA, Fault.FULL_DISK)) {
      for (Upload upload : added.values()) {
        referee.eventually(
            () -> live.get(0).finishAll() && isOver(upload),
            "An upload that was accepted is lost.",
            upload::toString);
      }
    }
  }

  private boolean isOver(Upload upload) {
    return cancelled.contains(upload.id()) || server.hasAccepted(upload.id());
  }

  final class Tab implements Actor {
    private final Platform page;
    private final Uploads uploads;

    Tab(Platform page) {
      this.page = page;
      UploadOptions options = UploadOptions.to("/files", server.reachedFrom(page));
      uploads = new Uploads(new Locks(page), "files", options.inChunksOf(CHUNK).atATime(2));
      uploads.subscribe(this::checkList);
    }

    private void checkList() {
      for (Upload upload : uploads.list()) {
        if (upload.state() == Upload.State.DONE) {
          require(
              server.hasAcceptedAt(upload.url()),
              "An upload is shown as done, and the server has not accepted it.",
              upload);
        }
      }
    }

    private List<Upload> unfinished() {
      return uploads.list().stream().filter(upload -> upload.state() != Upload.State.DONE).toList();
    }

    /** Does what a user would for each upload that waits for one. Returns whether all are done. */
    private boolean finishAll() {
      List<Upload> unfinished = unfinished();
      for (Upload upload : unfinished) {
        boolean failed = upload.state() == Upload.State.FAILED;
        require(!failed || server.gaveCauseToFail(upload.id()), "An upload gave up.", upload);
        if (failed || upload.state() == Upload.State.PAUSED) {
          uploads.resume(upload.id());
        } else if (upload.state() == Upload.State.NEEDS_FILE) {
          referee.count("an upload needs its file to be picked again");
          add(upload.name());
        }
      }
      return unfinished.isEmpty();
    }

    @Override
    public void act() {
      List<Upload> open = unfinished();
      int draw = random.nextInt(10);
      if (open.isEmpty() || draw == 0) {
        add("file " + random.nextInt(4));
        return;
      }
      String id = open.get(random.nextInt(open.size())).id();
      if (draw == 1) {
        cancelled.add(id);
        control("cancel " + id, uploads.cancel(id));
      } else if (draw < 6) {
        control("pause " + id, uploads.pause(id));
      } else {
        control("resume " + id, uploads.resume(id));
      }
    }

    @Override
    public Promise<?> probe() {
      server.networkFails = false;
      return add("file 0");
    }

    @Override
    public Promise<Void> close() {
      return uploads.close();
    }

    private Promise<?> add(String name) {
      long size = CHUNK * (2L + Math.floorMod(name.hashCode(), 4)) - 3;
      Value bytes = page.values().bytes(UploadServer.contents(name, 0, size));
      UploadFile file = new UploadFile(name, page.values().join(List.of(bytes)));
      Call call = referee.begin(page, "add " + name, Referee.USUAL);
      Promise<Upload> outcome = uploads.add(file).always(() -> referee.checkDeadline(call));
      // If its tab leaves before the record is stored, an upload stays private to that tab.
      return referee
          .follow(call, outcome, referee::excusesLocal)
          .map(upload -> call.awake ? added.put(upload.id(), upload) : null);
    }

    /** Another tab may have taken the upload off the list just before. */
    private void control(String what, Promise<Void> outcome) {
      Call call = referee.begin(page, what, Referee.USUAL);
      referee.follow(call, outcome, c -> c.code() == Code.MISUSE || referee.excusesLocal(c));
    }
  }
}
