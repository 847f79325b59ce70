import { useQuery } from '@tanstack/react-query';
import { useLocation } from 'wouter';
import { bodyOf, api, byName } from '../api/client';
import { policiesQuery } from '../api/queries';
import type { BodyOf, Policy } from '../api/resources';
import { TextArea, TextField } from '../forms/fields';
import { Form } from '../forms/form';
import { editableJson, type FormValues } from '../forms/form-values';
import { NamedItems } from '../lists/named-items';
import { pathWith } from '../lists/use-filters';
import { useCaller } from '../session/caller';
import { Badge } from '../ui/badge';
import { Code } from '../ui/code';
import { DialogButton } from '../ui/dialog';
import { Card, Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { PolicyRules } from './policy-rules';
import { Schedule, scheduleSummary } from './schedule';

const STARTING_DEFINITION = { extends: 'standard', retry: { delays: ['10s', '1m', '10m', '1h'] } };

export function PoliciesPage() {
  const { isAdmin, default_policy } = useCaller();
  return (
    <Page
      title="Policies"
      subtitle="How deliveries are sent and retried, and when an endpoint is disabled."
      actions={
        isAdmin && (
          <DialogButton label="Add policy" title="Add a policy" look="primary">
            <PolicyForm />
          </DialogButton>
        )
      }
    >
      <Loaded query={useQuery(policiesQuery)}>
        {(policies) => (
          <NamedItems label="Policies" items={policies} initial={default_policy} summary={scheduleSummary}>
            {(policy) => <PolicyDetail policy={policy} />}
          </NamedItems>
        )}
      </Loaded>
    </Page>
  );
}

function PolicyDetail({ policy }: { policy: Policy }) {
  const { isAdmin, default_policy } = useCaller();
  return (
    <>
      <Card
        title={policy.name}
        actions={
          <>
            {policy.name === default_policy && <Badge tone="info">Default</Badge>}
            {policy.built_in && <Badge tone="neutral">Built in</Badge>}
            {isAdmin && !policy.built_in && (
              <DialogButton label="Edit" title={`Edit ${policy.name}`} look="small">
                <PolicyForm policy={policy} />
              </DialogButton>
            )}
          </>
        }
      >
        <Schedule policy={policy} />
      </Card>
      <Card title="Rules">
        <PolicyRules policy={policy} />
      </Card>
      {!policy.built_in && <Code label="Definition" text={JSON.stringify(policy.definition)} />}
    </>
  );
}

function PolicyForm({ policy }: { policy?: Policy }) {
  const [, navigate] = useLocation();
  async function submit(values: FormValues) {
    const name = policy?.name ?? values.text('name');
    const body = values.json<BodyOf<'/v1/policies/{name}', 'put'>>('definition') ?? {};
    await bodyOf(api.PUT('/v1/policies/{name}', { ...byName(name), body }));
    navigate(pathWith('/policies', { name }));
  }
  return (
    <Form action="Save" submit={submit} doneMessage="Policy saved">
      {!policy && <TextField name="name" label="Name" required hint="A stored policy of the same name is replaced." />}
      <TextArea
        name="definition"
        label="Definition"
        rows={14}
        required
        defaultValue={editableJson(policy?.definition ?? STARTING_DEFINITION)}
        hint="Only what differs from the policy that it extends; null switches a rule off. Deliveries under way keep their rules."
      />
    </Form>
  );
}
