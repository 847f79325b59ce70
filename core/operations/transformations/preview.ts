import { type ScriptEvent, transformEvent } from '../../destinations/transform/transform-event';
import type { Actor } from '../../domain/actor';
import type { Receiver } from '../../domain/endpoint/receiver';
import { requireCoversEndpoint } from '../../domain/endpoint/rights';
import { forbidden } from '../../domain/principal';
import { invalid } from '../../domain/problem';
import { findEventType } from '../../store/queries/events/event-types';
import type { Store } from '../../store/store';
import { endpointFor, eventFor, withheldFrom } from '../accounts/access';
import { requireRight } from '../change';
import { eventErased } from '../delivery/replay';
import { sandboxBusy, type TransformChanges, variablesAfter } from './transform-changes';

/** `data` is JSON text. */
export interface ExampleEvent {
  type?: string | null;
  data?: string;
  id?: string | null;
  occurred_at?: number | null;
  tags?: string[] | null;
}

export interface PreviewRequest extends Pick<TransformChanges, 'transform_variables'> {
  /** The endpoint's own unless given. */
  transform?: string | null;
  /** An example, or the id of a stored event. */
  event: ExampleEvent | string;
  endpoint_id?: string | null;
}

/** Fixed, so that the same preview always gives the same bytes. */
const EXAMPLE = { id: 'evt_example', type: 'example.event', occurred_at: Date.UTC(2027, 0, 31, 9, 30) };
const NO_ENDPOINT: Pick<Receiver, 'url' | 'headers' | 'destination' | 'transform'> = {
  url: 'https://example.com/webhooks',
  headers: {},
};

async function storedEvent(store: Store, actor: Actor, id: string): Promise<ScriptEvent> {
  const event = await eventFor(store, actor, id);
  if (event.data === null) throw eventErased();
  if ((await withheldFrom(store, actor, [event]))(event)) {
    throw forbidden("The event carries personal data, which none of the tenant's endpoints may get.", 'event');
  }
  return { ...event, data: event.data };
}

async function exampleEvent({ db }: Store, given: ExampleEvent): Promise<ScriptEvent> {
  const type = given.type ?? EXAMPLE.type;
  return {
    id: given.id ?? EXAMPLE.id,
    type,
    occurred_at: given.occurred_at ?? EXAMPLE.occurred_at,
    tags: JSON.stringify(given.tags ?? []),
    raw_media_type: null,
    data: given.data ?? (await findEventType(db, type))?.example ?? '{}',
  };
}

/** Runs a script on an event as a delivery would, and sends and stores nothing. */
export async function previewTransformation(store: Store, actor: Actor, given: PreviewRequest) {
  requireRight(actor, 'endpoint.updated');
  const view = given.endpoint_id ? await endpointFor(store, actor, given.endpoint_id) : undefined;
  // The preview shows the endpoint's whole URL, and the script can read its variables.
  if (view) requireCoversEndpoint(actor, view.endpoint, 'endpoint_id');
  const receiver = view?.endpoint.receiver ?? NO_ENDPOINT;
  const script = given.transform ?? receiver.transform?.script;
  if (script == null) throw invalid('transform', 'is required, unless endpoint_id names an endpoint that has one');

  const tenant_id = view?.endpoint.tenant_id ?? actor.tenant_id;
  const event =
    typeof given.event === 'string'
      ? await storedEvent(store, { ...actor, tenant_id }, given.event)
      : await exampleEvent(store, given.event);
  const transformed = await transformEvent({
    tenantId: tenant_id ?? '',
    scriptId: `${tenant_id} preview`,
    script,
    variables: variablesAfter(receiver.transform, given.transform_variables),
    event,
    metadata: view?.endpoint.settings.metadata ?? {},
    receiver,
    wire: view?.policy.rules.wire ?? 'standard',
  });
  if (transformed.kind === 'busy') throw sandboxBusy();
  return { transformed, receiver };
}
