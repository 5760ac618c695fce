package dev.tabbaton.graal;

import io.mola.galimatias.URL;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import org.jspecify.annotations.Nullable;

/**
 * A URL in the shape of a path, so that imports resolve as in a browser and {@code import.meta.url}
 * is right. It has only what GraalJS calls.
 */
record UrlPath(String url) implements Path {
  /** A bare specifier, such as a package's name, stays as it is and fails when it is read. */
  @Override
  public Path resolveSibling(String specifier) {
    URL resolved = Urls.parse(specifier.matches("(?s)\\.{0,2}/.*") ? url : null, specifier);
    return new UrlPath(resolved == null ? specifier : resolved.toString());
  }

  @Override
  public Path resolve(Path other) {
    return other;
  }

  @Override
  public URI toUri() {
    URL parsed = Urls.parse(null, url);
    try {
      return parsed == null
          ? new URI(null, null, url, null)
          : new URI(parsed.toJavaURI().toASCIIString());
    } catch (URISyntaxException e) {
      throw new InvalidPathException(url, String.valueOf(e.getMessage()));
    }
  }

  @Override
  public boolean isAbsolute() {
    return true;
  }

  @Override
  public Path normalize() {
    return this;
  }

  @Override
  public Path toAbsolutePath() {
    return this;
  }

  @Override
  public Path toRealPath(LinkOption... options) {
    return this;
  }

  @Override
  public Path getFileName() {
    return this;
  }

  @Override
  public @Nullable Path getParent() {
    return null;
  }

  @Override
  public @Nullable Path getRoot() {
    return null;
  }

  @Override
  public int getNameCount() {
    return 1;
  }

  @Override
  public Path getName(int index) {
    return this;
  }

  @Override
  public Path subpath(int from, int to) {
    return this;
  }

  @Override
  public boolean startsWith(Path other) {
    return equals(other);
  }

  @Override
  public boolean endsWith(Path other) {
    return equals(other);
  }

  @Override
  public int compareTo(Path other) {
    return url.compareTo(other.toString());
  }

  @Override
  public Path relativize(Path other) {
    return other;
  }

  @Override
  public java.nio.file.FileSystem getFileSystem() {
    throw new UnsupportedOperationException();
  }

  @Override
  public WatchKey register(
      WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
    throw new UnsupportedOperationException();
  }

  @Override
  public String toString() {
    return url;
  }
}
