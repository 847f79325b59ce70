// An endpoint's script, through the calls of Svix's hosted service.
import { z } from 'zod';
import type { Endpoint } from '../../../core/domain/endpoint/endpoint';
import { mayReadSecretsOf } from '../../../core/domain/endpoint/rights';
import { script, scriptVariables, shownTransform } from '../../../core/domain/transform/transform-fields';
import { Problem } from '../../../core/domain/problem';
import { changeEndpoint } from '../../../core/operations/endpoints/endpoints';
import { ADMIN_OR_TENANT, route } from '../../http/route';
import { json } from '../fields';
import { ENDPOINT, endpointIn } from '../finders';
import { endpointFields } from './endpoint-out';

const TRANSFORMATION = `${ENDPOINT}/transformation` as const;

/** On Svix a transformation is off until it is switched on, and new code does not switch it on. */
const isEnabled = ({ receiver: { transform } }: Endpoint) => transform?.enabled ?? !!transform?.script;

function withSvixFieldNames(error: unknown): never {
  if (!(error instanceof Problem && error.field?.startsWith('transform'))) throw error;
  const renamed = (text: string) => text.replace(/^transform_variables/, 'variables').replace(/^transform/, 'code');
  throw new Problem(error.code, renamed(error.message), renamed(error.field));
}

export const transformationRoutes = [
  route({
    method: 'GET',
    path: TRANSFORMATION,
    name: 'v1.endpoint.transformation-get',
    summary: 'Get the transformation',
    roles: ADMIN_OR_TENANT,
    async handle(request, services) {
      const { actor, view } = await endpointIn(request, services);
      const { endpoint } = view;
      const shown = shownTransform(endpoint.receiver, mayReadSecretsOf(actor, endpoint));
      return json({
        code: shown.transform,
        enabled: isEnabled(endpoint),
        variables: shown.transform_variables,
        updatedAt: endpoint.receiver.transform ? endpointFields(endpoint, actor).updatedAt : null,
      });
    },
  }),
  route({
    method: 'PATCH',
    path: TRANSFORMATION,
    name: 'v1.endpoint.patch-transformation',
    summary: 'Change the transformation',
    action: 'endpoint.updated',
    body: z.object({ code: script.nullish(), enabled: z.boolean().nullish(), variables: scriptVariables.nullish() }),
    async handle(request, services) {
      const { actor, id, view } = await endpointIn(request, services);
      const { code: transform, enabled, variables: transform_variables } = request.body;
      const changes = { transform, transform_enabled: enabled ?? isEnabled(view.endpoint), transform_variables };
      await changeEndpoint(services, actor, id, changes).catch(withSvixFieldNames);
    },
  }),
];
