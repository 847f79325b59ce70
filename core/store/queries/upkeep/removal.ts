export { removeEndedDeliveries, removeExpiredRecords, removeUnusedEvents } from './retention';
export { closedTenantIds, purgeTenant } from './tenant-deletion';
