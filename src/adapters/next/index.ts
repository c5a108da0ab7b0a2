export { type NextBuildOptions, nextBuild } from './build/next-build.ts'
export { type NextRoutesOptions, nextRoutes } from './routes/next-routes.ts'
export type { RouteParams, RouteValue, RouteValues } from './routes/params.ts'
