const fs = require('node:fs');
const path = require('node:path');

/** One folder for each version, written by scripts/record-fixtures.js. */
const FIXTURES = path.join(__dirname, 'fixtures');

const recordedVersions = () => fs.readdirSync(FIXTURES);
const fixture = (version, name = '') => path.join(FIXTURES, version, name);

module.exports = { fixture, FIXTURES, recordedVersions };
