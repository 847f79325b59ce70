// Reads each kind's schema into the plain list of fields that the console's form and the docs' tables are made from.
const { z } = require('zod');
const { DESTINATION_KINDS } = require('../../dist/core/destinations/kinds');

function controlOf(schema, { type, enum: choices }) {
  if (schema['x-secret'] === 'value') return 'secret';
  const control = choices ? 'choice' : { string: 'text', boolean: 'boolean', array: 'list', object: 'group' }[type];
  if (!control) throw new Error(`The forms have no control for the destination's field "${schema.title}".`);
  return control;
}

function fieldsOf({ properties, required = [] }) {
  return Object.entries(properties)
    .filter(([name]) => name !== 'type')
    .map(([name, schema]) => {
      const notNull = schema.anyOf?.find(({ type }) => type !== 'null') ?? schema;
      const { title, description, example } = schema;
      return {
        name,
        title,
        description,
        control: controlOf(schema, { ...notNull, type: [notNull.type].flat()[0] }),
        isRequired: required.includes(name),
        holdsPassword: schema['x-secret'] === 'password' || undefined,
        example: example && [example].flat().join(', '),
        choices: notNull.enum,
        fields: notNull.properties && fieldsOf(notNull),
      };
    });
}

const describeKinds = () =>
  Object.entries(DESTINATION_KINDS).map(([type, { schema }]) => {
    const { title, description } = schema.meta();
    return { type, title, description, fields: fieldsOf(z.toJSONSchema(z.object(schema.shape))) };
  });

/** The text of console/endpoint-form/destination-kinds.ts. */
const consoleSource = () => `// Made from each kind's schema by \`npm run generate\`. Do not edit.
import type { DestinationKind } from './destination-kind';

export const DESTINATION_KINDS: DestinationKind[] = ${JSON.stringify(describeKinds())};
`;

module.exports = { consoleSource, describeKinds };
