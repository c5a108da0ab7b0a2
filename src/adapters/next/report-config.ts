// The program that `loadNextConfig` starts. It sends back what a next.config file gives.
import { createRequire } from 'node:module'
import { createJiti } from 'jiti'
import { messageOf } from '../../model/errors.ts'
import type { ConfigReply, NextConfig } from './next-config.ts'

const DEFAULT_CONFIG = { pageExtensions: ['tsx', 'ts', 'jsx', 'js'] }

/** Next.js reads `.env` files before its config, with a package that it brings along. */
function loadEnvFiles(file: string): void {
  try {
    const next = createRequire(file).resolve('next/package.json')
    createRequire(next)('@next/env').loadEnvConfig(process.cwd(), false)
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw error
  }
}

async function replyFor(file: string): Promise<ConfigReply> {
  try {
    loadEnvFiles(file)
    const exported = await createJiti(file, { tsconfigPaths: true }).import(file, { default: true })
    const config: NextConfig =
      typeof exported === 'function'
        ? await exported('phase-production-build', { defaultConfig: DEFAULT_CONFIG })
        : exported
    const { basePath, trailingSlash, pageExtensions, distDir, output, i18n } = config
    return { config: { basePath, trailingSlash, pageExtensions, distDir, output, i18n } }
  } catch (error) {
    return { error: messageOf(error).split('\nRequire stack:')[0] as string }
  }
}

process.send?.(await replyFor(process.argv[2] as string), () => process.exit())
