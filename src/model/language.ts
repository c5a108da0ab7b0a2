import languages from 'iso-639-1'
import { iso31661 } from 'iso-3166/1.js'
import { iso15924 } from 'iso-15924'

const REGIONS = new Set(iso31661.map((country) => country.alpha2))
const SCRIPTS = new Set(iso15924.map((script) => script.code.toLowerCase()))
const HREFLANG = /^([a-z]+)(?:-([a-z]{4}))?(?:-([a-z0-9]+))?$/

/** Why Google does not accept an hreflang code, or undefined when it does. */
export function hreflangProblem(code: string): string | undefined {
  const lower = code.toLowerCase()
  if (lower === 'x-default') return undefined
  if (lower.includes('_')) return 'has "_" where "-" belongs'
  const [, language, script, region] = HREFLANG.exec(lower) ?? []
  if (language === undefined) return 'is not of the form language, language-REGION or language-Script-REGION'
  if (!languages.validate(language)) return 'does not start with an ISO 639-1 language code'
  if (script !== undefined && !SCRIPTS.has(script)) return 'has no ISO 15924 script'
  if (region === 'uk') return 'has the region UK, whose ISO 3166-1 code is GB'
  return region === undefined || isCountry(region.toUpperCase()) ? undefined : 'has no ISO 3166-1 region'
}

export function isCountry(code: string): boolean {
  return REGIONS.has(code)
}

/** Google News takes an ISO 639 code, or `zh-cn` or `zh-tw`. */
export function isNewsLanguage(code: string): boolean {
  return /^(?:zh-cn|zh-tw|[a-z]{3})$/.test(code) || languages.validate(code)
}

/** Converts spellings that have one clear meaning, such as `en_US`, `en-UK` and the retired `iw`. */
export function normaliseHreflang(code: string): string {
  const hyphenated = code.trim().replaceAll('_', '-').replace(/-uk$/i, '-GB')
  if (hreflangProblem(hyphenated) === undefined) return hyphenated
  try {
    const canonical = new Intl.Locale(hyphenated).baseName
    return hreflangProblem(canonical) === undefined ? canonical : code
  } catch {
    return code
  }
}

export function normaliseNewsLanguage(code: string): string {
  const lower = normaliseHreflang(code).toLowerCase()
  if (/^zh-(?:hant|tw|hk|mo)\b/.test(lower)) return 'zh-tw'
  if (/^zh-(?:hans|cn|sg)\b/.test(lower)) return 'zh-cn'
  return /^[a-z]{2,3}(?=-|$)/.exec(lower)?.[0] ?? code
}
