package dev.tabbaton.jdk;

import static dev.tabbaton.jdk.Probes.all;
import static dev.tabbaton.jdk.Walk.Trait.FIXED_SIZE;
import static dev.tabbaton.jdk.Walk.Trait.ORDERED;
import static dev.tabbaton.jdk.Walk.Trait.TAKES_NULL;

import dev.tabbaton.jdk.Walk.Steps;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Each list, set and queue takes every step of its interface. */
final class CollectionProbes {
  /** Many items tie, which shows whether a sort is stable. */
  private static final Comparator<Object> BY_LENGTH =
      (a, b) -> Show.of(a).length() - Show.of(b).length();

  private CollectionProbes() {}

  static void addTo(Probes p) {
    Walk.add(
        p,
        "ArrayList",
        CollectionProbes::arrayList,
        CollectionProbes::grow,
        listSteps(),
        ORDERED,
        TAKES_NULL);
    Walk.add(
        p, "ArrayDeque", d -> new ArrayDeque<>(), CollectionProbes::turn, dequeSteps(), ORDERED);
    Walk.add(
        p,
        "HashSet",
        d -> d.flag() ? new HashSet<>() : new HashSet<>(Items.some(d)),
        CollectionProbes::grow,
        collectionSteps(),
        TAKES_NULL);
    Walk.add(
        p,
        "LinkedHashSet",
        d -> d.flag() ? new LinkedHashSet<>() : new LinkedHashSet<>(Items.some(d)),
        CollectionProbes::grow,
        collectionSteps(),
        ORDERED,
        TAKES_NULL);
    Walk.add(p, "Set.of()", d -> Set.of(), CollectionProbes::grow, collectionSteps(), FIXED_SIZE);
    fixed(p, "Arrays.asList(Object[])", d -> Arrays.asList(Items.array(d, d.between(1, 9))));
    fixed(
        p, "Collections.unmodifiableList(List)", d -> Collections.unmodifiableList(Items.some(d)));
    fixed(
        p,
        "List.copyOf(Collection)",
        d -> List.copyOf(Arrays.asList(Items.array(d, d.between(1, 9)))));
    for (int size = 0; size <= 11; size++) {
      int length = size;
      fixed(p, "List.of with " + size, d -> listOf(Items.array(d, length)));
    }
    p.add("a long sort", 10, CollectionProbes::sortMany);
  }

  static Steps<Collection<Object>> collectionSteps() {
    Steps<Collection<Object>> s = new Steps<>();
    s.change("add(Object)", (c, w) -> c.add(w.item()));
    s.change("addAll(Collection)", (c, w) -> c.addAll(Items.some(w.dice)));
    s.perform("clear()", (c, w) -> c.clear());
    s.read("contains(Object)", (c, w) -> c.contains(w.item()));
    s.read("forEach(Consumer)", (c, w) -> visit(c));
    s.read("isEmpty()", (c, w) -> c.isEmpty());
    s.read("iterator()", (c, w) -> iterate(c, item -> false));
    s.change("iterator().remove()", (c, w) -> iterate(c, w.someItems()));
    s.change("iterator().remove()", (c, w) -> refuses(() -> c.iterator().remove()));
    s.change("past its end", (c, w) -> refuses(() -> overrun(c.iterator())));
    s.change("remove(Object)", CollectionProbes::removeOne);
    s.change("removeAll(Collection)", (c, w) -> c.removeAll(new HashSet<>(Items.some(w.dice))));
    s.change("removeIf(Predicate)", (c, w) -> c.removeIf(w.someItems()));
    s.change("retainAll(Collection)", (c, w) -> c.retainAll(Items.some(w.dice)));
    s.read("size()", (c, w) -> c.size());
    s.read("as the source of a list", (c, w) -> new ArrayList<>(c));
    s.read("as the source of a set", (c, w) -> Show.sorted(new HashSet<>(c)));
    s.read("as what is added", (c, w) -> addToList(c));
    return s;
  }

  private static Steps<List<Object>> listSteps() {
    Steps<List<Object>> own = new Steps<>();
    own.include(collectionSteps());
    own.perform("add(int, Object)", (l, w) -> l.add(w.index(l.size()), w.item()));
    own.read("equals(Object)", (l, w) -> all(l.equals(new ArrayList<>(l)), l.equals(List.of())));
    own.read("get(int)", (l, w) -> l.get(w.index(l.size())));
    own.read("indexOf(Object)", (l, w) -> l.indexOf(likelyIn(l, w)));
    own.read("lastIndexOf(Object)", (l, w) -> l.lastIndexOf(likelyIn(l, w)));
    own.change("remove(int)", (l, w) -> l.remove(w.index(l.size())));
    own.change("set(int, Object)", (l, w) -> l.set(w.index(l.size()), w.item()));
    own.perform("sort(Comparator)", (l, w) -> l.sort(BY_LENGTH));
    own.read("a part of it", CollectionProbes::part);
    Steps<List<Object>> s = new Steps<>();
    s.include(own);
    s.through("subList(int, int)", CollectionProbes::part, own);
    return s;
  }

  private static Steps<ArrayDeque<Object>> dequeSteps() {
    Steps<ArrayDeque<Object>> s = new Steps<>();
    s.include(collectionSteps());
    s.perform("addFirst(Object)", (q, w) -> q.addFirst(w.item()));
    s.perform("addLast(Object)", (q, w) -> q.addLast(w.item()));
    s.read("getFirst()", (q, w) -> q.getFirst());
    s.read("getLast()", (q, w) -> q.getLast());
    s.read("peek()", (q, w) -> q.peek());
    s.read("peekFirst()", (q, w) -> q.peekFirst());
    s.read("peekLast()", (q, w) -> q.peekLast());
    s.change("poll()", (q, w) -> q.poll());
    s.change("pollFirst()", (q, w) -> q.pollFirst());
    s.change("pollLast()", (q, w) -> q.pollLast());
    s.change("remove()", (q, w) -> q.remove());
    s.change("removeFirst()", (q, w) -> q.removeFirst());
    s.change("removeLast()", (q, w) -> q.removeLast());
    // Which items close the gap depends on where it is, and on whether the queue has wrapped
    // around.
    for (int i = 0; i < 10; i++) {
      s.change("remove(Object)", (q, w) -> q.remove(likelyIn(new ArrayList<>(q), w)));
    }
    return s;
  }

  private static void fixed(Probes p, String name, Function<Dice, List<Object>> make) {
    Walk.add(p, name, make, CollectionProbes::grow, listSteps(), ORDERED, FIXED_SIZE);
  }

  private static List<Object> arrayList(Dice d) {
    return d.flag() ? new ArrayList<>() : new ArrayList<>(d.between(0, 3));
  }

  /** Each of these is a method of its own. */
  private static List<Object> listOf(Object[] a) {
    return switch (a.length) {
      case 0 -> List.of();
      case 1 -> List.of(a[0]);
      case 2 -> List.of(a[0], a[1]);
      case 3 -> List.of(a[0], a[1], a[2]);
      case 4 -> List.of(a[0], a[1], a[2], a[3]);
      case 5 -> List.of(a[0], a[1], a[2], a[3], a[4]);
      case 6 -> List.of(a[0], a[1], a[2], a[3], a[4], a[5]);
      case 7 -> List.of(a[0], a[1], a[2], a[3], a[4], a[5], a[6]);
      case 8 -> List.of(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
      case 9 -> List.of(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8]);
      case 10 -> List.of(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9]);
      default -> List.of(a);
    };
  }

  private static void grow(Collection<Object> items, Walk w) {
    items.add(w.item());
  }

  /** Moves both ends, so that the queue wraps around the end of its array. */
  private static void turn(ArrayDeque<Object> queue, Walk w) {
    switch (w.dice.below(5)) {
      case 0 -> queue.addFirst(w.item());
      case 1 -> queue.pollFirst();
      default -> queue.add(w.item());
    }
  }

  private static List<Object> part(List<Object> list, Walk w) {
    int from = w.dice.between(0, list.size() / 2);
    return list.subList(from, w.dice.between(from, list.size()));
  }

  private static Object likelyIn(List<Object> list, Walk w) {
    boolean absent = list.isEmpty() || w.dice.below(4) == 0;
    return absent ? w.item() : w.dice.note(list.get(w.dice.below(list.size())));
  }

  /** Which of a hash map's equal values goes depends on its order, which the JDK leaves open. */
  private static Object removeOne(Collection<Object> items, Walk w) {
    Object item = w.item();
    return w.isOrdered() || Collections.frequency(items, item) < 2 ? items.remove(item) : "skipped";
  }

  private static Object visit(Collection<Object> items) {
    List<String> seen = new ArrayList<>();
    items.forEach(item -> seen.add(Show.of(item)));
    return seen;
  }

  private static Object iterate(Collection<Object> items, Predicate<Object> toRemove) {
    List<String> seen = new ArrayList<>();
    for (Iterator<Object> each = items.iterator(); each.hasNext(); ) {
      Object item = each.next();
      seen.add(Show.of(item));
      if (toRemove.test(item)) {
        each.remove();
      }
    }
    return seen;
  }

  private static void overrun(Iterator<Object> each) {
    while (each.hasNext()) {
      each.next();
    }
    each.next();
  }

  /** TeaVM does not always throw the same class as the JDK at a misused iterator. */
  private static boolean refuses(Runnable misuse) {
    try {
      misuse.run();
      return false;
    } catch (RuntimeException e) {
      return true;
    }
  }

  private static Object addToList(Collection<Object> items) {
    List<Object> list = new ArrayList<>(List.of("first"));
    list.addAll(items);
    return list;
  }

  /** Sorts change their method above a few dozen items. */
  private static Object sortMany(Dice d) {
    List<Object> items = new ArrayList<>(Arrays.asList(Items.array(d, d.between(30, 600))));
    items.sort(BY_LENGTH);
    return items;
  }
}
