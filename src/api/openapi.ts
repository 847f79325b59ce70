import { STATUS_CODES } from 'node:http';
import { OpenApiGeneratorV31, OpenAPIRegistry, type ResponseConfig } from '@asteasolutions/zod-to-openapi';
import { z } from 'zod';
import { Problem, PROBLEM_STATUS, type ProblemCode } from '../domain/problem';
import { problemDocument, problemSchema } from './answer';
import type { Route } from './route';
import { routesByTopic } from './routes';
import { queryOf } from './serve-route';
import { webhooks } from './webhooks';

const INTRODUCTION = `Sends your webhooks, and does not lose one.

Every call takes \`Authorization: Bearer <key>\`. Errors are problem documents with a stable \`code\`. Lists are newest
first unless they say otherwise. Every endpoint path also answers as \`/v1/webhook_endpoints\`.`;

const ANY_CALL: ProblemCode[] = ['unauthorized', 'forbidden', 'invalid_request', 'unavailable'];

function problemsOf(route: Route): Record<number, ResponseConfig> {
  const codes = new Set([...ANY_CALL, ...(route.problems ?? [])]);
  if (route.method !== 'GET') codes.add('malformed_request').add('too_large').add('unsupported_media_type');
  if (route.path.includes('{')) codes.add('malformed_request').add('not_found');
  if (route.byTenant) codes.add('tenant_not_found').add('not_found');
  const responses: Record<number, ResponseConfig> = {
    431: { description: 'The URL and headers are over 16 KiB. There is no body.' },
  };
  for (const code of codes) {
    const status = PROBLEM_STATUS[code];
    const description = [responses[status]?.description ?? [], `\`${code}\``].flat().join(', ');
    const example = problemDocument(new Problem(code, 'The cause, in words.'));
    responses[status] = { description, content: { 'application/problem+json': { schema: problemSchema, example } } };
  }
  return responses;
}

function answersOf({ answer, otherAnswers, ...route }: Route): Record<number, ResponseConfig> {
  const status = route.status ?? 200;
  const all = {
    ...otherAnswers,
    ...(answer && { [status]: { description: STATUS_CODES[status]!, mediaType: 'application/json', schema: answer } }),
  };
  const entries = Object.entries(all).map(([code, it]) => [
    code,
    { description: it.description, content: { [it.mediaType]: { schema: it.schema } } },
  ]);
  return entries.length > 0 ? Object.fromEntries(entries) : { 204: { description: 'Done' } };
}

/** The OpenAPI 3.1 description, made from the route table. */
export function describeApi() {
  const registry = new OpenAPIRegistry();
  registry.registerComponent('securitySchemes', 'key', { type: 'http', scheme: 'bearer' });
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
        description: `${route.description ?? ''}\n\nRoles: ${route.roles.join(', ')}.`.trim(),
        request: {
          params: z.object(Object.fromEntries(params)),
          query: queryOf(route),
          headers: route.headers,
          body: body && { required: !body.safeParse({}).success, content: { 'application/json': { schema: body } } },
        },
        responses: { ...answersOf(route), ...problemsOf(route) },
      });
    }
  }
  for (const webhook of webhooks) registry.registerWebhook(webhook);
  return new OpenApiGeneratorV31(registry.definitions).generateDocument({
    openapi: '3.1.0',
    info: {
      title: 'Hookline',
      version: require('../../package.json').version,
      description: INTRODUCTION,
      license: { name: 'MIT' },
    },
    security: [{ key: [] }],
    tags: Object.keys(routesByTopic).map((name) => ({ name })),
  });
}
