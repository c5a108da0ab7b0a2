import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { audit, why } from '../../../src/index.ts'
import { funnelLines } from '../../../src/report/view/funnel.ts'
import { cli } from '../../support/cli.ts'
import { tempFolder } from '../../support/files.ts'
import { dated, findingOf, index, liveSite, page, rulesOf, SITE, testRules, times, urlset } from './support.ts'

const GOOGLEBOT = 'Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)'
const BROWSER = 'Mozilla/5.0 (X11; Linux x86_64) Firefox/130.0'
const VISITOR = '198.51.100.77'

const hit = (path, day = 1, more = {}) => ({
  ...{ path, status: 200, agent: GOOGLEBOT, ip: '66.249.66.1', host: 'shop.dev' },
  ...{ time: new Date(Date.UTC(2025, 5, day, 10)), ...more },
})
const visit = (day, more) => hit('/account?user=ada', day, { agent: BROWSER, ip: VISITOR, ...more })
const daily = (lastDay) => times(lastDay, (day) => visit(day + 1))
const clock = (time) => time.toUTCString().replace(/^\w+, (\d+) (\w+) (\d+) (\S+) GMT/, '$1/$2/$3:$4 +0000')
const iso = (time) => time.toISOString()
const w3c = ({ time, path }) => [
  iso(time).slice(0, 10),
  iso(time).slice(11, 19),
  path.split('?')[0],
  path.split('?')[1] ?? '-',
]
const combined = ({ ip, time, path, status, agent }) =>
  `${ip} - - [${clock(time)}] "GET ${path} HTTP/1.1" ${status} 512 "-" "${agent}"`
const vercel = ({ time, host, path, agent, status, ip }, number) => ({
  requestId: `r${number}`,
  host: 'shop-abc.vercel.app',
  proxy: { timestamp: +time, method: 'GET', host, path, userAgent: [agent], statusCode: status, clientIp: ip },
})
const cloudflare = (timeOf) => (each) =>
  JSON.stringify({
    ...{ ClientIP: each.ip, ClientRequestHost: each.host, ClientRequestURI: each.path },
    ...{ ClientRequestUserAgent: each.agent, EdgeResponseStatus: each.status, EdgeStartTimestamp: timeOf(each.time) },
  })
const lines =
  (format, ...header) =>
  (hits) =>
    `${[...header, ...hits.map(format)].join('\n')}\n`
const nginx = lines(combined)

const FORMATS = {
  'Apache with virtual hosts': lines((each) => `${each.host}:443 ${combined(each)}`),
  IIS: lines(
    (each) => [...w3c(each), each.ip, each.agent.replaceAll(' ', '+'), each.host, each.status].join(' '),
    '#Software: Microsoft Internet Information Services 10.0',
    '#Fields: date time cs-uri-stem cs-uri-query c-ip cs(User-Agent) cs-host sc-status',
  ),
  CloudFront: lines(
    (each) =>
      [
        ...w3c(each).map(encodeURI),
        'FRA2',
        each.ip,
        'd1.cloudfront.net',
        each.status,
        encodeURI(each.agent),
        each.host,
      ].join('\t'),
    '#Fields: date time cs-uri-stem cs-uri-query x-edge-location c-ip cs(Host) sc-status cs(User-Agent) x-host-header',
  ),
  'CloudFront in JSON': lines((each) => {
    const [date, time, stem, query] = w3c(each).map(encodeURI)
    return JSON.stringify({
      ...{ date, time, 'cs-uri-stem': stem, 'cs-uri-query': query, 'c-ip': each.ip, 'x-host-header': each.host },
      ...{ 'sc-status': String(each.status), 'cs(User-Agent)': encodeURI(each.agent) },
    })
  }),
  ALB: lines(
    ({ time, ip, status, host, path, agent, scheme = 'https' }) =>
      `h2 ${iso(time)} app/shop/1 ${ip}:4000 10.0.0.1:80 0.0 0.1 0.0 ${status} 200 30 512 "GET ${scheme}://${host}:443${path} HTTP/2.0" "${agent}" - -`,
  ),
  Cloudflare: lines(cloudflare(iso)),
  'Cloudflare in nanoseconds': lines(cloudflare((time) => time * 1e6)),
  Caddy: lines(({ time, ip, host, path, agent, status }) =>
    JSON.stringify({
      ts: time / 1000,
      request: { client_ip: ip, method: 'GET', host, uri: path, headers: { 'User-Agent': [agent] } },
      status,
    }),
  ),
  'a chain of addresses': lines((each) => `${each.host} ${combined({ ...each, ip: `${each.ip}, 10.0.0.1` })}`),
  'an address with a port': lines((each) => `${each.host} ${combined({ ...each, ip: `${each.ip}:4711` })}`),
  'more fields': lines((each) =>
    combined(each).replace('] ', `] "${each.host}" 0.1 `).replace(' 512 "-"', ' 512 7 "-" "2.5"'),
  ),
  Azure: lines((each) => {
    const [date, time, stem, query] = w3c(each)
    const logged = `${query === '-' ? '' : `${query}&`}X-ARR-LOG-ID=2ec4b8ad-0000-4442-93ab-837317ece6a1`
    return [date, time, stem, logged, each.ip, each.agent.replaceAll(' ', '+'), each.host, each.status].join(' ')
  }, '#Fields: date time cs-uri-stem cs-uri-query c-ip cs(User-Agent) cs-host sc-status'),
  "nginx's JSON": lines(({ time, ip, host, path, agent, status }) =>
    JSON.stringify({
      ...{ request_time: 0.1, time_local: clock(time), remote_addr: ip, hostname: 'web1.shop.internal', host },
      ...{ uri: '/index.php', request: `GET ${path} HTTP/1.1`, upstream_status: '502', status: `${status}` },
      ...{ http_referer: 'https://other.dev/x', http_user_agent: agent },
    }),
  ),
  'JSON with short keys': lines(({ time, ip, host, path, agent, status }) => {
    const [uri, args = ''] = path.split('?')
    return JSON.stringify({ '@timestamp': iso(time), ip, vhost: host, uri, args, code: status, ua: agent })
  }),
  Traefik: lines(({ time, ip, host, path, agent, status }) =>
    JSON.stringify({
      ...{ ClientAddr: `${ip}:4711`, ClientHost: ip, DownstreamStatus: status, OriginStatus: 0, RequestHost: host },
      ...{ RequestPath: path, ServiceURL: { Host: 'app.internal:3000', Path: '/' }, StartUTC: iso(time) },
      ...{ request_Referer: 'https://other.dev/', 'request_User-Agent': agent },
    }),
  ),
  Vercel: lines((each, number) => JSON.stringify(vercel(each, number))),
  'Vercel in arrays, each line twice': (hits) => JSON.stringify(hits.map(vercel), null, 2).repeat(2),
}

async function withLog(log, { files = { 'sitemap.xml': urlset(`${SITE}/a`) }, more = {}, ...options } = {}) {
  const folder = tempFolder({ 'logs/access.log': Array.isArray(log) ? nginx(log) : log, ...more })
  const ranges = Object.keys(more).filter((name) => !name.startsWith('logs/'))
  const rows = []
  const report = await audit(tempFolder(files), {
    ...{ site: SITE, logs: join(folder, 'logs'), crawlerRanges: ranges.map((name) => join(folder, name)) },
    ...{ onUrl: (row) => rows.push(row), ...options },
  })
  return Object.assign(report, { rows })
}
const ranges = (...prefixes) =>
  JSON.stringify({
    prefixes: prefixes.map((prefix) => ({ [prefix.includes(':') ? 'ipv6Prefix' : 'ipv4Prefix']: prefix })),
  })

describe('formats', () => {
  const hits = [
    visit(1),
    hit('/a', 3, { status: 500 }),
    hit('/a?utm_source=x', 2),
    hit('/caf%c3%a9%2Cb?id=1', 4),
    hit('/a', 5, { host: 'other.dev' }),
    hit('/a', 6, { ip: '203.0.113.9' }),
    hit('/a', 6, { agent: 'compatible; bingbot/2.0' }),
    visit(9),
  ]
  const files = { 'sitemap.xml': urlset(`${SITE}/a`, `${SITE}/caf%C3%A9,b?id=1`) }

  test.each(Object.entries(FORMATS))('%s', async (name, format) => {
    const report = await withLog(format(hits), { files, more: { 'googlebot.json': ranges('66.249.64.0/19') } })
    expect(report.rows).toMatchObject([
      { crawls: 2, crawledAt: '2025-06-03T10:00:00Z', crawlStatus: 500 },
      { crawls: 1, crawlStatus: 200 },
    ])
    expect(report.logs).toMatchObject({
      ...{ from: '2025-06-01T10:00:00Z', to: '2025-06-09T10:00:00Z', days: 7, unreadable: 0 },
      otherHosts: name.includes('twice') ? 2 : 1,
      crawlers: [
        { name: 'Googlebot', fetches: 3, impostors: 1, isVerified: true },
        { name: 'Bingbot', fetches: 1, impostors: 0, isVerified: false },
      ],
    })
    expect(report.logs.perDay.at(-1)).toEqual({ day: '2025-06-06', fetches: { Bingbot: 1 } })
    expect(JSON.stringify(report)).not.toMatch(/198\.51|203\.0\.113|66\.249|=ada|Firefox/)
  })

  test.each([
    ['gzipped', (text) => gzipSync(text)],
    ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['with Windows line ends and no last one', (text) => `\ufeff${text.trim().replaceAll('\n', '\r\n')}`],
    ['with old Mac line ends', (text) => text.replaceAll('\n', '\r')],
    ['in another time zone', (text) => text.replaceAll('10:00:00 +0000', '05:30:00 -0430')],
    ['from grep', (text) => text.replace(/^(?=.)/gm, 'logs/access.log.1:')],
    ['from a proxy', (text) => text.replace(/^(\S+)(.*)/gm, '10.0.0.2$2 "1.1.1.1, $1"')],
    ['with escaped bytes', (text) => text.replace('%C3%A9', '\\xC3\\xA9')],
    ['as a JSON array', () => JSON.stringify([vercel(hit('/café'), 1)])],
    ['with raw bytes', (text) => text.replace('%C3%A9', 'e\u0301')],
  ])('a log %s', async (_, change) => {
    const files = { 'sitemap.xml': urlset(`${SITE}/caf%C3%A9`) }
    const more = { 'ranges.json': ranges('66.249.64.0/19') }
    const { rows } = await withLog(change(nginx([hit('/caf%C3%A9'), visit(2)])), { files, more })
    expect(rows).toMatchObject([{ crawls: 1, crawledAt: '2025-06-01T10:00:00Z' }])
  })

  test.each([
    ['combined', nginx],
    ['IIS', FORMATS.IIS],
    ['Caddy', FORMATS.Caddy],
  ])('deep in a long %s log, each line is still counted', async (_, format) => {
    const tail = format([hit('/a', 2), visit(2), hit('/a', 3), visit(9)])
      .split('\n')
      .slice(-5)
    const log = `${format([visit(1)])}${`${format([visit(1)])
      .split('\n')
      .at(-2)}\n`.repeat(10_500)}cut short\n${tail.join('\n')}`
    const { logs, rows } = await withLog(log)
    expect([logs.lines, logs.unreadable, logs.days, rows[0].crawls]).toEqual([10_506, 1, 4, 2])
  })

  test('the other files of a folder are skipped and named', async () => {
    const more = {
      'logs/ELBAccessLogTestFile': 'Enable AccessLog for ELB: shop at 2025-06-01T10:00:00.000Z',
      'logs/test.txt.gz': gzipSync('{"content":"tests"}'),
      'logs/desktop.ini': Buffer.from('\ufeff[.ShellClassInfo]\r\nIconIndex=3', 'utf16le'),
      'logs/app.log': 'reset the password of ada',
    }
    const report = await withLog([hit('/a')], { more })
    expect([report.logs.files, report.logs.unreadable, report.rows[0].crawls]).toEqual([1, 0, 1])
    expect(report.notChecked).toContain(
      'Files among the logs that are no access logs: ELBAccessLogTestFile, app.log, desktop.ini, test.txt.gz.',
    )
    expect(JSON.stringify(report)).not.toContain('of ada')
  })

  test.each([
    [
      JSON.stringify({ time: '2025-06-01T10:00:00Z', uri: '/a', status: 200, final_status: 404, ua: GOOGLEBOT }),
      /from "status", not "final_status"/,
    ],
    [combined(hit('/a', 1, { ip: '66.249.66.1, 172.68.1.1' })), /the first of several addresses/],
  ])('a line with two readings is reported: %#', async (line, says) => {
    const { notChecked, rows } = await withLog(`${line}\n`)
    expect([notChecked.join(), rows[0].crawlStatus]).toEqual([expect.stringMatching(says), 200])
  })

  test("ranges of an unknown owner are never Google's", async () => {
    const { logs } = await withLog([hit('/a')], { more: { 'bots.json': ranges('216.73.216.0/22') } })
    expect(logs.crawlers).toEqual([{ name: 'Googlebot', fetches: 1, impostors: 0, isVerified: false }])
    await expect(withLog([hit('/a')], { more: { 'ips.json': ranges('216.73.216.0/22') } })).rejects.toThrow('whose')
  })

  test('a visitor who only mentions Googlebot is no crawler', async () => {
    const { logs } = await withLog([
      visit(1, { path: '/a?q=Googlebot' }),
      visit(1, { agent: 'Feedly (like Googlebot)' }),
    ])
    expect(logs.crawlers).toEqual([])
  })

  test.each([
    [`${VISITOR} - ada [01/Jun/2025:10:00:00 +0000] "GET /reset?token=abc HTTP/1.1" 200 5`, /user agent/],
    [`{"ada":"ada@mail.dev","from":"2001:db8::ada"}`, /no line that can be read/],
    ['the password of ada is abc', /no line that can be read/],
    [`[{"proxy":{"clientIp":"${VISITOR}" ada`, /not valid JSON/],
    ['', /empty/],
    ['BZh91AY&SY', /packed with bzip2/],
    [gzipSync(nginx([visit(1)])).subarray(0, 40), /gzip/],
  ])('a log that cannot be read is refused, and shows no visitor: %#', async (log, says) => {
    const error = await withLog(log).catch((error) => error)
    expect(error).toMatchObject({ name: 'UsageError', message: expect.stringMatching(says) })
    expect(error.message.replace(/^\S+/, '')).not.toMatch(/198|ada\b|abc|db8/)
  })

  test.each([nginx([visit(1)]), '{}', ranges('66.249.64.0/99')])('bad ranges are refused: %s', async (text) => {
    await expect(withLog([hit('/a')], { more: { 'ranges.json': text } })).rejects.toThrow(
      /crawler ranges in .*ranges\.json/,
    )
  })
})

describe('rules', () => {
  const tree = (first = [`${SITE}/a`], second = [`${SITE}/b`]) => ({
    files: {
      'sitemap.xml': index(`${SITE}/one.xml`, `${SITE}/two.xml`),
      'one.xml': urlset(first),
      'two.xml': urlset(second),
    },
  })
  const all = ['/sitemap.xml', '/one.xml', '/two.xml', '/a', '/b'].map((path) => hit(path))
  const without = (path, lastDay = 20) => [...all.filter((each) => each.path !== path), ...daily(lastDay)]
  const changed = (lastmod) => withLog(without(''), tree([dated(`${SITE}/a`, lastmod)]))

  const down = (day, minutesApart) =>
    times(20, (at) =>
      hit(`/old/${at}`, day, { status: 503, time: new Date(Date.UTC(2025, 5, day, 1, at * minutesApart)) }),
    )
  const polls = (count) => times(count, (day) => hit('/sitemap_index.xml', day + 1, { status: 404 }))

  testRules({
    'crawl-outage': {
      fires: () => withLog([...all, ...down(2, 60), hit('/a', 2)], tree()),
      quiet: () => withLog([...all, ...down(2, 2)], tree()),
      buckets: [2, 0, 0],
      says: /2025-06-02.*20 of 21 fetches failed \(95%\): 20 got 503/,
    },
    'sitemap-gone': {
      fires: () => withLog([...all, ...polls(5)], tree()),
      quiet: () => withLog([...all, ...polls(5), hit('/sitemap_index.xml', 6, { status: 301 })], tree()),
      buckets: [2, 0, 0],
      says: /sitemap_index\.xml.*5 fetches; the latest got 404 on 2025-06-05/,
    },
    'sitemap-not-fetched': {
      fires: () => withLog(without('/two.xml'), tree()),
      quiet: () => withLog(without('/two.xml', 6), tree()),
      buckets: [1, 1, 0],
      says: /two\.xml/,
    },
    'sitemap-failed-for-crawler': {
      fires: () => withLog([hit('/sitemap.xml', 2, { status: 403 }), ...all], tree()),
      quiet: () => withLog([hit('/one.xml', 3, { status: 304 }), hit('/one.xml', 2, { status: 503 }), ...all], tree()),
      buckets: [0, 2, 0],
      says: /got 403 on 2025-06-02/,
    },
    'url-failed-for-crawler': {
      fires: () => withLog([...all, hit('/a', 2, { status: 503 })], tree()),
      // The redirect from http:// stands in the same log.
      quiet: () => withLog([hit('/b', 2, { status: 301 }), ...all, hit('/a', 2, { status: 301 })], tree()),
      buckets: [1, 1, 0],
    },
    'url-not-crawled': {
      fires: () => withLog(without('/b'), tree()),
      quiet: () => withLog([hit('/logo.png'), ...daily(20)], tree()),
      buckets: [2, 0, 0],
      says: /"severity":"info"/,
    },
    'url-not-recrawled': {
      fires: () => changed('2025-06-10'),
      quiet: () => changed('2025-06-25'),
      buckets: [2, 0, 0],
      also: ['index-lastmod-stale'],
      quietAlso: ['index-lastmod-stale'],
    },
  })

  test('a project reports what its logs showed until they go on for 30 more days', async () => {
    const options = { ...tree(), project: join(tempFolder(), 'site.db') }
    const rulesWith = async (log) => rulesOf(await withLog(log, options)).sort()
    const both = ['crawl-outage', 'sitemap-gone']
    expect(await rulesWith([...all, ...down(2, 60), ...polls(5)])).toEqual(both)
    expect(await rulesWith([hit('/a', 20)])).toEqual(both)
    expect(await rulesWith([hit('/a', 40)])).toEqual([])
  })

  test('an outage shows, though the latest fetch was served', async () => {
    const outage = times(9, (day) => hit('/a', day + 2, { status: 500 }))
    const report = await withLog(
      [...all, ...outage, hit('/a', 11), hit('/b', 3, { status: 500 }), hit('/b', 12)],
      tree(),
    )
    expect(findingOf(report, 'url-failed-for-crawler').places).toMatchObject([
      { loc: `${SITE}/a`, detail: expect.stringMatching(/^9 of 11/) },
    ])
    expect(report.logs.statuses).toEqual({ 200: 7, 500: 10 })
    expect(funnelLines(report).join()).toContain(
      "10 of Googlebot's 10 fetches gave a server's error on 9 days from 2025-06-02 to 2025-06-10",
    )
  })

  test('an outage of the whole site is a finding, though no URL failed twice; one bad hour is none', async () => {
    const paths = times(30, (number) => `/p/${number}`)
    const site = { files: { 'sitemap.xml': urlset(paths.map((path) => SITE + path)) } }
    const served = (day) => paths.map((path) => hit(path, day))
    const failing = (dayOf) => times(9, (at) => hit(paths[at], dayOf(at), { status: 500 }))
    const report = await withLog([...failing((at) => at + 1), ...served(10), ...served(10)], site)
    expect(findingOf(report, 'url-failed-for-crawler')).toMatchObject({
      count: 9,
      message: expect.stringContaining('on 9 of 10 days: 9 of its 69 fetches'),
    })
    const brief = await withLog([...failing(() => 1), ...served(2), ...served(3)], site)
    expect(rulesOf(brief)).not.toContain('url-failed-for-crawler')
  })

  test('a wasted crawl names its patterns, and no single URL', async () => {
    const wasted = [
      ...times(40, (number) => hit(`/shop/shoes?colour=${number}${number < 2 ? '&t0ken-ada=' : ''}`)),
      ...times(20, (number) => hit(`/old/${number}`, 1, { status: 404 })),
      ...times(30, () => hit('/unsubscribe-ada?now=1')),
    ]
    const assets = times(400, (number) => hit(`/app.css?ver=${number}`))
    const report = await withLog([...all, ...wasted], tree())
    expect(findingOf(report, 'crawl-wasted')).toMatchObject({
      message: expect.stringMatching(/^90 of Googlebot's 95 /),
      fix: expect.stringMatching(/add "Disallow: \/shop\/\*\?colour="\.$/),
      places: [
        { file: `${SITE}/shop/*?*`, detail: '40 fetches, with the parameter "colour"' },
        { file: `${SITE}/old/*`, detail: '20 fetches; 20 got 404' },
      ],
    })
    expect(JSON.stringify(report)).not.toContain('-ada')
    expect(rulesOf(await withLog([...all, ...wasted, ...assets], tree()))).toEqual([])
  })

  test('two later 301s replace a 200, unless a 200 follows them', async () => {
    const moved = (path) => [2, 3].map((day) => hit(path, day, { status: 301 }))
    const { rows } = await withLog([...all, ...moved('/a'), ...moved('/b'), hit('/b', 3)], tree())
    expect(rows.map(({ crawlStatus }) => crawlStatus)).toEqual([301, 200])
  })

  test('one stray old line covers one day', async () => {
    const report = await withLog([visit(-40), ...without('/b', 2)], tree())
    expect([rulesOf(report), report.logs.days]).toEqual([[], 3])
  })

  test('an unread URL that only the logs know is counted, and not named', async () => {
    const report = await withLog([...all, hit('/reset-password/t0ken'), hit('/unsubscribe/ada-l')], tree())
    expect(JSON.stringify(report)).not.toMatch(/t0ken|ada-l/)
    expect(report.notChecked.join()).toContain('2 unlisted URLs that only the logs name')
  })

  test('a secret at the start of a path is no pattern, though a few URLs share it', async () => {
    const secret = ['/t0ken/confirm', '/t0ken/cancel', '/go/t0ken/a', '/t0ken?step=1', '/t0ken?step=2']
    const alike = times(5, (number) => `/reset/t0ken${number}`)
    const report = await withLog([...all, ...[...secret, ...alike].map((path) => hit(path))], tree())
    expect(JSON.stringify(report)).not.toContain('t0ken')
    expect(report.notChecked.join()).toContain(
      '8 unlisted URLs that only the logs name, and that may be private (5 under /reset/).',
    )
    expect(report.logs.patterns).toContainEqual({ pattern: '/reset/*', fetches: 5, wasted: 0 })
  })

  test('where a log gives the scheme, a new redirect is a failure, and one to https is none', async () => {
    const later = [hit('/a', 2, { status: 301 }), hit('/b', 2, { status: 302, scheme: 'http' })]
    const { rows } = await withLog(FORMATS.ALB([...all, ...later]), tree())
    expect(rows.map(({ crawlStatus, rules }) => [crawlStatus, rules])).toEqual([
      [301, ['url-failed-for-crawler']],
      [200, undefined],
    ])
  })

  test.each([
    `shop.dev:80 ${combined(hit('/a', 2, { status: 302 }))}`,
    '#Fields: date time cs-uri-stem s-port sc-status cs(User-Agent)\n2025-06-02 10:00:00 /a 80 302 Googlebot',
    '{"ts":1748858400,"status":308,"request":{"host":"shop.dev","uri":"/a","headers":{"User-Agent":["Googlebot"]}}}',
  ])('a redirect on the port of http is no failure of the https page: %#', async (line) => {
    const { logs, rows } = await withLog(`${line}\n`, tree())
    expect([logs.crawlers[0].fetches, rows[0].crawlStatus]).toEqual([1, undefined])
  })

  test('a failed fetch with a tracking parameter is not held against the page', async () => {
    const log = [hit('/a'), hit('/a?gclid=1', 2, { status: 500 }), hit('/b?utm_source=x', 2, { status: 301 })]
    const { rows } = await withLog(log, tree())
    expect(rows.map(({ crawlStatus, rules }) => [crawlStatus, rules])).toEqual([
      [200, undefined],
      [undefined, undefined],
    ])
  })

  test('the funnel names the step, the file and the section where URLs vanish', async () => {
    const [shop, blog] = ['shop', 'blog'].map((name) => times(30, (number) => `/${name}/${number}`))
    const log = [...all.slice(0, 3), ...[...shop.slice(1), blog[0]].map((path) => hit(path)), ...daily(20)]
    const report = await withLog(log, tree(...[shop, blog].map((paths) => paths.map((path) => SITE + path))))
    expect(report.files.map(({ coverage }) => coverage.crawled)).toEqual([0, 29, 1])
    expect(report.coverage).toEqual({ crawled: 30, unlisted: 0 })
    expect(report.funnel.loss).toMatchObject({ step: 'crawled', urls: 30, files: { count: 2 } })
    expect(report.funnel.loss.files.worst[0]).toEqual({ name: `${SITE}/two.xml`, listed: 30, lost: 29 })
    expect(report.funnel.loss.sections.worst[0].name).toBe('/blog/')
    expect(report.findings.map(({ severity, count }) => [severity, count])).toEqual([
      ['warning', 29],
      ['info', 1],
    ])
  })

  test('two short logs a month apart are no month of logs, and the report says what it could not check', async () => {
    const report = await withLog(without('/b', 2), {
      ...tree(),
      more: { 'logs/later.log': nginx([visit(29), visit(30)]), 'logs/empty.log': '', 'logs/error.log': 'oops' },
    })
    expect([rulesOf(report), report.logs.days, report.funnel.loss]).toEqual([[], 4, undefined])
    expect(report.funnel.unknown).toEqual({ crawled: 1 })
    expect(report.notChecked.join(' ')).toMatch(/a week of logs.*not verified \(Googlebot\)/)
  })

  test('without logs, a baseline calls none of their faults fixed', async () => {
    const baseline = await withLog([...all, hit('/a', 2, { status: 503 }), hit('/new')], tree())
    expect((await audit(tempFolder(tree().files), { site: SITE, baseline })).baseline.fixed).toEqual([])
    const { fixed } = (await withLog(all, { ...tree(), baseline })).baseline
    expect(fixed.map(({ rule }) => rule)).toContain('url-failed-for-crawler')
    const silent = await withLog(without('/a', 2), { ...tree(), baseline })
    expect(silent.baseline.fixed).toEqual([])
  })
})

test('only likely pages count as unlisted, and only if they are indexable when read', async () => {
  const { origin } = await liveSite((origin) => ({
    '/robots.txt': 'User-agent: *\nDisallow: /cart',
    '/sitemap.xml': urlset(`${origin}/a`),
    ...Object.fromEntries(
      ['/a', '/a/', '/new', '/cart', '/search?q=ada'].map((path) => [path, page('', `<h1>${path}</h1>`)]),
    ),
    '/hidden': page('<meta name="robots" content="noindex">'),
  }))
  const others = [
    '/a/',
    '/a?gclid=1',
    '/cart',
    '/search?q=ada',
    '/app.js',
    '/robots.txt',
    '/api/cart',
    '/feed/',
    '/hidden',
  ]
  const log = nginx([hit('/gone', 1, { status: 404 }), ...['/new?srsltid=1', ...others].map((path) => hit(path))])
  const logs = join(tempFolder({ log }), 'log')
  const rows = []
  const report = await audit(origin, { logs, onUrl: (row) => rows.push(row) })
  expect(rows.slice(1)).toMatchObject([{ loc: `${origin}/new`, verdict: 'unlisted', crawls: 1 }])
  expect(findingOf(report, 'page-unlisted').places[0].detail).toBe('Googlebot fetched it on 2025-06-01')
  expect((await why(`${origin}/gone`, { logs })).evidence).toMatchObject({ crawls: 1, crawlStatus: 404 })
})

test('whatever a private URL answers short of a sound page, no report or row names it', async () => {
  const routes = {
    '/reset/t0ken': page('', '<h1>Choose a password</h1><form><input type="password"></form>'),
    '/invoice/t0ken': page('<meta name="robots" content="noindex">', '<h1>Invoice</h1>'),
    '/share/t0ken': page('<link rel="canonical" href="/a">', '<h1>Shared</h1>'),
    '/app/t0ken': page('<script src="/app.js"></script>', '<div id="root"></div>'),
    '/leave/t0ken': { status: 302, headers: { location: '/a' } },
    '/order/t0ken': { status: 403 },
    '/old/t0ken': { status: 404 },
  }
  const { origin, asked } = await liveSite((origin) => ({
    '/sitemap.xml': urlset(`${origin}/a`),
    '/a': page(),
    ...routes,
  }))
  const logs = join(tempFolder({ log: nginx(['/a', ...Object.keys(routes)].map((path) => hit(path))) }), 'log')
  const rows = []
  const report = await audit(origin, { logs, onUrl: (row) => rows.push(row) })
  expect(asked('/reset/t0ken')).not.toEqual([])
  expect(JSON.stringify([report, rows])).not.toContain('t0ken')
  expect(report.notChecked.join()).toMatch(/\d unlisted URLs? that only the logs name/)
})

test('pagination does not use up the sample of the URLs that only logs know', async () => {
  const paths = [...times(6, (number) => `/blog/p${number + 2}`), '/pricing']
  const { origin } = await liveSite((origin) => ({
    '/sitemap.xml': urlset(`${origin}/a`),
    ...Object.fromEntries(['/a', ...paths].map((path) => [path, page('', `<h1>${path}</h1>`)])),
  }))
  const logs = join(tempFolder({ log: nginx(paths.map((path) => hit(path))) }), 'log')
  const report = await audit(origin, { logs, pages: 1 })
  expect(findingOf(report, 'page-unlisted').places).toMatchObject([{ loc: `${origin}/pricing` }])
})

test('the command reads stdin, and shows the funnel in every format', async () => {
  const cwd = tempFolder({ 'site/sitemap.xml': urlset(`${SITE}/a`, `${SITE}/b`) })
  const outputs = ['-', 'report.md', 'rows.csv'].flatMap((path) => ['--output', path])
  const { stdout, code } = await cli(['audit', '--logs', '-', 'site', '--site', SITE, ...outputs], {
    cwd,
    input: nginx([hit('/a'), ...daily(20)]),
  })
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/listed +crawled\nThe site +2 +1\nMost URLs vanish at "crawled"/),
  ])
  expect(readFileSync(join(cwd, 'report.md'), 'utf8')).toContain('| The site | 2 | 1 |')
  expect(readFileSync(join(cwd, 'rows.csv'), 'utf8')).toMatch(
    /crawlStatus,lostAt,reached,missed\r\n.*,1,2025-06-01T10:00:00Z,200,,crawled,\r\n.*,0,,,crawled,,crawled/,
  )
})
