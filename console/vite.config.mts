import { defineConfig } from 'vite';

export default defineConfig({
  root: import.meta.dirname,
  // Assets are found from the page's <base>, which the server sets to the path that Hookline is published under.
  base: './',
  build: {
    reportCompressedSize: false,
    // The bundle holds other people's code, and their licences ask to go with it.
    license: { fileName: 'LICENSES.md' },
    // Libraries mark modules with "use client", which means nothing where no server renders.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
