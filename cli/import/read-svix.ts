import { inParallel } from '../config/in-parallel';
import { counted, remark } from '../terminal/output';
import { progressBar } from '../terminal/progress-bar';
import { type SvixClient, SvixRefusal } from './svix-client';

/** Older servers say `rateLimit` and `filterTypes`. */
interface Named {
  id: string;
  uid?: string | null;
  metadata?: Record<string, string>;
  throttleRate?: number | null;
  rateLimit?: number | null;
}

interface ListedEndpoint extends Named {
  url: string;
  description?: string;
  disabled?: boolean;
  eventTypes?: string[] | null;
  filterTypes?: string[] | null;
  channels?: string[] | null;
}

interface SvixTransformation {
  code?: string | null;
  enabled?: boolean;
  variables?: Record<string, string> | null;
}

export interface SvixEndpoint extends ListedEndpoint {
  key: string;
  headers: Record<string, string>;
  /** The names of the headers whose values Svix does not give. */
  sensitive: string[];
  /** Null if the server has no transformations. */
  transformation: SvixTransformation | null;
}

export interface SvixApplication extends Named {
  name: string;
  endpoints: SvixEndpoint[];
}

export interface SvixEventType {
  name: string;
  description: string;
  archived?: boolean;
  deprecated?: boolean;
  featureFlag?: string | null;
  featureFlags?: string[] | null;
  schemas?: Record<string, Record<string, unknown>> | null;
}

const unless = (statuses: number[]) => (error: unknown) => {
  if (error instanceof SvixRefusal && statuses.includes(error.status)) return null;
  throw error;
};

/** What was deleted after it was listed is left out. */
const unlessDeleted = unless([404]);

async function withProgress<Item, Result>(doing: string, items: Item[], read: (item: Item) => Promise<Result | null>) {
  if (items.length === 0) return [];
  remark(doing);
  const bar = progressBar();
  let done = 0;
  const step = (item: Item) => read(item).then((result) => (bar.update(++done, items.length), result));
  return (await inParallel(items, step).finally(bar.end)).filter((result) => result !== null);
}

/** All that Hookline takes over from one Svix environment. */
export async function readSvix(svix: SvixClient) {
  const eventTypes = await svix.list<SvixEventType>('/event-type', { include_archived: 'true', with_content: 'true' });
  const listed = await svix.list<Omit<SvixApplication, 'endpoints'>>('/app');

  const found = await withProgress(`Reading ${counted(listed.length, 'application')}`, listed, async (app) => {
    const path = `/app/${encodeURIComponent(app.id)}/endpoint`;
    const endpoints = await svix.list<ListedEndpoint>(path).catch(unlessDeleted);
    const application: SvixApplication = { ...app, endpoints: [] };
    return (
      endpoints && {
        application,
        each: endpoints.map((endpoint) => ({
          application,
          endpoint,
          path: `${path}/${encodeURIComponent(endpoint.id)}`,
        })),
      }
    );
  });

  let hasTransformations = true;
  async function readEndpoint({ application, endpoint, path }: (typeof found)[number]['each'][number]) {
    const { key } = await svix.get<{ key: string }>(`${path}/secret`);
    const { headers, sensitive = [] } = await svix.get<Pick<SvixEndpoint, 'headers'> & { sensitive?: string[] }>(
      `${path}/headers`,
    );
    // Svix's open server lacks this call, so it is given up once the server has said that.
    const transformation =
      hasTransformations &&
      (await svix.get<SvixTransformation>(`${path}/transformation`).catch(unless([403, 404, 405, 501])));
    if (transformation === null) await svix.get(path).then(() => (hasTransformations = false));
    return { application, endpoint: { ...endpoint, key, headers, sensitive, transformation: transformation || null } };
  }
  const all = found.flatMap(({ each }) => each);
  const doing = `Reading the secrets and headers of ${counted(all.length, 'endpoint')}`;
  for (const { application, endpoint } of await withProgress(doing, all, (it) => readEndpoint(it).catch(unlessDeleted)))
    application.endpoints.push(endpoint);
  return { eventTypes, applications: found.map(({ application }) => application) };
}

export type SvixState = Awaited<ReturnType<typeof readSvix>>;
