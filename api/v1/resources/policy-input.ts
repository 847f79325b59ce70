import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { definitionSchema, type PolicyDefinition } from '../../../core/domain/policy/definition';
import type { NamedPolicy } from '../../../core/store/queries/events/catalog';

export const definition = definitionSchema.meta({
  id: 'PolicyDefinition',
  example: { extends: 'standard', first_attempt: 'direct' },
});

const ignored = z.unknown().optional().meta({ description: 'Ignored.' });

export const policyInput = z
  .strictObject({
    ...definitionSchema.shape,
    extends: definitionSchema.shape.extends.nullable(),
    definition: z.union([definition, z.null()]).optional(),
    name: ignored,
    built_in: ignored,
    schedule: ignored,
    last_attempt: ignored,
  })
  .meta({
    id: 'PolicyInput',
    description: 'A definition, or a policy as `GET` gives it.',
    example: { extends: 'standard', first_attempt: 'direct' },
  });

/**
 * The definition to store. `GET` gives a policy's own definition beside its merged fields. When both come back, only the
 * merged fields that were edited join the definition, so that the others go on following the policy that it extends.
 */
export function definitionFrom(input: z.output<typeof policyInput>, stored: NamedPolicy | undefined): PolicyDefinition {
  const { name: _name, built_in: _builtIn, schedule: _schedule, last_attempt: _last, ...given } = input;
  const { definition: own, ...fields } = given;
  const shown: Record<string, unknown> =
    own && stored ? { ...stored.policy, extends: stored.definition?.extends ?? 'standard' } : {};
  const edited = Object.entries(fields).filter(
    ([field, value]) => !isDeepStrictEqual(value, shown[field]) && !(field === 'extends' && value === null),
  );
  return { ...own, ...Object.fromEntries(edited) };
}
