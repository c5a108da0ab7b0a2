// The package has no types.
declare module 'punycode.js' {
  const punycode: { decode(code: string): string }
  export default punycode
}
