package dev.tabbaton.internal.files;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The memory that some {@link CachedFile}s share. When it is full, a block that was not used lately
 * is taken back.
 */
public final class BlockCache {
  /** A browser reads or writes this much in little more time than one byte. */
  static final int BLOCK = 1 << 15;

  /**
   * A part of a file. Its bytes are known from {@code from} to {@code to}, and unwritten in the
   * dirty range.
   */
  static final class Block {
    final byte[] bytes = new byte[BLOCK];
    @Nullable CachedFile file;
    int index;
    int from;
    int to;
    int dirtyFrom;
    int dirtyTo;
    boolean used;

    /** It was read whole, so the file ends at {@code to} and zeros follow. */
    boolean loaded;

    boolean isDirty() {
      return dirtyTo > dirtyFrom;
    }
  }

  /** It runs at each real read or write, so that long file work can show life. */
  final Runnable onUse;

  final byte[] zeros = new byte[BLOCK];

  private final int capacity;
  private final List<Block> blocks = new ArrayList<>();
  private final List<Block> free = new ArrayList<>();
  private byte[] joined = new byte[0];
  private int hand;
  private int misses;

  public BlockCache(int bytes, Runnable onUse) {
    this.capacity = bytes / BLOCK;
    this.onUse = onUse;
  }

  /**
   * Whether a block that is read out of the blue should be kept. In a file that is larger than the
   * cache, most are gone again before they are of use, so one in eight is. Those that are read
   * often soon get their turn.
   */
  boolean admits() {
    return blocks.size() < capacity || !free.isEmpty() || ++misses % 8 == 0;
  }

  /** It never writes a block out, so that one file's use cannot fail with another's error. */
  Block take() {
    for (int left = 2 * blocks.size();
        blocks.size() >= capacity && free.isEmpty() && left > 0;
        left--) {
      hand = (hand + 1) % blocks.size();
      Block block = blocks.get(hand);
      if (block.file != null && !block.used && !block.isDirty()) {
        block.file.drop(block);
      }
      block.used = false;
    }
    if (!free.isEmpty()) {
      return free.remove(free.size() - 1);
    }
    Block block = new Block();
    blocks.add(block);
    return block;
  }

  void giveBack(Block block) {
    block.file = null;
    block.dirtyTo = block.dirtyFrom;
    free.add(block);
  }

  /** Room in which to join neighbouring blocks for one write. */
  byte[] joined(int length) {
    joined = joined.length < length ? new byte[2 * length] : joined;
    return joined;
  }
}
