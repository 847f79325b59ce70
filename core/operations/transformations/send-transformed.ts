import { type ScriptEvent, transformEvent } from '../../destinations/transform/transform-event';
import type { Exchange } from '../../domain/delivery/outcome';
import type { Endpoint } from '../../domain/endpoint/endpoint';
import type { Message } from '../../domain/endpoint/receiver';
import { activeScriptOf, type NoRequest } from '../../domain/transform/transform';
import { loggedScript } from './script-log';

/**
 * For an endpoint with an active script: runs it, and has `send` send what it made of `message`. `send` may itself
 * decline, as when the script has left too little time for the call.
 */
export async function sendTransformed(
  { id, tenant_id, receiver, settings }: Endpoint,
  event: ScriptEvent,
  message: Message,
  send: (message: Message) => Promise<Exchange> | NoRequest,
): Promise<Exchange | NoRequest> {
  const transformed = await transformEvent({
    tenantId: tenant_id,
    scriptId: id,
    script: activeScriptOf(receiver)!,
    variables: receiver.transform!.variables,
    event,
    metadata: settings.metadata,
    receiver,
    wire: message.wire,
  });
  if (transformed.kind !== 'request') return transformed;
  const { request } = transformed;
  const sent = await send({ ...message, body: request.body, mediaType: request.mediaType, scripted: request });
  return 'outcome' in sent ? { ...sent, script: loggedScript(receiver, request), scriptedBody: request.body } : sent;
}
