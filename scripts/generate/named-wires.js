// `hookline/verify` loads nothing of the server's, so it is given a copy of the built-in wires' definitions.
const { NAMED_WIRES } = require('../../dist/core/domain/signing/wire');

module.exports = () =>
  `// Generated from core/domain/signing/wire.ts by \`npm run generate\`. Do not edit.
export const NAMED_WIRES = ${JSON.stringify(NAMED_WIRES, null, 2)} as const;`;
