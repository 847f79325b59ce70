const { newQuickJSWASMModuleFromVariant, newVariant, RELEASE_SYNC } = require('quickjs-emscripten');
const { snapshotOf } = require('../../dist/core/destinations/transform/memory-snapshot');

/** The library loads these with `import()`, which Jest does not support. */
const REQUIRED = {
  importModuleLoader: async () => require('@jitl/quickjs-wasmfile-release-sync/emscripten-module'),
  importFFI: async () => require('@jitl/quickjs-wasmfile-release-sync/ffi').QuickJSFFI,
};

test("restoring puts back every byte of QuickJS's memory, with the heap and the stack that a script used", async () => {
  const wasmMemory = new WebAssembly.Memory({ initial: 256, maximum: 256 });
  const variant = newVariant({ ...RELEASE_SYNC, ...REQUIRED }, { wasmMemory });
  const context = (await newQuickJSWASMModuleFromVariant(variant)).newContext();
  const restore = snapshotOf(wasmMemory.buffer);
  const before = Buffer.from(Buffer.from(wasmMemory.buffer));

  const script = `globalThis.kept = Array.from({ length: 20000 }, (_, n) => ({ text: 'x' + n, at: String(new Date(n)) }));
    (function down(n) { return n && down(n - 1) + 1; })(700)`;
  expect(context.dump(context.evalCode(script).unwrap())).toBe(700);
  expect(before.equals(Buffer.from(wasmMemory.buffer))).toBe(false);
  restore();
  expect(before.equals(Buffer.from(wasmMemory.buffer))).toBe(true);
});
