package dev.tabbaton.graal;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.DirectoryStream;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The file system that GraalJS imports modules from. Its paths are URLs, read from the server. */
final class ModuleFiles implements org.graalvm.polyglot.io.FileSystem {
  @FunctionalInterface
  interface Loader {
    byte[] load(String url) throws IOException;
  }

  private final Map<String, byte[]> fetched = new HashMap<>();
  private @Nullable Loader server;
  private String base = "";

  void serveFrom(Loader server, String base) {
    this.server = server;
    this.base = base;
  }

  void provide(String url, byte[] code) {
    fetched.put(url, code);
  }

  /** A context asks the server once for each script. */
  byte[] read(String url) throws IOException {
    byte[] code = fetched.get(url);
    if (code == null) {
      code = requireNonNull(server).load(url);
      provide(url, code);
    }
    return code;
  }

  @Override
  public Path parsePath(URI uri) {
    return new UrlPath(uri.toString());
  }

  @Override
  public Path parsePath(String specifier) {
    return new UrlPath(base).resolveSibling(specifier);
  }

  @Override
  public void checkAccess(Path path, Set<? extends AccessMode> modes, LinkOption... options)
      throws IOException {
    contents(path);
  }

  @Override
  public SeekableByteChannel newByteChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
      throws IOException {
    return new BytesChannel(ByteBuffer.wrap(contents(path)));
  }

  @Override
  public Map<String, Object> readAttributes(Path path, String names, LinkOption... options)
      throws IOException {
    return Map.of(
        "isRegularFile", true, "isDirectory", false, "size", (long) contents(path).length);
  }

  @Override
  public String getSeparator() {
    return "/";
  }

  @Override
  public Path toAbsolutePath(Path path) {
    return path;
  }

  @Override
  public Path toRealPath(Path path, LinkOption... options) {
    return path;
  }

  @Override
  public void createDirectory(Path folder, FileAttribute<?>... attributes) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void delete(Path path) {
    throw new UnsupportedOperationException();
  }

  @Override
  public DirectoryStream<Path> newDirectoryStream(
      Path folder, DirectoryStream.Filter<? super Path> filter) {
    throw new UnsupportedOperationException();
  }

  private byte[] contents(Path path) throws IOException {
    String url = path.toString();
    if (!url.contains(":")) {
      throw new IOException(
          "Cannot import \""
              + url
              + "\": import maps are not emulated. Start it with \"/\", \"./\" or \"../\", or bundle it.");
    }
    return read(url);
  }
}
