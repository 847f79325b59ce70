const { TestEnvironment } = require('jest-environment-node');

/** Jest loads every module afresh for each file. `requireOnce` loads a large library once for all of a worker's files. */
module.exports = class extends TestEnvironment {
  constructor(...args) {
    super(...args);
    this.global.requireOnce = require;
  }
};
