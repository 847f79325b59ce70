/** Work that has begun, and that a process must see out before it stops. */
export class UnderWay {
  private readonly running = new Set<Promise<unknown>>();

  add<Result>(work: Promise<Result>): Promise<Result> {
    const remove = () => this.running.delete(work);
    this.running.add(work);
    work.then(remove, remove);
    return work;
  }

  /** Also waits for work that is added meanwhile. */
  async settled(): Promise<void> {
    while (this.running.size > 0) await Promise.allSettled(this.running);
  }
}
