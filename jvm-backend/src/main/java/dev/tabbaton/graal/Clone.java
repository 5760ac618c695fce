package dev.tabbaton.graal;

import dev.tabbaton.emulator.model.Endpoint;
import java.nio.ByteBuffer;
import java.util.List;
import org.graalvm.polyglot.Value;

/** A value after structured serialization. It belongs to no context. */
record Clone(String json, List<Content> attachments, List<Endpoint> ports) {
  static void bind(Api api, Realm realm) {
    api.function(
        "pack",
        args ->
            new Clone(
                args[0].asString(),
                Api.handles(args[1], Content.class),
                Api.handles(args[2], Endpoint.class)));
    api.function("json", args -> of(args[0]).json());
    api.function("ports", args -> of(args[0]).ports());
    api.function("attachment", args -> of(args[0]).attachments().get(args[1].asInt()));
    api.function(
        "bytes", args -> ByteBuffer.wrap(of(args[0]).attachments().get(args[1].asInt()).read()));
  }

  static Clone of(Value handle) {
    return handle.asHostObject();
  }

  /** With its own copy of any file's bytes, as IndexedDB keeps it. */
  Clone forStorage() {
    return new Clone(
        json, attachments.stream().map(each -> Content.of(each.read())).toList(), ports);
  }

  /** What it counts against the quota. */
  long size() {
    return json.length() + attachments.stream().mapToLong(Content::size).sum();
  }

  /** What the trace shows of a message. */
  @Override
  public String toString() {
    return json;
  }
}
