import { isMapwrightError } from '../../model/errors.ts'
import type { AstroIntegration } from './astro-types.ts'
import { withoutFlags } from './flags.ts'
import { type AstroOptions, Integration, NAME } from './integration.ts'
import { dropSlashFromRoutes } from './served-route.ts'

export type { AstroOptions }

/** Lists an Astro site's pages, and any other groups, in one sitemap. A failure fails the build. */
export default function mapwright(options: AstroOptions = {}): AstroIntegration {
  const integration = new Integration(options)
  return {
    name: NAME,
    hooks: {
      'astro:config:setup': (context) => plainly(() => integration.setUp(context)),
      'astro:routes:resolved': async ({ routes }) => {
        integration.routes = routes
      },
      'astro:config:done': ({ config, logger }) => plainly(() => integration.configure(config, logger)),
      'astro:build:ssr': ({ manifest }) => dropSlashFromRoutes(manifest),
      'astro:build:generated': (context) => plainly(() => integration.finish(context, 'generated')),
      'astro:build:done': (context) => plainly(() => integration.finish(context, 'done')),
    },
  }
}

/** Astro prints an error's stack, which would bury a message that is meant for the user. */
async function plainly(work: () => unknown): Promise<void> {
  try {
    await work()
  } catch (error) {
    if (isMapwrightError(error)) Object.assign(error, { message: withoutFlags(error.message), stack: '' })
    throw error
  }
}
