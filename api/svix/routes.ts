import { z } from 'zod';
import type { Route } from '../http/route';
import { applicationRoutes } from './resources/applications';
import { attemptRoutes } from './resources/attempts';
import { destinationRoutes } from './resources/destinations';
import { credentialRoutes } from './resources/endpoint-credentials';
import { endpointRoutes } from './resources/endpoints';
import { eventTypeRoutes } from './resources/event-types';
import { messageRoutes } from './resources/messages';
import { portalRoutes } from './resources/portal';
import { sendingRoutes } from './resources/sending';
import { taskRoutes } from './resources/tasks';
import { transformationRoutes } from './resources/transformations';

/** Svix ignores the parameters and fields that a call does not take, and its SDKs rely on that. */
const ANY_INPUT = { query: z.object({}), body: z.unknown() };

/** Every call of Svix's API that needs a key. */
export const routes: Route[] = [
  ...applicationRoutes,
  ...endpointRoutes,
  ...credentialRoutes,
  ...transformationRoutes,
  ...sendingRoutes,
  ...messageRoutes,
  ...attemptRoutes,
  ...destinationRoutes,
  ...taskRoutes,
  ...eventTypeRoutes,
  ...portalRoutes,
].map((route) => ({ ...ANY_INPUT, ...route }));
