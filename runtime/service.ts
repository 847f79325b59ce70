import { setFlagsFromString } from 'node:v8';
import type { Logger } from 'pino';
import type { Launcher } from '../core/dispatch/released';
import { createPublish } from '../core/operations/publishing/publish';
import { createAddressGuard } from '../core/destinations/network/address-guard';
import { createDestination } from '../core/destinations/create-destination';
import { expireLeases } from '../core/store/queries/deliveries/deliveries';
import { readMeta } from '../core/store/queries/meta';
import { openStore, type Store } from '../core/store/store';
import { SEARCH_ATTRIBUTES } from '../workflows/names';
import type { Installation, Role } from './data-folder';
import { startEmbeddedTemporal } from './embedded-temporal/embedded-temporal';
import { listen } from './listener';
import { MANIFEST } from './manifest';
import { ownServicesOf } from './own-services';
import { whoIsSilent } from './readiness';
import type { Settings } from './settings/settings';
import { StartupError } from './startup-error';
import { findTemporalProgram } from './embedded-temporal/temporal-program';
import type { Tracing } from './tracing/tracing';

interface ServiceOptions {
  role: Role;
  settings: Settings;
  installation: Installation;
  log: Logger;
}

interface Service {
  url: string | null;
  temporalUiUrl: string | null;
  stop(): Promise<void>;
}

/**
 * By default V8 lets a heap grow to four times what is live, and gives each later thread a large young space. It also
 * takes the objects of open calls for long-lived ones, and collecting them as such costs a tenth of a backlog's CPU.
 */
const V8_FLAGS = ['--heap-growing-percent=60', '--max-semi-space-size=4', '--no-allocation-site-pretenuring'];

async function startTemporal({ dataDir, temporal }: Settings, log: Logger) {
  const { address, uiUrl, cliPath } = temporal;
  if (address) return { address, uiUrl, ports: [], stop: async () => {} };
  const program = await findTemporalProgram({ configuredPath: cliPath, report: console.error });
  const searchAttributes = [...SEARCH_ATTRIBUTES];
  const embedded = await startEmbeddedTemporal({ ...temporal, program, dataDir, searchAttributes, log });
  return { ...embedded, uiUrl: uiUrl ?? embedded.uiUrl };
}

/** For the API and the probes. It connects at first use and fails at once, so they never wait for a server that is down. */
function connectLazily({ namespace, tls, apiKey }: Settings['temporal'], address: string) {
  const { Client, Connection } = require('@temporalio/client') as typeof import('@temporalio/client');
  const { WorkflowClient } = require('../workers/workflow-client') as typeof import('../workers/workflow-client');
  const connection = Connection.lazy({ address, tls, apiKey: apiKey ?? undefined, interceptors: [] });
  return { workflows: new WorkflowClient(new Client({ connection, namespace })), close: () => connection.close() };
}

function tracingFor({ isTracing }: Settings, log: Logger): Tracing {
  if (isTracing) return (require('./tracing/tracing') as typeof import('./tracing/tracing')).startTracing(log);
  return { wrapPublish: (publish) => publish, wrapDestination: (destination) => destination, stop: async () => {} };
}

async function prepareStore(store: Store, { defaultPolicy }: Settings): Promise<void> {
  if (!(await store.catalogs.current(store.db)).policies.has(defaultPolicy)) {
    throw new StartupError(
      `HOOKLINE_DEFAULT_POLICY is "${defaultPolicy}", but there is no such policy: store it first.`,
    );
  }
  // One process has an SQLite store, so whoever held a lease in it is dead.
  if (store.db.dialect === 'sqlite') await store.db.transaction(async (tx) => expireLeases(tx));
}

/** Wires up one process in its role. Whatever it has started is stopped again, last first, by `stop` or a failure. */
export async function startService({ role, settings, installation, log }: ServiceOptions): Promise<Service> {
  for (const flag of V8_FLAGS) setFlagsFromString(flag);
  const stops: (() => unknown)[] = [];
  async function stop(): Promise<void> {
    for (const step of stops.splice(0).toReversed()) await step();
  }

  async function start(): Promise<Service> {
    const tracing = tracingFor(settings, log);
    stops.push(tracing.stop);
    const listener = role !== 'worker' || settings.portIsSet ? await listen(settings.host, settings.port) : null;
    let closingListener: Promise<void> | undefined;
    let endLongPolls = () => {};
    function closeListener() {
      endLongPolls();
      return (closingListener ??= listener?.close());
    }
    stops.push(closeListener);
    const store = await openStore(installation.location, installation.encryptionKey);
    stops.push(() => store.db.close());
    await prepareStore(store, settings);
    const temporal = await startTemporal(settings, log);
    stops.push(temporal.stop);
    const temporalUiUrl = temporal.uiUrl;

    const ownServices = ownServicesOf(settings, listener?.port ?? settings.port, temporal);
    const guard = createAddressGuard({ ...settings, ownServices });
    const userAgent = `Hookline/${MANIFEST.version}`;
    const destination = tracing.wrapDestination(createDestination({ guard, proxyUrl: settings.proxyUrl, userAgent }));
    stops.push(destination.close);
    let launcher: Launcher | null = null;
    const publish = tracing.wrapPublish(createPublish({ store, launcher: () => launcher }));

    const { workflows, close } = connectLazily(settings.temporal, temporal.address);
    stops.push(close);

    async function whyNotReady(): Promise<string | null> {
      if (role !== 'api' && !launcher) return 'The worker has not yet reached Temporal.';
      return whoIsSilent({ 'The store': readMeta(store.db, 'format_version'), Temporal: workflows.ping() });
    }

    // Each role loads only its own modules, which take most of a start's time.
    if (role === 'worker') {
      const loadApp = () => require('../api/worker-app') as typeof import('../api/worker-app');
      listener?.serve(loadApp().createWorkerApp({ store, adminKey: installation.adminKey, whyNotReady, log }));
    } else {
      const { createApi } = require('../api/app') as typeof import('../api/app');
      const { createPoller } =
        require('../core/operations/polling/poller') as typeof import('../core/operations/polling/poller');
      const poller = createPoller({ store, destination, log });
      endLongPolls = poller.endWaits;
      const ignore = () => {};
      const services = {
        store,
        publish,
        guard,
        destination,
        poller,
        nudge: {
          delivery: (id: string) => void workflows.recheckDelivery(id).catch(ignore),
          endpoint: (id: string) => workflows.signalEndpoint(id).catch(ignore),
        },
        site: {
          defaultPolicy: settings.defaultPolicy,
          publicUrl: settings.publicUrl,
          temporalUiUrl,
          namespace: settings.temporal.namespace,
        },
      };
      const { frameAncestors, requestLimits: limits, oidc } = settings;
      const { adminKey } = installation;
      listener!.serve(createApi({ services, adminKey, limits, oidc, frameAncestors, whyNotReady, log }));
    }

    if (role !== 'api') {
      const { startWorkerRole } = require('./worker-role') as typeof import('./worker-role');
      const onRunning = (running: Launcher) => void (launcher = running);
      stops.push(
        await startWorkerRole({
          settings,
          temporalAddress: temporal.address,
          store,
          destination,
          publish,
          log,
          onRunning,
        }),
      );
    }
    // First to stop, so that nothing is accepted that the worker would not see out.
    stops.push(closeListener);
    return { url: listener?.url ?? null, temporalUiUrl, stop };
  }

  return start().catch(async (error) => {
    await stop();
    throw error;
  });
}
