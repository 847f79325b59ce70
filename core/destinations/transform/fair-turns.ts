export interface Owner {
  tenantId: string;
  /** Names one of the tenant's scripts, such as by its endpoint's id. */
  scriptId: string;
}

/** How much time each of those that wait has had, beyond the one that has had least. A newcomer has had none. */
class TimeUsed {
  private ms = new Map<string, number>();

  of(key: string): number {
    return this.ms.get(key) ?? 0;
  }

  add(key: string, ms: number): void {
    this.ms.set(key, this.of(key) + ms);
  }

  keepOnly(keys: string[]): void {
    const kept = [...new Set(keys)];
    const least = Math.min(...kept.map((key) => this.of(key)));
    this.ms = new Map(kept.map((key) => [key, this.of(key) - least]));
  }
}

/** Shares a thread's time equally among tenants, and a tenant's share among its scripts. */
export class FairTurns {
  private readonly tenants = new TimeUsed();
  private readonly scripts = new TimeUsed();

  charge({ tenantId, scriptId }: Owner, ms: number): void {
    this.tenants.add(tenantId, ms);
    this.scripts.add(scriptId, ms);
  }

  /** Give it all that wait, oldest first. */
  inOrder<Waiting extends Owner>(waiting: Waiting[]): Waiting[] {
    const { tenants, scripts } = this;
    tenants.keepOnly(waiting.map(({ tenantId }) => tenantId));
    scripts.keepOnly(waiting.map(({ scriptId }) => scriptId));
    return waiting.toSorted(
      (a, b) => tenants.of(a.tenantId) - tenants.of(b.tenantId) || scripts.of(a.scriptId) - scripts.of(b.scriptId),
    );
  }
}
