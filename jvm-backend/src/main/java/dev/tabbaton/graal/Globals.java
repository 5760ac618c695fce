package dev.tabbaton.graal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.graalvm.polyglot.Source;
import org.graalvm.polyglot.Value;
import org.graalvm.polyglot.proxy.ProxyExecutable;
import org.graalvm.polyglot.proxy.ProxyObject;
import org.jspecify.annotations.Nullable;

/** Loads the files that make up a context's globals, each when it is first required. */
final class Globals {
  private static final String STREAMS =
      "/META-INF/resources/_static/web-streams-polyfill/3.3.3/dist/ponyfill.es2018.js";

  private static final Map<String, BiConsumer<Api, Realm>> APIS =
      Map.ofEntries(
          Map.entry("java:blob", BlobApi::bind),
          Map.entry("java:clone", Clone::bind),
          Map.entry("java:fetch", FetchApi::bind),
          Map.entry("java:files", FileApi::bind),
          Map.entry("java:idb", IdbApi::bind),
          Map.entry("java:locks", LockApi::bind),
          Map.entry("java:messages", MessageApi::bind),
          Map.entry("java:open-file", OpenFileApi::bind),
          Map.entry("java:realm", RealmApi::bind),
          Map.entry("java:storage", StorageApi::bind),
          Map.entry("java:text", TextApi::bind),
          Map.entry("java:url", UrlApi::bind),
          Map.entry("java:workers", WorkerApi::bind));

  /** The engine keeps a source's parsed form for as long as something keeps the source. */
  private static final Map<String, Source> SOURCES = new ConcurrentHashMap<>();

  /** What nearly every context needs. None of these calls Java while it loads. */
  private static final List<String> COMMON =
      List.of(
          "determinism.cjs",
          "proxies.cjs",
          "globals.cjs",
          "event-types.cjs",
          "abort.cjs",
          "evaluate.cjs",
          "locks.cjs",
          "performance.cjs",
          "timers.cjs",
          "idb/factory.cjs");

  private final org.graalvm.polyglot.Context script;
  private final Map<String, Value> loaded = new HashMap<>();
  private final List<Consumer<Realm>> unbound = new ArrayList<>();
  private @Nullable Realm realm;

  Globals(org.graalvm.polyglot.Context script) {
    this.script = script;
    COMMON.forEach(this::require);
  }

  /** Until this, the {@code java:} files are empty. */
  void bindTo(Realm realm) {
    this.realm = realm;
    unbound.forEach(binding -> binding.accept(realm));
  }

  Value require(String name) {
    Value exports = loaded.get(name);
    if (exports == null) {
      exports = load(name);
      loaded.put(name, exports);
    }
    return exports;
  }

  private Value load(String name) {
    BiConsumer<Api, Realm> binder = APIS.get(name);
    if (binder != null) {
      Map<String, Object> members = new HashMap<>();
      Consumer<Realm> binding = to -> binder.accept(new Api(to, members), to);
      if (realm == null) {
        unbound.add(binding);
      } else {
        binding.accept(realm);
      }
      return script.asValue(ProxyObject.fromMap(members));
    }
    ProxyExecutable require = args -> require(resolve(name, args[0].asString()));
    return script.eval(SOURCES.computeIfAbsent(name, Globals::read)).execute(require);
  }

  private static String resolve(String from, String name) {
    if (name.startsWith("./")) {
      return from.substring(0, from.indexOf('/') + 1) + name.substring(2);
    }
    return name.startsWith("../") ? name.substring(3) : name;
  }

  private static Source read(String name) {
    try (InputStream in =
        Globals.class.getResourceAsStream(name.equals("web-streams-polyfill") ? STREAMS : name)) {
      String code =
          "(require => { 'use strict'; const module = { exports: {} }, { exports } = module; "
              + new String(requireNonNull(in, name).readAllBytes(), UTF_8)
              + "\nreturn module.exports; })";
      // An internal source stays out of scripts' stack traces, as a browser's own code does.
      return Source.newBuilder("js", code, name).internal(true).build();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
