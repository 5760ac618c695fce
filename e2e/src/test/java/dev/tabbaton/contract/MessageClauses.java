package dev.tabbaton.contract;

import static dev.tabbaton.contract.Clause.page;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.Channels;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.Values;
import java.util.List;

final class MessageClauses {
  private MessageClauses() {}

  static List<Clause> all() {
    return List.of(
        page(
            "a pipe delivers in order and later, even what was posted before a close",
            "posted, 1, 2, 3",
            rig -> {
              Channels.Pipe pipe = rig.platform.channels().pipe();
              Promise<Void> heard = rig.hear(pipe.far(), 3);
              rig.post(pipe.near(), 1, 2, 3);
              pipe.near().close();
              rig.post(pipe.near(), 4);
              rig.log("posted");
              return heard.then(done -> rig.sleep(30));
            }),
        page(
            "a closed end hears nothing more",
            "1",
            rig -> {
              Channels.Pipe pipe = rig.platform.channels().pipe();
              rig.post(pipe.near(), 1, 2, 3);
              return rig.hear(pipe.far(), 1).always(pipe.far()::close).then(done -> rig.sleep(30));
            }),
        page(
            "a message is a deep copy of the value as it was posted",
            "{text:é文😀 list:[1 true null] big:-9007199254740993n bytes:<ab>}",
            rig -> {
              Channels.Pipe pipe = rig.platform.channels().pipe();
              byte[] bytes = rig.values.encode("ab");
              Values.ListValue list = rig.values.list().add(1).add(rig.values.bool(true));
              Values.ObjectValue object = rig.values.object().put("text", "é文😀");
              object.put("list", list.add(rig.values.nothing()));
              object.put("big", rig.values.bigint(-9007199254740993L));
              pipe.near().post(object.put("bytes", rig.values.bytes(bytes)));
              bytes[0] = 'X';
              list.add("late");
              return rig.hear(pipe.far(), 1);
            }),
        page(
            "a transferred port brings the messages that waited for it",
            "early, late",
            rig -> {
              Channels.Pipe carrier = rig.platform.channels().pipe();
              Channels.Pipe carried = rig.platform.channels().pipe();
              Promise<Void> heard = new Promise<>();
              carrier.far().listen((message, port) -> rig.hear(port, 2).forwardTo(heard));
              rig.post(carried.near(), "early");
              carrier.near().post(rig.values.nothing(), carried.far());
              rig.post(carried.near(), "late");
              return heard;
            }),
        page(
            "a broadcast reaches other channels of its name in order, and not its sender",
            "1, 2, 3",
            rig -> {
              Channels channels = rig.platform.channels();
              Port sender = channels.broadcast(rig.name);
              Port closed = channels.broadcast(rig.name);
              rig.hear(sender, 1);
              rig.hear(closed, 1);
              rig.hear(channels.broadcast(rig.name + "x"), 1);
              Promise<Void> heard = rig.hear(channels.broadcast(rig.name), 3);
              rig.post(sender, 1, 2, 3);
              closed.close();
              return heard.then(done -> rig.sleep(30));
            }),
        page(
            "posting on a closed broadcast channel does nothing",
            "ok",
            rig -> {
              Port sender = rig.platform.channels().broadcast(rig.name);
              rig.hear(rig.platform.channels().broadcast(rig.name), 1);
              sender.close();
              return rig.outcome(() -> rig.post(sender, 1)).then(done -> rig.sleep(30));
            }),
        page(
            "two who ask for one key get the ends of one pipe",
            "hello",
            rig -> {
              Promise<Void> heard = new Promise<>();
              rig.platform.channels().meet(rig.name + "x", port -> rig.log("wrong key"));
              rig.platform.channels().meet(rig.name, port -> rig.post(port, "hello"));
              rig.platform.channels().meet(rig.name, port -> rig.hear(port, 1).forwardTo(heard));
              return heard;
            }),
        page(
            "text is UTF-8, with a byte-order mark kept and bad bytes replaced",
            "9, true, a\ufffdb",
            rig -> {
              rig.log(rig.values.encode("é文😀").length);
              rig.log(rig.text(rig.values.encode("\ufeffa")).equals("\ufeffa"));
              return Promise.resolved(rig.log(rig.text(new byte[] {'a', (byte) 0xff, 'b'})));
            }));
  }
}
