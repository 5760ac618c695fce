package dev.tabbaton.jdk;

import static dev.tabbaton.jdk.Probes.all;
import static dev.tabbaton.jdk.Walk.Trait.FIXED_SIZE;
import static dev.tabbaton.jdk.Walk.Trait.ORDERED;
import static dev.tabbaton.jdk.Walk.Trait.TAKES_NULL;

import dev.tabbaton.jdk.Walk.Steps;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Each map takes every step of its interface, and each of its views those of a collection. */
final class MapProbes {
  private MapProbes() {}

  static void addTo(Probes p) {
    Walk.add(
        p,
        "HashMap",
        d -> d.flag() ? new HashMap<>() : new HashMap<>(some(d)),
        MapProbes::grow,
        steps(),
        TAKES_NULL);
    Walk.add(
        p,
        "LinkedHashMap",
        d -> d.flag() ? new LinkedHashMap<>() : new LinkedHashMap<>(some(d)),
        MapProbes::grow,
        steps(),
        ORDERED,
        TAKES_NULL);
    Walk.add(
        p,
        "LinkedHashMap in order of access",
        d -> new LinkedHashMap<>(d.between(1, 64), 0.75f, true),
        MapProbes::grow,
        steps(),
        ORDERED,
        TAKES_NULL);
    Walk.add(p, "Map.of()", d -> Map.of(), MapProbes::grow, steps(), FIXED_SIZE);
  }

  private static Steps<Map<Object, Object>> steps() {
    Steps<Map<Object, Object>> s = new Steps<>();
    s.perform("clear()", (m, w) -> m.clear());
    s.change(
        "computeIfAbsent(Object, Function)",
        (m, w) -> m.computeIfAbsent(w.item(), giving(w.item())));
    s.read("containsKey(Object)", (m, w) -> m.containsKey(w.item()));
    s.read("equals(Object)", MapProbes::compare);
    s.read("forEach(BiConsumer)", (m, w) -> visit(m));
    s.read("get(Object)", (m, w) -> m.get(w.item()));
    s.read("getOrDefault(Object, Object)", (m, w) -> m.getOrDefault(w.item(), "default"));
    s.read("isEmpty()", (m, w) -> m.isEmpty());
    s.change(
        "merge(Object, Object, BiFunction)",
        (m, w) -> m.merge(w.item(), "new", (old, given) -> old instanceof Long ? null : old + "+"));
    s.change("put(Object, Object)", (m, w) -> m.put(w.item(), w.item()));
    s.perform("putAll(Map)", (m, w) -> m.putAll(some(w.dice)));
    s.change("putIfAbsent(Object, Object)", (m, w) -> m.putIfAbsent(w.item(), w.item()));
    s.change("remove(Object)", (m, w) -> m.remove(w.item()));
    s.read("size()", (m, w) -> m.size());
    s.read("its entries", (m, w) -> entries(m));
    s.read("as the source of a map", (m, w) -> new LinkedHashMap<>(m));
    s.through("keySet()", (m, w) -> m.keySet(), CollectionProbes.collectionSteps());
    s.through("entrySet()", (m, w) -> untyped(m.entrySet()), CollectionProbes.collectionSteps());
    s.through("values()", (m, w) -> m.values(), CollectionProbes.collectionSteps());
    return s;
  }

  private static void grow(Map<Object, Object> map, Walk w) {
    map.put(w.item(), w.item());
  }

  private static Map<Object, Object> some(Dice d) {
    Map<Object, Object> map = new LinkedHashMap<>();
    for (Object key : Items.some(d)) {
      map.put(key, Items.any(d, false));
    }
    return map;
  }

  private static Function<Object, Object> giving(Object value) {
    return key -> value;
  }

  @SuppressWarnings("EqualsNull")
  private static Object compare(Map<Object, Object> map, Walk w) {
    Map<Object, Object> other = new HashMap<>(map);
    boolean before = map.equals(other);
    other.put(w.item(), w.item());
    return all(before, map.equals(other), map.equals(Map.of()), map.equals(null));
  }

  private static Object visit(Map<Object, Object> map) {
    List<Object> seen = new ArrayList<>();
    map.forEach((key, value) -> seen.add(all(key, value)));
    return seen;
  }

  private static Object entries(Map<Object, Object> map) {
    List<Object> seen = new ArrayList<>();
    for (Map.Entry<Object, Object> entry : map.entrySet()) {
      seen.add(all(entry.getKey(), entry.getValue()));
    }
    return seen;
  }

  @SuppressWarnings("unchecked")
  private static Collection<Object> untyped(Collection<?> entries) {
    return (Collection<Object>) entries;
  }
}
