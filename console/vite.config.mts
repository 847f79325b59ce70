import { defineConfig } from 'vite';

export default defineConfig({
  root: import.meta.dirname,
  build: {
    reportCompressedSize: false,
    // The bundle holds other people's code, and their licences ask to go with it.
    license: { fileName: 'LICENSES.md' },
    // Libraries mark modules with "use client", which means nothing where no server renders.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
