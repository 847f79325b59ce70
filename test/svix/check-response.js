const Ajv = require('ajv');
const addFormats = require('ajv-formats');
const original = require('./description/svix-openapi.json');

/** OpenAPI 3.0 writes "or null" as `nullable`, also beside a `$ref`, where JSON Schema would ignore it. */
const asJsonSchema = (_key, value) => {
  if (value?.nullable !== true) return value;
  const { nullable: _, ...schema } = value;
  return { anyOf: [schema, { type: 'null' }] };
};
const description = JSON.parse(JSON.stringify(original), asJsonSchema);
const ajv = addFormats(new Ajv({ strict: false, logger: false }));
const validators = new Map();

const describedCalls = Object.entries(description.paths).flatMap(([template, methods]) =>
  Object.entries(methods).map(([method, { responses = {} }]) => ({
    name: `${method.toUpperCase()} ${template}`,
    pattern: new RegExp(`^${method.toUpperCase()} ${template.replace(/\{\w+\}/g, '[^/]+')}/?$`),
    responses,
  })),
);

/** Svix's server gives these, though its description leaves them out for some calls or all. */
const ERROR = description.paths['/api/v1/app'].get.responses[404];
const UNDESCRIBED = { 204: {}, 400: ERROR, 401: ERROR, 403: ERROR };

/** Throws unless Svix's description allows this response. Gives the name of the call, if it describes that. */
function checkResponse(method, url, { status, text }) {
  const call = describedCalls.find(({ pattern }) => pattern.test(`${method} ${url.split('?')[0]}`));
  if (!call) return undefined;
  const fail = (why) => {
    throw new Error(`${method} ${url} gave ${status}, ${why}: ${text.slice(0, 1000)}`);
  };
  const hasSuccess = Object.keys(call.responses).some((code) => code < 300);
  const response = call.responses[status] ?? (status === 204 && hasSuccess ? undefined : UNDESCRIBED[status]);
  if (!response) fail('which Svix does not describe');
  const schema = response.content?.['application/json'].schema;
  if (!schema) return text === '' ? call.name : fail('with a body');
  if (!validators.has(schema.$ref))
    validators.set(schema.$ref, ajv.compile({ ...schema, components: description.components }));
  const validate = validators.get(schema.$ref);
  return validate(JSON.parse(text)) ? call.name : fail(`off its schema (${JSON.stringify(validate.errors[0])})`);
}

module.exports = { checkResponse, describedCalls };
