import { type Environment, readSetting } from './read-setting';
import { cleaned } from './setting-values';

/** OpenTelemetry's SDK would export to localhost unasked. Hookline starts it only when an exporter or its address is named. */
export function readIsTracing(env: Environment): boolean {
  const exporter = cleaned(env.OTEL_TRACES_EXPORTER);
  if (exporter === 'none' || cleaned(env.OTEL_SDK_DISABLED)?.toLowerCase() === 'true') return false;
  const address = readSetting(env, 'OTEL_EXPORTER_OTLP_ENDPOINT') ?? cleaned(env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT);
  return exporter !== null || address !== null;
}
