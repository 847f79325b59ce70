// All of QuickJS's state is in its WebAssembly memory, so putting that memory back gives a context in which no script
// has run. This takes about 20 µs, where making a new context takes about 500 µs, as much as a whole delivery.
// test/transform/memory-snapshot.test.js fails if a new version of the library lays its memory out in a way that breaks it.

const BLOCK_BYTES = 32 * 1024;
const EMPTY_BLOCK = Buffer.alloc(BLOCK_BYTES);

/** Gives the function that puts `memory` back as it is now. Call both only while no WebAssembly code is running. */
export function snapshotOf(memory: ArrayBuffer): () => void {
  const blocks = Array.from({ length: memory.byteLength / BLOCK_BYTES }, (_, at) =>
    Buffer.from(memory, at * BLOCK_BYTES, BLOCK_BYTES),
  );
  const isUsed = (at: number) => blocks[at]?.equals(EMPTY_BLOCK) === false;
  const saved = new Map([...blocks.keys()].filter(isUsed).map((at) => [at, Buffer.from(blocks[at]!)]));

  /**
   * The heap grows upward from the saved blocks, and the stack downward. This clears what they grew into, and looks past
   * a gap as long as what it has cleared. Anything further off is free memory again, which no script can read.
   */
  function clearFrom(start: number, direction: 1 | -1): void {
    for (let at = start, cleared = 0, gap = 0; gap <= cleared && !saved.has(at); at += direction) {
      if (!isUsed(at)) gap++;
      else {
        blocks[at]!.fill(0);
        cleared++;
        gap = 0;
      }
    }
  }

  return () => {
    for (const [at, bytes] of saved) {
      blocks[at]!.set(bytes);
      clearFrom(at + 1, 1);
      clearFrom(at - 1, -1);
    }
  };
}
