export const MANIFEST: { version: string; description: string } = require('../../package.json');
