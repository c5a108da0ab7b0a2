import type { Relationship, Video } from '../../model/entry.ts'
import { isCountry } from '../../model/language.ts'
import { LIMITS } from '../../model/limits.ts'
import type { ParsedUrl } from '../../model/url.ts'
import { hintsFor } from '../dates/date-problem.ts'
import { defineRule, type RunFacts } from '../rule.ts'
import {
  fieldDateProblem,
  formProblem,
  hostProblem,
  lengthProblem,
  missing,
  problemsOf,
  urlProblem,
} from './field-problems.ts'

const WATCH_PAGE =
  /^https?:\/\/(?:(?:www|m|player)\.)?(?:youtu\.be\/|youtube(?:-nocookie)?\.com\/(?:watch|shorts|live|embed|v)\b|vimeo\.com\/(?:video\/)?\d+(?:$|[/?#])|dailymotion\.com\/(?:embed\/)?video\/|dai\.ly\/|tiktok\.com\/@|facebook\.com\/watch|twitch\.tv\/videos\/)|^[^?#]*\.html?(?:$|[?#])/i
const REGISTERED_NAME = /[^.]+\.(?:(?:com?|org|net|ac|gov|edu|ne|or)\.(?=..$))?[^.]+$/

export const videoInvalid = defineRule({
  id: 'video-invalid',
  severity: 'error',
  basis: 'google',
  breaksSchema: true,
  when: "A video lacks a required field, a value or count is outside its limit, or a URL is in the wrong place: a private host, a watch page as `content_loc`, or an uploader's `info` on another domain.",
  why: 'Google needs a thumbnail, a title, a description and a content or player URL for each video, within its limits.',
  fix: 'Correct the field named beside each place.',
  plain: {
    title: 'Videos that are listed incorrectly',
    harm: 'Google skips them, so they may not appear in video search.',
    todo: 'Correct the details of each video.',
  },
  create: ({ report, job }) => ({
    media(facts) {
      const { videos = [], loc } = facts.entry
      const detail = problemsOf(videos, (video) => videoProblem(video, loc, facts.url, job))
      if (detail) report(facts, { detail, hints: hintsFor(detail) })
    },
  }),
})

export function videoProblem(
  video: Video,
  loc: string,
  url: ParsedUrl | undefined,
  job: RunFacts['job'],
): string | undefined {
  return requiredProblem(video, loc, job) ?? optionalProblem(video, job) ?? placeProblem(video, url)
}

function requiredProblem(video: Video, page: string, job: RunFacts['job']): string | undefined {
  const { contentLoc, playerLoc } = video
  return (
    urlProblem('video:thumbnail_loc', video.thumbnailLoc ?? '') ??
    missing('video:title', video.title) ??
    // Only the schema limits the title; Google's documentation does not.
    lengthProblem('video:title', job === 'write' ? video.title : undefined, LIMITS.videoTitleLength) ??
    missing('video:description', video.description) ??
    lengthProblem('video:description', video.description, LIMITS.videoDescriptionLength) ??
    missing('video:content_loc or video:player_loc', contentLoc || playerLoc) ??
    urlProblem('video:content_loc', contentLoc) ??
    urlProblem('video:player_loc', playerLoc) ??
    (contentLoc === page || playerLoc === page ? "the video's content or player URL is the page itself" : undefined)
  )
}

function optionalProblem(video: Video, job: RunFacts['job']): string | undefined {
  const { duration = '', rating = '', viewCount = '' } = video
  const isDuration = /^\d+$/.test(duration) && Number(duration) >= 1 && Number(duration) <= LIMITS.videoSeconds
  const isRating = /^(?:\d+(?:\.\d*)?|\.\d+)$/.test(rating) && Number(rating) <= LIMITS.videoRating
  return (
    formProblem('video:duration', video.duration, isDuration, 'a whole number of seconds from 1 to 28,800') ??
    formProblem('video:rating', video.rating, isRating, 'a number from 0 to 5') ??
    formProblem('video:view_count', video.viewCount, /^\d{1,20}$/.test(viewCount), 'a whole number') ??
    fieldDateProblem('video:expiration_date', video.expirationDate, job) ??
    fieldDateProblem('video:publication_date', video.publicationDate, job) ??
    ((video.tags?.length ?? 0) > LIMITS.videoTags ? 'there are over 32 of video:tag' : undefined) ??
    lengthProblem('video:uploader', video.uploader, LIMITS.videoUploaderLength) ??
    urlProblem("video:uploader's info", video.uploaderInfo) ??
    yesNoProblem('video:family_friendly', video.familyFriendly) ??
    yesNoProblem('video:requires_subscription', video.requiresSubscription) ??
    yesNoProblem('video:live', video.live) ??
    listProblem('video:restriction', video.restriction, (code) => isCountry(code.toUpperCase()), 'country codes') ??
    listProblem('video:platform', video.platform, (name) => /^(?:web|mobile|tv)$/.test(name), 'web, mobile or tv')
  )
}

function placeProblem(video: Video, page: ParsedUrl | undefined): string | undefined {
  const { contentLoc, uploaderInfo } = video
  const domainOf = (href = ''): string | undefined =>
    URL.canParse(href) ? REGISTERED_NAME.exec(new URL(href).hostname)?.[0] : undefined
  const isAtHome = !uploaderInfo || !page || domainOf(uploaderInfo) === domainOf(page.href)
  return (
    hostProblem('video:thumbnail_loc', video.thumbnailLoc, page) ??
    hostProblem('video:content_loc', contentLoc, page) ??
    hostProblem('video:player_loc', video.playerLoc, page) ??
    formProblem(
      'video:content_loc',
      contentLoc,
      !WATCH_PAGE.test(contentLoc ?? ''),
      'a video file; a player goes in video:player_loc',
    ) ??
    formProblem("video:uploader's info", uploaderInfo, isAtHome, "on the page's own domain")
  )
}

function yesNoProblem(tag: string, value: string | undefined): string | undefined {
  return formProblem(tag, value, /^(?:yes|no)$/i.test(value ?? ''), 'yes or no')
}

function listProblem(
  tag: string,
  list: Relationship | undefined,
  isMember: (value: string) => boolean,
  members: string,
): string | undefined {
  if (list === undefined) return undefined
  if (list.relationship !== 'allow' && list.relationship !== 'deny')
    return `${tag} needs a relationship of allow or deny`
  return formProblem(tag, list.values, (list.values.match(/\S+/g) ?? []).every(isMember), `a list of ${members}`)
}
