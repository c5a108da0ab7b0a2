import { build } from 'esbuild'
import { Miniflare } from 'miniflare'
import { onTestFinished } from 'vitest'

/** Bundles a worker and runs it in workerd with no Node compatibility flag. Gives its origin. */
export async function startWorker(input, bindings) {
  const { outputFiles } = await build({
    ...input,
    bundle: true,
    format: 'esm',
    platform: 'browser',
    conditions: ['workerd', 'worker'],
    write: false,
  })
  const worker = new Miniflare({
    modules: [{ type: 'ESModule', path: 'worker.js', contents: outputFiles[0].text }],
    compatibilityDate: '2025-01-01',
    cf: false,
    host: '127.0.0.1',
    bindings,
  })
  onTestFinished(() => worker.dispose())
  return (await worker.ready).origin
}
