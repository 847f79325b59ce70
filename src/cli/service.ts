import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import type { Logger } from 'pino';
import type { Handover } from '../operations/ports';
import { createPublish } from '../operations/publish';
import { createAddressGuard, type OwnService } from '../outbound/address-guard';
import { createCaller } from '../outbound/caller';
import { createMailer } from '../outbound/mailer';
import { expireLeases } from '../store/deliveries';
import { readMeta } from '../store/migrate';
import { openStore, type Store } from '../store/store';
import { SEARCH_ATTRIBUTES } from '../workflows/names';
import type { Installation, Role } from './data-folder';
import { startEmbeddedTemporal } from './embedded-temporal';
import { listen } from './listener';
import type { Settings } from './settings';
import { StartupError } from './startup-error';
import { findTemporalProgram } from './temporal-program';

export interface ServiceOptions {
  role: Role;
  settings: Settings;
  installation: Installation;
  log: Logger;
}

export interface Service {
  url: string | null;
  temporalUiUrl: string | null;
  stop(): Promise<void>;
}

const VERSION: string = require('../../package.json').version;
/** By default V8 lets a heap grow to four times what is live, and gives each later thread a large young space. */
const V8_FLAGS = ['--heap-growing-percent=60', '--max-semi-space-size=4'];
const READY_WITHIN_MS = 2000;
/** A server that is down holds up the start only this long. Publishing works meanwhile. */
const WAIT_FOR_TEMPORAL_MS = 15_000;

async function startTemporal({ dataDir, temporal }: Settings, log: Logger) {
  const { address, namespace, port, uiPort, uiUrl, cliPath } = temporal;
  if (address) return { address, uiUrl: null, ports: [], stop: async () => {} };
  const program = await findTemporalProgram({ configuredPath: cliPath, report: console.error });
  const searchAttributes = [...SEARCH_ATTRIBUTES];
  const embedded = await startEmbeddedTemporal({ program, dataDir, port, uiPort, namespace, searchAttributes, log });
  return { ...embedded, uiUrl: uiUrl ?? embedded.uiUrl };
}

function serviceAt(url: string | null, defaultPort: number): OwnService[] {
  const parsed = url && URL.canParse(url) ? new URL(url) : null;
  const port = Number(parsed?.port) || (parsed?.protocol === 'https:' ? 443 : defaultPort);
  return parsed?.hostname ? [{ host: parsed.hostname, port }] : [];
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
    const listener = role !== 'worker' || settings.portIsSet ? await listen(settings.host, settings.port) : null;
    let closingListener: Promise<void> | undefined;
    const closeListener = () => (closingListener ??= listener?.close());
    stops.push(closeListener);
    const store = await openStore(installation.location, installation.encryptionKey);
    stops.push(() => store.db.close());
    await prepareStore(store, settings);
    const temporal = await startTemporal(settings, log);
    stops.push(temporal.stop);
    const temporalUiUrl = temporal.uiUrl ?? settings.temporal.uiUrl;

    const ownServices = [
      { host: settings.host, port: listener?.port ?? settings.port },
      ...temporal.ports.map((port) => ({ host: '127.0.0.1', port })),
      ...serviceAt(`grpc://${temporal.address}`, 7233),
      ...serviceAt(settings.temporal.uiUrl, 80),
      ...serviceAt(settings.databaseUrl, 5432),
    ];
    const guard = createAddressGuard({ ...settings, ownServices });
    const caller = createCaller({ guard, proxyUrl: settings.proxyUrl, userAgent: `Hookline/${VERSION}` });
    stops.push(caller.close);
    let handover: Handover | null = null;
    const publish = createPublish({ store, handover: () => handover });

    // Loaded only now, and by role: these modules take most of a start's time.
    const { Client, Connection } = require('@temporalio/client') as typeof import('@temporalio/client');
    const { WorkflowClient } = require('../workers/workflow-client') as typeof import('../workers/workflow-client');
    const { namespace, tls, apiKey } = settings.temporal;
    const connection = Connection.lazy({
      address: temporal.address,
      tls,
      apiKey: apiKey ?? undefined,
      interceptors: [],
    });
    stops.push(() => connection.close());
    const workflows = new WorkflowClient(new Client({ connection, namespace }));

    async function whyNotReady(): Promise<string | null> {
      if (role !== 'api' && !handover) return 'The worker has not yet reached Temporal.';
      const failure = (name: string, probe: Promise<unknown>) =>
        Promise.race([probe.then(() => true), sleep(READY_WITHIN_MS, false, { ref: false })])
          .catch(() => false)
          .then((answered) => (answered ? null : `${name} does not answer.`));
      const failures = await Promise.all([
        failure('The store', readMeta(store.db, 'format_version')),
        failure('Temporal', workflows.ping()),
      ]);
      return failures.join(' ').trim() || null;
    }

    if (role === 'worker') {
      listener?.serve((require('../api/probes') as typeof import('../api/probes')).probesOnly(whyNotReady));
    } else {
      const { createApi } = require('../api/app') as typeof import('../api/app');
      const ignore = () => {};
      const services = {
        store,
        publish,
        guard,
        caller,
        nudge: {
          delivery: (id: string) => void workflows.recheckDelivery(id).catch(ignore),
          endpoint: (id: string) => workflows.signalEndpoint(id).catch(ignore),
        },
        site: { defaultPolicy: settings.defaultPolicy, publicUrl: settings.publicUrl, temporalUiUrl, namespace },
      };
      const { frameAncestors } = settings;
      listener!.serve(createApi({ services, adminKey: installation.adminKey, frameAncestors, whyNotReady, log }));
    }

    if (role !== 'api') {
      const { connectWorker } = require('./temporal-connection') as typeof import('./temporal-connection');
      const { startEngine } = require('../workers/engine') as typeof import('../workers/engine');
      const { retentionMs, publicUrl } = settings;
      const mailer = settings.mail && createMailer(settings.mail);
      const stopping = new AbortController();
      const engine = connectWorker(settings.temporal, temporal.address, log, stopping.signal).then(async (native) => {
        const started = await startEngine({
          store,
          connection: native,
          namespace,
          caller,
          publish,
          mailer,
          publicUrl,
          retentionMs,
          log,
        });
        handover = started.handover;
        return started;
      });
      stops.push(async () => {
        stopping.abort();
        await (await engine.catch(() => null))?.stop();
      });
      await Promise.race([engine, sleep(WAIT_FOR_TEMPORAL_MS, null, { ref: false })]);
      engine.catch(
        (error: Error) => stopping.signal.aborted || log.error(`${error.message} Restart Hookline after that.`),
      );
    }
    stops.push(closeListener);
    return { url: listener?.url ?? null, temporalUiUrl, stop };
  }

  return start().catch(async (error) => {
    await stop();
    throw error;
  });
}
