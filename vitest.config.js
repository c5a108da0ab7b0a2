import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    globalSetup: 'test/support/local-state.ts',
    projects: [
      // Loading the package once for each worker, not for each file, halves the time.
      {
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/e2e/**'],
          testTimeout: 60_000,
          isolate: false,
          // See test/support/cli.ts.
          env: { REUSE_CLI_PROCESS: '1' },
          // One more than the cores, since many tests wait on timers.
          maxWorkers: Math.min(availableParallelism() + 1, 8),
        },
      },
      {
        test: {
          name: 'e2e',
          include: ['test/e2e/**/*.test.ts'],
          testTimeout: 600_000,
          hookTimeout: 900_000,
          fileParallelism: false,
        },
      },
    ],
  },
})
