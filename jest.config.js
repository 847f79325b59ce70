// Tests are plain CommonJS and load the built code from dist/, so nothing is transformed.
module.exports = {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.js'],
  transform: {},
  testEnvironment: './test/support/environment.js',
  globalSetup: './test/support/global-setup.js',
  globalTeardown: './test/support/global-teardown.js',
  // Most tests spend much of their time waiting for a running service.
  maxWorkers: 3,
  maxConcurrency: 16,
  testTimeout: 240_000,
};
