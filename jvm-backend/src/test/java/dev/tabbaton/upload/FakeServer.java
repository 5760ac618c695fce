package dev.tabbaton.upload;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.Platform;
import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** An upload server in virtual time. It notes any two streams into one object. */
final class FakeServer {
  static final int CHUNK = 1_000;

  record Call(String method, String name, String url, long length, double at) {}

  final Map<String, ByteArrayOutputStream> objects = new LinkedHashMap<>();
  final List<String> abandoned = new ArrayList<>();

  /** Statuses for the next offset requests. 0 is a dead network, and -1 is no answer at all. */
  final ArrayDeque<Integer> refusals = new ArrayDeque<>();

  /** Statuses with which the finish hook refuses its next calls. */
  final ArrayDeque<Integer> verdicts = new ArrayDeque<>();

  final List<String> accepted = new ArrayList<>();
  final List<Double> judgedAt = new ArrayList<>();

  /** Whether the hook can be called again for a complete upload. */
  boolean judgesAgain = true;

  /** How long the hook's answer takes after it has decided. */
  double verdictTime;

  /** Gives the error that a call meets before it reaches the server, or null. */
  Function<Call, RuntimeException> gate = call -> null;

  /** Each call to create, for an offset or to send. */
  final List<Call> calls = new ArrayList<>();

  boolean anyChunkSize;

  /** Whether chunks are answered with a success and not stored. */
  boolean dropsChunks;

  double chunkTime = 100;
  long bytesOffered;
  int overlaps;
  int created;

  private final Map<String, BooleanSupplier> streams = new HashMap<>();

  List<byte[]> contents() {
    return objects.values().stream().map(ByteArrayOutputStream::toByteArray).toList();
  }

  List<Call> calls(String method) {
    return calls.stream().filter(call -> call.method().equals(method)).toList();
  }

  long stored() {
    return objects.values().stream().mapToLong(ByteArrayOutputStream::size).sum();
  }

  Transport from(Origin origin, Platform page) {
    return new Transport() {
      @Override
      public boolean takesAnyChunkSize() {
        return anyChunkSize;
      }

      private void pass(String method, Target target, String url, long length) {
        Call call = new Call(method, target.name(), url, length, origin.now());
        calls.add(call);
        RuntimeException error = gate.apply(call);
        if (error != null) {
          throw error;
        }
      }

      @Override
      public Promise<String> create(Target target) {
        pass("POST", target, "", 0);
        String url = "/files/" + created++;
        objects.put(url, new ByteArrayOutputStream());
        return later(10, target, () -> url);
      }

      @Override
      public Promise<Long> offset(Target target, String url) {
        pass("HEAD", target, url, 0);
        Integer status = refusals.poll();
        if (status != null && status < 0) {
          return new Promise<>();
        }
        return later(
            10,
            target,
            () -> {
              if (status != null) {
                throw status == 0 ? new IllegalStateException("No network.") : refusal(status);
              }
              return (long) object(url).size();
            });
      }

      @Override
      public Promise<Long> send(
          Target target, String url, Blob file, long offset, LongConsumer progress) {
        Context context = Origin.contextOf(page);
        overlaps += streams.getOrDefault(url, () -> false).getAsBoolean() ? 1 : 0;
        Blob chunk = file.slice(offset, offset + target.chunkSize());
        pass("PATCH", target, url, chunk.size());
        if (dropsChunks) {
          return later(1, target, () -> offset);
        }
        bytesOffered += chunk.size();
        progress.accept(offset + chunk.size() / 2);
        Promise<Long> sent =
            chunk
                .read()
                .then(
                    bytes ->
                        later(
                            chunkTime,
                            target,
                            () -> {
                              if (object(url).size() != offset) {
                                throw refusal(409);
                              }
                              object(url).writeBytes(bytes);
                              return offset + bytes.length;
                            }))
                .then(
                    at ->
                        at == target.size()
                            ? judge(target, url).map(yes -> at)
                            : Promise.resolved(at));
        streams.put(
            url,
            () ->
                !sent.isSettled()
                    && !target.signal().isAborted()
                    && context.isAlive()
                    && origin.tabOf(page).isActive());
        return sent;
      }

      @Override
      public Promise<Boolean> confirm(Target target, String url) {
        return later(10, target, () -> judgesAgain)
            .then(can -> can ? judge(target, url) : Promise.resolved(false));
      }

      private Promise<Boolean> judge(Target target, String url) {
        Integer status = verdicts.poll();
        judgedAt.add(origin.now());
        if (status == null) {
          accepted.add(url);
        }
        return later(verdictTime, target, () -> status)
            .then(no -> no == null ? Promise.resolved(true) : Promise.rejected(refusal(no)));
      }

      @Override
      public Promise<Void> abandon(Target target, String url) {
        return later(10, target, () -> objects.remove(url) != null && abandoned.add(url)).toVoid();
      }

      private <T> Promise<T> later(double delay, Target target, Supplier<T> answer) {
        Promise<Void> arrived = new Promise<>();
        Subscription timer = page.clock().after(delay, () -> arrived.resolve(null));
        target.signal().onAbort(reason -> timer.cancel());
        return arrived.map(now -> answer.get());
      }
    };
  }

  private ByteArrayOutputStream object(String url) {
    if (!objects.containsKey(url)) {
      throw refusal(404);
    }
    return objects.get(url);
  }

  static Transport.Refusal refusal(int status) {
    return new Transport.Refusal(status, new IllegalStateException("Status " + status));
  }
}
