// The calls that publish an event.
import { hash } from 'node:crypto';
import { z } from 'zod';
import { MAX_EVENT_BYTES } from '../../../core/domain/event/event';
import { parseJsonBody } from '../../../core/domain/event/json-body';
import { allows } from '../../../core/domain/event/scopes';
import { newId } from '../../../core/domain/ids';
import { isJsonObject } from '../../../core/domain/json/exact-json';
import { forbidden, maySee } from '../../../core/domain/principal';
import { invalid, notFound } from '../../../core/domain/problem';
import { svixName, uid } from '../../../core/domain/uid';
import type { NewEvent } from '../../../core/operations/publishing/new-event';
import { findEventType } from '../../../core/store/queries/events/event-types';
import type { Store } from '../../../core/store/store';
import { readIdempotencyKey } from '../../http/read-request';
import { Prepared } from '../../http/response';
import { ADMIN, type Request, route, type Services } from '../../http/route';
import { traceContextOf } from '../../v1/resources/publishing-headers';
import { refusal } from '../errors';
import { channel, distinct, withContent } from '../fields';
import { APP, ENDPOINT, endpointIn } from '../finders';
import { applicationIn, appMadeOnFirstUse } from './applications';
import { eventTagsOf, messageTag, messageText, MOST_CHANNELS, payloadOf } from './message-out';

export const SEND_PATH = `${APP}/msg` as const;

const transformationsParams = z.object({
  rawPayload: z
    .string()
    .regex(/^\P{Cs}*$/u, 'must not hold half of a surrogate pair')
    .nullish(),
  headers: z
    .record(z.string(), z.string().regex(/^[!-~][ -~]{0,254}$/, 'must be a media type'))
    .refine(
      (headers) => Object.keys(headers).every((name) => name.toLowerCase() === 'content-type'),
      'may hold only content-type: Hookline does not offer other headers for a single message',
    )
    .nullish(),
});

const messageIn = z.object({
  eventType: svixName(),
  eventId: uid('msg_').nullish(),
  payload: z.unknown().optional(),
  data: z.unknown().optional(),
  channels: distinct(channel, MOST_CHANNELS).nullish(),
  tags: z
    .array(messageTag)
    .overwrite((tags) => [...new Set(tags)])
    .max(5)
    .nullish(),
  payloadRetentionPeriod: z.int().min(5).max(90).nullish(),
  deliverAt: z.null('is not offered: Hookline does not schedule messages for later').optional(),
  transformationsParams: transformationsParams.nullish(),
  application: applicationIn.nullish(),
});

type Content = Pick<NewEvent, 'data' | 'value' | 'raw_media_type'>;

/** A raw payload that is JSON is stored as it is, so that filters and the console can read it. */
function asJson(raw: string): Content | null {
  try {
    const value: unknown = JSON.parse(raw);
    // This throws for what is nested too deep.
    parseJsonBody(`{"data":${raw}}`);
    return { data: raw, value };
  } catch {
    return null;
  }
}

function contentOf(body: z.output<typeof messageIn>, [data]: string[]): Content {
  const value = body.payload ?? body.data;
  if (data === undefined) throw invalid('payload', 'is required');
  if (!isJsonObject(value)) throw invalid('payload', 'must be an object');
  const raw = body.transformationsParams?.rawPayload;
  const [mediaType = 'application/json'] = Object.values(body.transformationsParams?.headers ?? {});
  if (mediaType === 'application/json' && raw == null) return { data, value };
  const text = raw ?? data;
  return (
    (mediaType === 'application/json' && asJson(text)) || {
      data: JSON.stringify(text),
      value: text,
      raw_media_type: mediaType,
    }
  );
}

/** An `Idempotency-Key` is one API key's own, for one call in one application. */
function requestKeyOf(request: Pick<Request, 'principal' | 'headers'>, { tenant_id, only_endpoint_id }: Message) {
  const key = readIdempotencyKey(request);
  const scope = `${request.principal.key_id} ${tenant_id} ${only_endpoint_id}`;
  return key ? hash('sha256', `${scope} ${key}`, 'base64url').slice(0, 22) : undefined;
}

type Message = Content & Pick<NewEvent, 'tenant_id' | 'type' | 'uid' | 'tags' | 'only_endpoint_id'>;

async function send(request: Pick<Request, 'principal' | 'headers'>, { publish, store }: Services, message: Message) {
  const [receipt] = await publish([
    {
      generatedId: newId('msg', store.clock.now()),
      request_key: requestKeyOf(request, message),
      fieldPrefix: '',
      // The spreads come last, as V8 is slow to add properties to an object that begins with one.
      ...message,
      ...traceContextOf(request.headers),
    },
  ]);
  return receipt!.event!;
}

async function exampleOf(store: Store, name: string): Promise<string> {
  if (name === 'svix.ping') return '{"success":true}';
  const type = await findEventType(store.db, name);
  if (!type) throw notFound('event type', name);
  if (type.example === null) throw refusal(400, 'invalid_scheme', `The schemas of "${name}" have no example to send.`);
  return type.example;
}

export const sendingRoutes = [
  route({
    method: 'POST',
    path: SEND_PATH,
    name: 'v1.message.create',
    summary: 'Send a message',
    roles: ['admin', 'publisher'],
    ownIdempotency: true,
    query: withContent,
    body: messageIn,
    maxBodyBytes: MAX_EVENT_BYTES,
    status: 202,
    async handle(request, services) {
      const { principal, params, body, query } = request;
      const content = contentOf(body, request.dataTexts);
      if (!allows(principal.scopes, body.eventType))
        throw forbidden(`This key's scopes do not allow "${body.eventType}".`);
      const tenant_id = await (body.application
        ? appMadeOnFirstUse(services, principal, params.app_id, body.application)
        : services.tenantIdOf(params.app_id));
      if (!maySee(principal, { tenant_id })) throw notFound('application', params.app_id);
      const tags = eventTagsOf(body.channels, body.tags);
      const event = await send(request, services, {
        tenant_id,
        type: body.eventType,
        uid: body.eventId ?? undefined,
        tags,
        ...content,
      });
      return new Prepared(messageText(event, query.with_content ? payloadOf(event, event.data) : '{}'));
    },
  }),
  route({
    method: 'POST',
    path: `${ENDPOINT}/send-example`,
    name: 'v1.endpoint.send-example',
    summary: "Send an event type's example to one endpoint",
    roles: ADMIN,
    ownIdempotency: true,
    body: z.object({ eventType: svixName() }),
    async handle(request, services) {
      const { tenant, id } = await endpointIn(request, services);
      const type = request.body.eventType;
      const data = await exampleOf(services.store, type);
      const message = { tenant_id: tenant.id, type, data, value: JSON.parse(data), only_endpoint_id: id };
      return new Prepared(messageText(await send(request, services, message), '{}'));
    },
  }),
];
