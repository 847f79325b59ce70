// The types of the client and the console are made from the API's description, which is made from the route table.
const HEADER = '// Made from the route table by `npm run generate`. Do not edit.\n';

/** The text of client/api-types.ts. */
async function apiTypes() {
  const { default: openapiTS, astToString } = require('openapi-typescript');
  const { describeApi } = require('../dist/api/v1/openapi');
  const description = JSON.parse(JSON.stringify(describeApi()));
  return HEADER + astToString(await openapiTS(description, { defaultNonNullable: false }));
}

module.exports = { apiTypes };
