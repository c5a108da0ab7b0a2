import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, join } from 'node:path'
import type { Browser, PuppeteerNode } from 'puppeteer-core'
import { messageOf, UsageError } from '../../model/errors.ts'
import { importPeer } from '../../model/optional-peer.ts'
import { isFile } from '../../model/paths.ts'
import { quote, shorten } from '../../model/text.ts'

const COMMANDS = ['google-chrome', 'google-chrome-stable', 'microsoft-edge', 'chromium', 'chromium-browser']
const MAC_APPS = ['Google Chrome', 'Microsoft Edge', 'Chromium']
const WINDOWS_PROGRAMS = [
  'Google/Chrome/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
  'Chromium/Application/chrome.exe',
]
const INSTALL_COMMANDS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'brew install --cask google-chrome',
  win32: 'winget install Google.Chrome',
}

// Whatever a page does, it has no way out but the proxy.
const NETWORK_FLAGS = [
  // Each tab has its own. The browser's own traffic, such as its search for updates, gets one that it cannot look up.
  '--proxy-server=proxy.invalid',
  '--proxy-bypass-list=<-loopback>',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--disable-quic',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
]
const DISABLED_FEATURES = [
  // These send requests of their own, or change a page's.
  'AutofillServerCommunication',
  'HttpsUpgrades',
  'HttpsFirstBalancedModeAutoEnable',
  'WebRtcHideLocalIpsWithMdns',
  // The proxy decides which local addresses a page may reach.
  'LocalNetworkAccessChecks',
  // These cost time or memory for each page.
  'BackForwardCache',
  'ProactivelySwapBrowsingInstance',
  'RenderDocument',
  'SpareRendererForSitePerProcess',
]
const OTHER_FLAGS = [
  `--disable-features=${DISABLED_FEATURES.join(',')}`,
  '--disable-component-update',
  '--deny-permission-prompts',
  // The result must not depend on this machine's language.
  '--accept-lang=en-US',
  '--js-flags=--max-old-space-size=512',
]

/** Starts the user's browser. It trusts the certificate with that key. */
export async function launch(keyHash: string): Promise<Browser> {
  // Later versions need Node 22.
  const puppeteer = await importPeer<PuppeteerNode>('puppeteer-core@24', 'Rendering')
  const executablePath = findBrowser()
  const args = [
    ...OTHER_FLAGS,
    ...flagsIn(process.env.MAPWRIGHT_BROWSER_ARGS ?? ''),
    ...NETWORK_FLAGS,
    `--ignore-certificate-errors-spki-list=${keyHash}`,
  ]
  try {
    return await puppeteer.launch({
      executablePath,
      args,
      // The browser ends when the pipe closes, so also when this process is killed. And no port is open to others.
      pipe: true,
      ignoreDefaultArgs: ['--disable-popup-blocking'],
      // Signals are for the program that calls us to handle.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    })
  } catch (error) {
    const sandbox =
      process.platform === 'linux' && !args.includes('--no-sandbox')
        ? ' Its sandbox does not work for root, or in most containers. If you trust the site, set MAPWRIGHT_BROWSER_ARGS=--no-sandbox.'
        : ''
    const cause = shorten(messageOf(error).split('\n', 1)[0] as string, 200)
    throw new UsageError(`The browser ${quote(executablePath)} did not start (${cause}).${sandbox}`)
  }
}

/** The program that `MAPWRIGHT_BROWSER` names, or else an installed Chrome, Edge or Chromium. */
export function findBrowser(env: NodeJS.ProcessEnv = process.env, platform = process.platform): string {
  const onPath = (command: string): string[] => (env.PATH ?? '').split(delimiter).flatMap(under([command]))
  // cmd.exe keeps the quotes of `set NAME="..."`.
  const named = env.MAPWRIGHT_BROWSER?.trim().replace(/^"(.*)"$/, '$1')
  const macPrograms = MAC_APPS.map((app) => `${app}.app/Contents/MacOS/${app}`)
  const installed: Partial<Record<NodeJS.Platform, string[]>> = {
    darwin: ['/Applications', join(env.HOME ?? homedir(), 'Applications')].flatMap(under(macPrograms)),
    win32: [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA].flatMap(under(WINDOWS_PROGRAMS)),
  }
  const places = named ? [named, ...onPath(named)] : [...(installed[platform] ?? []), ...COMMANDS.flatMap(onPath)]
  // A folder on the path may be closed to this user.
  const found = places.filter(existsSync).find(isFile)
  if (found) return found
  if (named) throw new UsageError(`MAPWRIGHT_BROWSER is ${quote(named)}, which is not a file. Give the program's path.`)
  const install = INSTALL_COMMANDS[platform] ?? 'sudo apt install chromium'
  throw new UsageError(
    `Rendering needs Chrome, Edge or Chromium, and none was found. Run \`${install}\`, or set MAPWRIGHT_BROWSER to its path.`,
  )
}

function under(names: readonly string[]): (folder: string | undefined) => string[] {
  return (folder) => (folder ? names.map((name) => join(folder, name)) : [])
}

/** Splits at spaces outside quotes. A word that is no flag would be opened as a URL. */
function flagsIn(text: string): string[] {
  const flags = (text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
  )
  const stray = flags.find((flag) => !flag.startsWith('-'))
  if (stray === undefined) return flags
  throw new UsageError(`MAPWRIGHT_BROWSER_ARGS holds ${quote(stray)}, which is no flag. Write each as --name=value.`)
}
