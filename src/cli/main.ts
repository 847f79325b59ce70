#!/usr/bin/env node
import { StoreUnavailable } from '../store/database';
import { StoreRefused } from '../store/migrate';
import { createProgram } from './program';
import { StartupError } from './startup-error';

// Name look-ups run in Node's thread pool, where four slow ones would hold up all others. It is sized at first use.
process.env.UV_THREADPOOL_SIZE ||= '64';

const EXPLAINED = [StartupError, StoreRefused, StoreUnavailable];

createProgram()
  .parseAsync()
  .catch((error: Error) => {
    console.error(EXPLAINED.some((kind) => error instanceof kind) ? `hookline: ${error.message}` : error);
    process.exit(1);
  });
