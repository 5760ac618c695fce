package dev.tabbaton.upload;

import dev.tabbaton.internal.coordination.Hints;
import dev.tabbaton.locks.Locks;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What tabs tell each other besides "look": a sender's progress, and the files themselves. A file
 * crosses as a reference that outlives its tab, so any open tab can take over without a copy.
 */
final class Peers {
  private final Jobs jobs;
  private final Values values;
  private final Hints hints;

  Peers(Jobs jobs, String scope) {
    this.jobs = jobs;
    values = jobs.platform.values();
    hints = new Hints(jobs.platform, Locks.RESERVED + "upload1:" + scope, this::hear, jobs::look);
  }

  void start() {
    hints.start();
    jobs.closed.onAbort(reason -> hints.close());
  }

  void nudge() {
    hints.nudge();
  }

  void tellProgress(Job job) {
    hints.post(message("progress", job).put("sent", (double) job.sent));
  }

  void askFor(List<Job> found) {
    for (Job job : found) {
      if (!job.entry.hasEnded()) {
        hints.post(message("want", job));
      }
    }
  }

  /** Sent unasked when a file is picked, since this tab may be gone before the others can ask. */
  void offer(Job job) {
    if (job.bytes != null && job.stored) {
      hints.post(
          message("have", job)
              .put("entry", job.entry.write(values))
              .put("bytes", values.blob(job.bytes)));
    }
  }

  private Values.ObjectValue message(String kind, Job job) {
    return values.object().put("kind", kind).put("id", job.id);
  }

  private void hear(Value message) {
    String kind = message.get("kind").asString();
    Job job = jobs.byId.get(message.get("id").asString());
    if (kind.equals("have")) {
      receive(Entry.read(message.get("entry")), message.get("bytes").asBlob());
    } else if (job == null) {
      return;
    } else if (kind.equals("want")) {
      offer(job);
      if (job.sending) {
        tellProgress(job);
      }
    } else if (!job.sending && job.entry.status == Entry.Status.ACTIVE) {
      job.sent = (long) message.get("sent").asNumber();
      // With no turn, this tab has not queued for the lock, for want of a free slot.
      job.elsewhere |= job.turn == null;
      jobs.reconcile();
    }
  }

  private void receive(@Nullable Entry offered, Blob bytes) {
    if (offered == null) {
      return;
    }
    jobs.store
        .read(offered)
        .listen(
            entry -> {
              if (entry != null && !entry.hasEnded()) {
                Job job = jobs.adopt(entry);
                job.bytes = job.bytes == null ? bytes : job.bytes;
                jobs.reconcile();
              }
            },
            error -> {});
  }
}
