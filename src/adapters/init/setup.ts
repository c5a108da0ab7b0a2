/** What `mapwright init` makes of a project. */
export interface Setup {
  /** For the first line: `a Next.js project`. */
  readonly found: string
  readonly site: string | undefined
  readonly out: string
  /** Set where the index that was submitted has another name than the default. */
  readonly index?: string
  readonly imports: readonly string[]
  /** The code of the `pages` group's source. */
  readonly source: string
  /** Further properties of the config, as code. */
  readonly settings?: readonly string[]
  readonly steps: readonly string[]
}
