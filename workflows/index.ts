export { delivery } from './delivery';
export { endpoint } from './endpoint';
export { recovery } from './recovery';
