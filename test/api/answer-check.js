const Ajv = require('ajv/dist/2020');
const addFormats = require('ajv-formats');

const pointerTo = (...keys) => keys.map((key) => encodeURIComponent(key.replaceAll('/', '~1'))).join('/');

/** Makes every described object refuse other fields, so that a field which nobody meant to show is noticed. */
const closed = (_key, value) =>
  value?.type === 'object' && value.properties ? { additionalProperties: false, ...value } : value;

/** Gives a function that throws unless an answer is one that the API's description gives for its route. */
function createAnswerCheck(descriptionText) {
  const description = JSON.parse(descriptionText, closed);
  const ajv = addFormats(new Ajv({ strict: false })).addSchema(description, 'api');
  const templates = Object.keys(description.paths).map((template) => ({
    template,
    pattern: new RegExp(`^${template.replace(/\{\w+\}/g, '[^/]+')}$`),
  }));

  return (method, url, answer) => {
    const path = url.split('?')[0].replace('webhook_endpoints', 'webhook-endpoints');
    const verb = method.toLowerCase();
    const route = templates.find(({ template, pattern }) => pattern.test(path) && description.paths[template][verb]);
    if (!route) return;
    const fail = (why) => {
      throw new Error(`${method} ${url} answered ${answer.status}, ${why}: ${answer.text.slice(0, 1000)}`);
    };

    const { responses } = description.paths[route.template][verb];
    const status = String(answer.status);
    if (!responses[status]) fail('which is not described');
    if (answer.status === 204) return;
    const response = responses[status].$ref ?? `#/${pointerTo('paths', route.template, verb, 'responses', status)}`;
    const mediaType = answer.headers.get('content-type').split(';')[0];
    const validate = ajv.getSchema(`api${response}/${pointerTo('content', mediaType, 'schema')}`);
    if (!validate) fail(`as ${mediaType}, which is not described`);
    if (!validate(answer.body ?? answer.text)) fail(`off its schema (${JSON.stringify(validate.errors[0])})`);
  };
}

module.exports = { createAnswerCheck };
