package dev.tabbaton.emulator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tabbaton.emulator.model.Trace;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;

/** Draws a trace as one web page with no script: time runs down, and each tab has a lane. */
final class Timeline {
  private static final double LONG_GAP = 100;

  private Timeline() {}

  static String render(String title, String error, List<Trace.Entry> trace) {
    List<String> lanes = trace.stream().map(Trace.Entry::tab).distinct().sorted().toList();
    StringBuilder html = new StringBuilder("<!doctype html>\n<html lang=en>\n<meta charset=utf-8>");
    html.append("<title>").append(escape(title)).append("</title>\n<style>\n").append(style());
    html.append("</style>\n<h1>").append(escape(title)).append("</h1>\n<pre>");
    html.append(escape(error)).append("</pre>\n<p>");
    for (Trace.Kind kind : Trace.Kind.values()) {
      boolean noisy = trace.size() > 100 && (kind == Trace.Kind.IO || kind == Trace.Kind.MESSAGE);
      html.append("<label class=").append(kind).append("><input type=checkbox id=").append(kind);
      html.append(noisy ? "> " : " checked> ").append(label(kind)).append("</label>\n");
    }
    html.append("<a href=#end>Go to the end</a>\n<table>\n<thead><tr><th>ms");
    lanes.forEach(lane -> html.append("<th>").append(escape(lane)));
    html.append("\n<tbody>\n");
    double previous = 0;
    for (Trace.Entry entry : trace) {
      if (entry.time() - previous >= LONG_GAP) {
        html.append("<tr class=gap><td><td colspan=").append(lanes.size()).append('>');
        html.append(Math.round(entry.time() - previous)).append(" ms pass\n");
      }
      previous = entry.time();
      int lane = lanes.indexOf(entry.tab());
      String part = entry.who().replace(entry.tab(), "").strip();
      html.append("<tr class=").append(entry.kind()).append("><td>");
      html.append(String.format(Locale.ROOT, "%.1f", entry.time())).append("<td>".repeat(lane));
      html.append("<td><div>").append(part.isEmpty() ? "" : "<b>" + escape(part) + "</b> ");
      html.append(escape(entry.text())).append("</div>");
      html.append("<td>".repeat(lanes.size() - lane - 1)).append('\n');
    }
    return html.append("</table>\n<p id=end>The run fails here.</p>\n").toString();
  }

  private static String label(Trace.Kind kind) {
    return switch (kind) {
      case FAULT -> "faults";
      case NOTE -> "notes";
      case ERROR -> "errors";
      case LIFE -> "starts and ends";
      case LOCK -> "locks";
      case FILE -> "files";
      case IO -> "writes";
      case MESSAGE -> "messages";
      case STORAGE -> "storage";
      case NETWORK -> "requests";
    };
  }

  private static String style() {
    try (InputStream css = requireNonNull(Timeline.class.getResourceAsStream("timeline.css"))) {
      return new String(css.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
