const { TestEnvironment } = require('jest-environment-node');

/** Jest loads every module afresh for each file. `requireOnce` loads one once for all of a worker's files. */
module.exports = class extends TestEnvironment {
  constructor(...args) {
    super(...args);
    this.global.requireOnce = require;
  }
};
