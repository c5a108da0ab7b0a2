export * from './hint-invalid.ts'
export * from './lastmod-implausible.ts'
export * from './lastmod-invalid.ts'
export * from './lastmod-uniform.ts'
