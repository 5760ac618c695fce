package dev.tabbaton.calls;

import dev.tabbaton.async.Promise;
import dev.tabbaton.election.Topic;
import java.util.List;

/** What a worker can own. */
public interface Resource {
  Topic topic(String name);

  /** The files to open, all or none, in the topic's folder. */
  List<String> files();

  /** The worker is the standby, and has time to make its takeover quicker. */
  default void rehearse() {}

  /** Called once, with the files open. If it fails, every waiting tab gets its error. */
  Promise<Handler> open(Term term);
}
