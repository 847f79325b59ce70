import { STATUS_CODES } from 'node:http';
import { isDeepStrictEqual } from 'node:util';
import { OpenApiGeneratorV31, OpenAPIRegistry, type ResponseConfig } from '@asteasolutions/zod-to-openapi';
import { z } from 'zod';
import { Problem, PROBLEM_STATUS, type ProblemCode } from '../../core/domain/problem';
import { problemDocument, problemSchema } from '../http/problem-document';
import { type Route, takesIdempotencyKey } from '../http/route';
import { routesByTopic } from './routes';
import { queryOf } from '../http/serve-route';
import { webhooks } from './webhooks';

const INTRODUCTION = `Sends your webhooks, and does not lose one.

Every call takes \`Authorization: Bearer <key>\`. Errors are problem documents with a stable \`code\`. Lists are newest
first unless they say otherwise. Every endpoint path also works as \`/v1/webhook_endpoints\`.`;

const ANY_CALL: ProblemCode[] = ['unauthorized', 'forbidden', 'invalid_request', 'too_many_requests', 'unavailable'];

const IDEMPOTENCY_KEY = z.object({
  'Idempotency-Key': z.string().optional().meta({
    description: 'For 24 hours, the same request with the same key changes nothing and gets the first response.',
  }),
});

const HEAD_TOO_LARGE = 431;

const responseName = (status: number) => `Error${status}`;
const listed = (codes: ProblemCode[]) => codes.map((code) => `\`${code}\``).join(', ');

/** One response for each status of an error, to which the routes refer. */
function registerErrors(registry: OpenAPIRegistry): void {
  const schema = { $ref: '#/components/schemas/Problem' };
  for (const status of new Set(Object.values(PROBLEM_STATUS))) {
    const codes = (Object.keys(PROBLEM_STATUS) as ProblemCode[]).filter((code) => PROBLEM_STATUS[code] === status);
    const example = problemDocument(new Problem(codes[0]!, 'The cause, in words.'));
    registry.registerComponent('responses', responseName(status), {
      description: listed(codes),
      content: { 'application/problem+json': { schema, example } },
    });
  }
  registry.registerComponent('responses', responseName(HEAD_TOO_LARGE), {
    description: 'The URL and headers are over 16 KiB. There is no body.',
  });
}

function errorsOf(route: Route) {
  const codes = new Set([...ANY_CALL, ...(route.problems ?? [])]);
  if (route.method !== 'GET') codes.add('malformed_request').add('too_large').add('unsupported_media_type');
  if (route.path.includes('{')) codes.add('malformed_request').add('not_found');
  if (takesIdempotencyKey(route)) codes.add('idempotency_conflict');
  if (route.byTenant) codes.add('not_found');
  const statuses = [...[...codes].map((code) => PROBLEM_STATUS[code]), HEAD_TOO_LARGE];
  return Object.fromEntries(
    statuses.map((status) => [status, { $ref: `#/components/responses/${responseName(status)}` }]),
  );
}

function descriptionOf({ description, roles, problems }: Route): string {
  const ownErrors = problems?.length && `Errors of its own: ${listed(problems)}.`;
  return [description, `Roles: ${roles.join(', ')}.`, ownErrors].filter(Boolean).join('\n\n');
}

function responsesOf({ response, otherResponses, ...route }: Route): Record<number, ResponseConfig> {
  const status = route.status ?? 200;
  const all = {
    ...otherResponses,
    ...(response && {
      [status]: { description: STATUS_CODES[status]!, mediaType: 'application/json', schema: response },
    }),
  };
  const entries = Object.entries(all).map(([code, it]) => [
    code,
    { description: it.description, content: { [it.mediaType]: { schema: it.schema } } },
  ]);
  return entries.length > 0 ? Object.fromEntries(entries) : { 204: { description: 'Done' } };
}

/** Leaves out or rewords what breaks the clients that openapi-generator makes. The server still checks all of it. */
function forGenerators(key: string, value: unknown): unknown {
  // Unicode classes and flags are JavaScript's own.
  if (key === 'pattern' && typeof value === 'string' && /\\p\{|\/[a-z]+$/i.test(value)) return undefined;
  if (key === 'additionalProperties' && isDeepStrictEqual(value, {})) return { description: 'Any JSON.' };
  const isNullableUnion = key === 'anyOf' && (value as object[]).some((it) => isDeepStrictEqual(it, { type: 'null' }));
  return isNullableUnion ? undefined : value;
}

/** The OpenAPI 3.1 description, made from the route table. */
export function describeApi() {
  const registry = new OpenAPIRegistry();
  registry.registerComponent('securitySchemes', 'key', { type: 'http', scheme: 'bearer' });
  registerErrors(registry);
  for (const [topic, routes] of Object.entries(routesByTopic)) {
    for (const route of routes) {
      const { path, body } = route;
      const params = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => [name, z.string().min(1)]);
      registry.registerPath({
        method: route.method.toLowerCase() as Lowercase<Route['method']>,
        path,
        operationId: route.name,
        tags: [topic],
        summary: route.summary,
        description: descriptionOf(route),
        request: {
          params: z.object(Object.fromEntries(params)),
          query: queryOf(route),
          headers:
            route.action && takesIdempotencyKey(route)
              ? IDEMPOTENCY_KEY.extend({ ...route.headers?.shape })
              : route.headers,
          body: body && { required: !body.safeParse({}).success, content: { 'application/json': { schema: body } } },
        },
        responses: { ...responsesOf(route), ...errorsOf(route) },
      });
    }
  }
  for (const webhook of webhooks) registry.registerWebhook(webhook);
  const document = new OpenApiGeneratorV31([
    ...registry.definitions,
    { type: 'schema', schema: problemSchema },
  ]).generateDocument({
    openapi: '3.1.0',
    info: {
      title: 'Hookline',
      version: require('../../../package.json').version,
      description: INTRODUCTION,
      license: { name: 'MIT', identifier: 'MIT' },
    },
    security: [{ key: [] }],
    tags: Object.keys(routesByTopic).map((name) => ({ name })),
  });
  return JSON.parse(JSON.stringify(document, forGenerators)) as typeof document;
}
