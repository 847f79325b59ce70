import { useQuery } from '@tanstack/react-query';
import { bodyOf, api, Refusal } from '../api/client';
import type { Branding } from '../api/resources';
import { Checkbox, TextField } from '../forms/fields';
import { Form } from '../forms/form';
import type { FormValues } from '../forms/form-values';
import { pathInApp } from '../session/base-path';
import { useCaller } from '../session/caller';
import { Card, Facts, Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { brandingQuery } from './brand';

/** What fits the API's limit on a logo once it is in base64. */
const MOST_LOGO_BYTES = 140_000;

export function BrandingPage() {
  const { isAdmin } = useCaller();
  const query = useQuery(brandingQuery);
  const catalog = (
    <a className="button" href={pathInApp('/catalog')} target="_blank" rel="noreferrer">
      Open the public catalogue
    </a>
  );
  return (
    <Page
      title="Branding"
      subtitle="How you appear to your customers: in the portal, in mail and in the public catalogue."
      actions={query.data?.public_catalog && catalog}
    >
      <Loaded query={query}>
        {(branding) => (
          <div className="narrow">
            <Card>{isAdmin ? <BrandingForm branding={branding} /> : <BrandingFacts branding={branding} />}</Card>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

const Logo = ({ url }: { url: string }) => (
  <img className="logo" src={url} alt="The logo" referrerPolicy="no-referrer" />
);

function BrandingFacts({ branding }: { branding: Branding }) {
  return (
    <Facts
      facts={{
        Name: branding.name ?? 'None',
        Logo: branding.logo && <Logo url={branding.logo} />,
        'Accent colour': branding.accent_color,
        'Your webhooks page': branding.portal_url,
        'Public catalogue': branding.public_catalog ? 'Shown' : 'Not shown',
      }}
    />
  );
}

function BrandingForm({ branding }: { branding: Branding }) {
  async function submit(values: FormValues) {
    const edited = values.edited<Branding>({
      name: () => values.optional('name') ?? null,
      accent_color: () => values.optional('accent_color') ?? null,
      portal_url: () => values.optional('portal_url') ?? null,
      public_catalog: () => values.checked('public_catalog'),
    });
    const file = values.file('logo_file');
    if (file) edited.logo = await dataUrlOf(file);
    else if (values.isEdited('logo')) edited.logo = values.optional('logo') ?? null;
    // The API replaces it whole, so what was left alone is read again and not taken from the form.
    const current = await bodyOf(api.GET('/v1/branding'));
    await bodyOf(api.PUT('/v1/branding', { body: { ...current, ...edited } }));
  }

  return (
    // Saving starts the form afresh, from what is then stored.
    <Form key={JSON.stringify(branding)} action="Save" submit={submit} doneMessage="Branding saved">
      <TextField name="name" label="Name" placeholder="Acme" defaultValue={branding.name ?? ''} />
      <div className="field-row">
        <TextField name="logo" label="Logo’s address" placeholder="https://…" defaultValue={branding.logo ?? ''} />
        <TextField name="logo_file" label="Or a logo file" type="file" accept="image/*" />
      </div>
      {branding.logo && <Logo url={branding.logo} />}
      <TextField
        name="accent_color"
        label="Accent colour"
        placeholder="#0a66c2"
        defaultValue={branding.accent_color ?? ''}
      />
      <TextField
        name="portal_url"
        label="Your webhooks page"
        inputMode="url"
        placeholder="https://app.example.com/settings/webhooks"
        defaultValue={branding.portal_url ?? ''}
        hint="The page of your own site that opens the portal. Mail to your customers links to it."
      />
      <Checkbox
        name="public_catalog"
        label="Show a public catalogue"
        hint="Anybody can then read your event types, their examples and schemas, and how to verify a request."
        defaultChecked={branding.public_catalog}
      />
    </Form>
  );
}

async function dataUrlOf(file: File): Promise<string> {
  if (!file.type.startsWith('image/') || file.size > MOST_LOGO_BYTES) {
    throw new Refusal(`Choose an image of at most ${MOST_LOGO_BYTES / 1000} KB.`, { field: 'logo_file' });
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  return `data:${file.type};base64,${btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''))}`;
}
