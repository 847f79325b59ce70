import { createContext, use } from 'react';
import type { Caller } from '../api/resources';

export const CallerContext = createContext<Caller | null>(null);

/** Who is signed in. Pages use it to leave out what would be refused; the API does the refusing. */
export function useCaller() {
  const caller = use(CallerContext)!;
  return {
    ...caller,
    /** One of the sender's own staff, who sees every tenant. Anyone else is a customer. */
    isStaff: caller.role === 'admin' || caller.role === 'viewer',
    isAdmin: caller.role === 'admin',
    mayWrite: !caller.read_only,
  };
}
