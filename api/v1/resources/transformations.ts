import { z } from 'zod';
import { READY_MADE_SCRIPTS } from '../../../core/domain/transform/ready-made';
import { describeFailure, SCRIPT_METHODS } from '../../../core/domain/transform/transform';
import { script, scriptVariables } from '../../../core/domain/transform/transform-fields';
import { MASK, maskPassword } from '../../../core/domain/endpoint/url-masks';
import { MAX_EVENT_BYTES, MAX_EVENT_TAGS } from '../../../core/domain/event/event';
import { tag } from '../../../core/domain/event/tags';
import { time } from '../../../core/domain/input';
import { previewTransformation } from '../../../core/operations/transformations/preview';
import { ADMIN_OR_TENANT, route, TENANT_ACCESS } from '../../http/route';
import { MAX_BODY_BYTES } from '../../http/serve-route';
import { eventType, soughtId } from '../fields';

/** Other fields are ignored, so that an event can be given as it was published or read. */
const exampleEvent = z.object({
  type: eventType.nullish(),
  data: z.unknown().optional().meta({ description: "The event type's example unless given." }),
  id: soughtId.nullish(),
  occurred_at: time.nullish(),
  tags: z.array(tag).max(MAX_EVENT_TAGS).nullish(),
});

const previewInput = z
  .strictObject({
    transform: script.nullish().meta({ description: "The endpoint's own script unless given." }),
    transform_variables: scriptVariables.nullish(),
    event: z.union([exampleEvent, soughtId]).meta({ description: 'An example, or the id of a stored event.' }),
    endpoint_id: soughtId.nullish().meta({ description: "Uses this endpoint's URL, headers, metadata and variables." }),
  })
  .meta({
    id: 'TransformationPreviewInput',
    example: {
      transform: 'function handler(webhook) { webhook.payload = { text: webhook.eventType }; return webhook; }',
      event: { type: 'invoice.paid', data: { amount: 4200 } },
    },
  });

const previewSchema = z
  .object({
    method: z.enum(SCRIPT_METHODS).nullable().meta({ description: 'Null for an endpoint with a `destination`.' }),
    url: z.string().nullable().meta({ description: 'Null for an endpoint with a `destination`.' }),
    headers: z
      .record(z.string(), z.string())
      .nullable()
      .meta({ description: "`content-type`, the script's, and the endpoint's own, masked. No signature is made." }),
    body: z.string().nullable(),
    cancel: z.boolean().meta({ description: 'The script skips the event.' }),
    error: z.object({ line: z.int().nullable(), message: z.string() }).nullable(),
  })
  .meta({ id: 'TransformationPreview', description: 'With `cancel` or an `error`, the other fields are null.' });

const NO_REQUEST = { method: null, url: null, headers: null, body: null, cancel: false, error: null };

const readyMadeSchema = z
  .object({ id: z.string(), name: z.string(), description: z.string(), transform: z.string() })
  .meta({ id: 'ReadyMadeScript' });

export const transformationRoutes = [
  route({
    ...TENANT_ACCESS,
    method: 'POST',
    path: '/v1/transformations/preview',
    name: 'previewTransformation',
    summary: 'Run a script on an event, and send nothing',
    description: 'A script that does not compile, or that fails, gives a 200 with an `error`.',
    body: previewInput,
    maxBodyBytes: MAX_EVENT_BYTES + MAX_BODY_BYTES,
    // A repeat gives the same bytes anyway, and a stored response would outlive the event's erasure.
    ownIdempotency: true,
    response: previewSchema,
    problems: ['event_erased'],
    async handle({ principal, body, dataTexts }, { store }) {
      const event = typeof body.event === 'string' ? body.event : { ...body.event, data: dataTexts[0] };
      const { transformed, receiver } = await previewTransformation(store, principal, { ...body, event });
      if (transformed.kind === 'skipped') return { ...NO_REQUEST, cancel: true };
      if (transformed.kind === 'failed') {
        return { ...NO_REQUEST, error: { line: transformed.line, message: describeFailure(transformed) } };
      }
      const { method, url, headers, mediaType, body: text } = transformed.request;
      const custom = Object.keys(receiver.headers).map((name): [string, string] => [name, MASK]);
      const all = [...custom, ...Object.entries({ 'content-type': mediaType, ...headers })];
      return {
        ...NO_REQUEST,
        ...(!receiver.destination && { method, url: maskPassword(url ?? receiver.url) }),
        headers: Object.fromEntries(all.map(([name, value]) => [name.toLowerCase(), value])),
        body: text,
      };
    },
  }),
  route({
    roles: ADMIN_OR_TENANT,
    method: 'GET',
    path: '/v1/transformations/ready-made',
    name: 'listReadyMadeScripts',
    summary: 'List the ready-made scripts',
    response: z.object({ data: z.array(readyMadeSchema) }),
    handle: async () => ({ data: READY_MADE_SCRIPTS }),
  }),
];
