import { readFile } from 'node:fs/promises'
import type * as S3 from '@aws-sdk/client-s3'
import { contentTypeOf } from '../../model/delivery.ts'
import { messageOf, UsageError } from '../../model/errors.ts'
import { importPeer } from '../../model/optional-peer.ts'
import type { StagedFile, Store, StoredFile } from './store.ts'

const HASH_KEY = 'mapwright-hash'
// Without it, a CDN may keep old children beside new ones for a day.
const CACHE_CONTROL = 'public, max-age=300'
// Each upload is held in memory, so that the SDK can sign it and send it again.
const UPLOADS_AT_ONCE = 3

const CREDENTIALS = 'Check the credentials: AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, AWS_PROFILE, or a role.'
const ADVICE: Record<string, string> = {
  CredentialsProviderError: CREDENTIALS,
  InvalidAccessKeyId: CREDENTIALS,
  SignatureDoesNotMatch: CREDENTIALS,
  ExpiredToken: CREDENTIALS,
  AccessDenied:
    'The run needs s3:ListBucket, s3:GetObject, s3:PutObject and s3:DeleteObject there. With SSE-KMS, it also needs kms:GenerateDataKey and kms:Decrypt.',
  NoSuchBucket: 'Check its name, or create it.',
}

/** A prefix in a bucket of S3, or of a service with the same API. */
export class BucketStore implements Store {
  readonly name: string
  /** The temporary name of each staged file that has one, so that its lasting name is a copy inside the bucket. */
  private readonly uploaded = new Map<string, string>()
  private readonly lanes: Promise<unknown>[] = Array.from({ length: UPLOADS_AT_ONCE }, async () => {})

  private constructor(
    private readonly sdk: typeof S3,
    private readonly client: S3.S3Client,
    private readonly bucket: string,
    private readonly prefix: string,
  ) {
    this.name = `s3://${bucket}/${prefix}`.slice(0, -1)
  }

  /** `prefix` is empty, or ends in a slash. Credentials, region and endpoint are the SDK's own settings. */
  static async open(bucket: string, prefix: string): Promise<BucketStore> {
    const sdk = await importPeer<typeof S3>('@aws-sdk/client-s3', 'A bucket')
    const { env } = process
    const config: S3.S3ClientConfig = {
      followRegionRedirects: true,
      forcePathStyle: usesPathStyle(),
      // Many other services refuse the SDK's newer checksums.
      requestChecksumCalculation: env.AWS_REQUEST_CHECKSUM_CALCULATION ? undefined : 'WHEN_REQUIRED',
      requestHandler: { connectionTimeout: 10_000, socketTimeout: 60_000 },
    }
    const region = await new sdk.S3Client(config).config.region().catch(() => env.AWS_DEFAULT_REGION || 'us-east-1')
    return new BucketStore(sdk, new sdk.S3Client({ ...config, region }), bucket, prefix)
  }

  async get(name: string): Promise<AsyncIterable<Buffer> | undefined> {
    const reply = await this.ask('read', this.client.send(new this.sdk.GetObjectCommand(this.at(name))))
    return reply && this.bodyOf(reply.Body as AsyncIterable<Buffer>)
  }

  async quickHash(name: string): Promise<string | undefined> {
    const reply = await this.ask('read', this.client.send(new this.sdk.HeadObjectCommand(this.at(name))))
    return reply?.Metadata?.[HASH_KEY]
  }

  async put(name: string, file: StagedFile): Promise<'done' | 'unsure'> {
    const source = this.uploaded.get(file.path)
    const { $metadata } = await (source === undefined ? this.upload(name, file) : this.copy(source, name))
    if (name !== file.name) this.uploaded.set(file.path, name)
    return ($metadata.attempts ?? 1) > 1 ? 'unsure' : 'done'
  }

  async touch(name: string): Promise<void> {
    await this.write(this.client.send(new this.sdk.PutObjectCommand({ ...this.at(name), Body: Buffer.from('\n') })))
  }

  async list(prefix: string): Promise<StoredFile[]> {
    const files: StoredFile[] = []
    const query = { Bucket: this.bucket, Prefix: this.prefix + prefix, Delimiter: '/' }
    try {
      for await (const { Contents = [] } of this.sdk.paginateListObjectsV2({ client: this.client }, query)) {
        for (const { Key = '', LastModified } of Contents)
          files.push({ name: Key.slice(this.prefix.length), changedAt: Number(LastModified) })
      }
    } catch (error) {
      throw this.failure('read', error)
    }
    return files
  }

  async remove(name: string): Promise<void> {
    await this.ask('write', this.client.send(new this.sdk.DeleteObjectCommand(this.at(name))))
  }

  private upload(name: string, { path, hash, isBrief }: StagedFile): Promise<S3.PutObjectCommandOutput> {
    const upload = (this.lanes.shift() as Promise<unknown>).then(async () => {
      const command = new this.sdk.PutObjectCommand({
        ...this.at(name),
        Body: await readFile(path),
        ContentType: contentTypeOf(name),
        CacheControl: isBrief ? 'no-store' : CACHE_CONTROL,
        Metadata: { [HASH_KEY]: hash },
      })
      return this.write(this.client.send(command))
    })
    this.lanes.push(upload.catch(() => {}))
    return upload
  }

  private copy(source: string, name: string): Promise<S3.CopyObjectCommandOutput> {
    const CopySource = `${this.bucket}/${this.prefix}${source}`.split('/').map(encodeURIComponent).join('/')
    return this.write(this.client.send(new this.sdk.CopyObjectCommand({ ...this.at(name), CopySource })))
  }

  private at(name: string): { Bucket: string; Key: string } {
    return { Bucket: this.bucket, Key: this.prefix + name }
  }

  private async *bodyOf(body: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    try {
      yield* body
    } catch (error) {
      throw this.failure('read', error)
    }
  }

  /** Undefined when there is no such object. */
  private ask<Reply>(verb: 'read' | 'write', request: Promise<Reply>): Promise<Reply | undefined> {
    return request.catch((error) => {
      if (!['NoSuchKey', 'NotFound'].includes(error?.name)) throw this.failure(verb, error)
      return undefined
    })
  }

  /** A copy whose source is gone must fail. */
  private write<Reply>(request: Promise<Reply>): Promise<Reply> {
    return request.catch((error) => Promise.reject(this.failure('write', error)))
  }

  private failure(verb: 'read' | 'write', error: unknown): UsageError {
    const { name, $metadata } = error as Partial<S3.S3ServiceException>
    const status = $metadata?.httpStatusCode
    const cause = status ? `it answers ${status} ${name}` : messageOf(error).replace(/\.$/, '')
    const advice = ADVICE[name ?? ''] ?? 'Check AWS_REGION and AWS_ENDPOINT_URL, and run again.'
    const opening = `Cannot ${verb === 'read' ? 'read' : 'write to'} ${this.name}`
    return new UsageError(`${opening}: ${cause}. Every published file is whole. ${advice}`, {
      code: `cannot-${verb}`,
      cause: error,
    })
  }
}

/** Other services seldom have a host name for each bucket, but some take nothing else. */
function usesPathStyle(): boolean {
  const { AWS_S3_FORCE_PATH_STYLE: given = '', AWS_ENDPOINT_URL_S3, AWS_ENDPOINT_URL } = process.env
  const choice = given.trim().toLowerCase()
  if (choice === '') return Boolean(AWS_ENDPOINT_URL_S3 || AWS_ENDPOINT_URL)
  if (/^(?:true|1|false|0)$/.test(choice)) return choice === 'true' || choice === '1'
  throw new UsageError(`AWS_S3_FORCE_PATH_STYLE is "${given}". Set it to true or false, or unset it.`)
}
