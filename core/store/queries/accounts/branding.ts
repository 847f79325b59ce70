import { type Branding, NO_BRANDING } from '../../../domain/branding';
import type { Reader, Transaction } from '../../database';
import { readMeta, writeMeta } from '../meta';

export async function readBranding(reader: Reader): Promise<Branding> {
  return { ...NO_BRANDING, ...JSON.parse((await readMeta(reader, 'branding')) ?? '{}') };
}

export function saveBranding(tx: Transaction, branding: Branding): void {
  tx.run(writeMeta('branding', JSON.stringify(branding)));
}
