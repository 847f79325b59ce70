import { z } from 'zod';
import { text } from '../input';
import { MAX_EVENT_TAGS } from './event';

const MAX_ENDPOINT_TAGS = 100;

/** Compared exactly, but for white space at its ends. */
export const tag = text(255)
  .trim()
  .regex(/^\P{Cc}+$/u, 'must not be empty, or hold a control character')
  .meta({ example: 'invoice:in_123' });

const distinctTags = (most: number) =>
  z
    .array(tag)
    .overwrite((tags) => [...new Set(tags)])
    .max(most, `must hold at most ${most} tags`);

export const eventTags = distinctTags(MAX_EVENT_TAGS).meta({
  description: 'Strings to find the event and its deliveries by, such as your own ids.',
});

export const endpointTags = distinctTags(MAX_ENDPOINT_TAGS)
  .min(1, 'must hold at least one tag; null matches events with any tags or none')
  .meta({ description: 'The endpoint gets only events that have one of these tags.' });
