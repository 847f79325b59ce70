import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { CALLER_KEY } from '../api/cache';
import { bodyOf, api, statusOf } from '../api/client';
import { SETTLED_MS } from '../api/queries';
import { Loaded } from '../ui/states';
import { CallerContext } from './caller';
import { currentKey, inPortal } from './credentials';
import { SignIn } from './sign-in';

/** Shows its children to a caller whose key works, and the way back in to anyone else. */
export function Session({ children }: { children: ReactNode }) {
  const caller = useQuery({ queryKey: [CALLER_KEY], queryFn: readCaller, refetchInterval: SETTLED_MS });
  return (
    <Loaded query={caller} quietWhenStale>
      {(found) => {
        if (found) return <CallerContext value={found}>{children}</CallerContext>;
        return inPortal ? <LinkEnded /> : <SignIn keyEnded={currentKey() !== ''} />;
      }}
    </Loaded>
  );
}

async function readCaller() {
  if (!currentKey()) return null;
  try {
    return await bodyOf(api.GET('/v1/me'));
  } catch (error) {
    if (statusOf(error) === 401) return null;
    throw error;
  }
}

function LinkEnded() {
  return (
    <main className="doorway">
      <div className="card stack">
        <h1>{currentKey() ? 'This link has expired or was withdrawn' : 'This link is incomplete'}</h1>
        <p className="muted">
          Go back to the site that brought you here, and open your webhooks again for a new link.{' '}
        </p>
      </div>
    </main>
  );
}
