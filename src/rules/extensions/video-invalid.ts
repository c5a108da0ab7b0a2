import type { Relationship, Video } from '../../model/entry.ts'
import { isCountry } from '../../model/language.ts'
import { LIMITS } from '../../model/limits.ts'
import { defineRule, type RunFacts } from '../rule.ts'
import { fieldDateProblem, formProblem, lengthProblem, missing, urlProblem } from './field-problems.ts'

export const videoInvalid = defineRule({
  id: 'video-invalid',
  severity: 'error',
  basis: 'google',
  breaksSchema: true,
  when: 'A video lacks a required field, or a value or count is outside its limit.',
  why: 'Google needs a thumbnail, a title, a description and a content or player URL for each video, within its limits.',
  fix: 'Correct the field named beside each place.',
  create: ({ report, job }) => ({
    videos(facts) {
      for (const video of facts.entry.videos as Video[]) {
        const detail = requiredProblem(video, facts.entry.loc, job) ?? optionalProblem(video, job)
        if (detail) return report(facts, { detail })
      }
    },
  }),
})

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
