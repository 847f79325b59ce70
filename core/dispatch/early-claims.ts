import type { Claim, Claimed, ClaimOrder } from './claim';

/** Longer than a quick call takes. After it, the delivery goes back to its endpoint's queue. */
const LONGEST_WAIT_MS = 1500;
/** The call that frees a place may be another process's. */
const LOOK_AGAIN_MS = 100;

interface Line {
  last: Promise<unknown>;
  wakeFirst?: () => void;
}

/**
 * Starting a workflow takes long enough to keep a limited endpoint well below its limit, so the next few are started
 * early. Their claims wait here, in a line for each endpoint, until the limit lets them go.
 */
export class EarlyClaims {
  private readonly lines = new Map<string, Line>();

  constructor(private readonly claimOnce: Claim) {}

  async claim(order: ClaimOrder): Promise<Claimed> {
    const { endpoint_id } = order;
    const waitsUntil = Date.now() + LONGEST_WAIT_MS;
    if (!this.lines.has(endpoint_id)) {
      const claimed = await this.claimOnce({ ...order, waitsUntil });
      if (!claimed.tooEarlyUntil) return claimed;
    }
    const line = this.lines.get(endpoint_id) ?? { last: Promise.resolve() };
    this.lines.set(endpoint_id, line);
    const takeTurn = () => this.claimAsFirst(line, { ...order, waitsUntil });
    const turn = (line.last = line.last.then(takeTurn, takeTurn));
    return turn.finally(() => line.last === turn && this.lines.delete(endpoint_id));
  }

  callEnded(endpointId: string): void {
    this.lines.get(endpointId)?.wakeFirst?.();
  }

  private async claimAsFirst(line: Line, order: Parameters<Claim>[0]): Promise<Claimed> {
    for (;;) {
      const woken = new Promise<void>((resolve) => (line.wakeFirst = resolve));
      const claimed = await this.claimOnce(order);
      if (!claimed.tooEarlyUntil) return claimed;
      const timer = setTimeout(line.wakeFirst!, Math.min(LOOK_AGAIN_MS, claimed.tooEarlyUntil - Date.now()));
      await woken;
      clearTimeout(timer);
    }
  }
}
